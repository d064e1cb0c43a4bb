"""Tune the weights of a moses.ini for BLEU on tokenised text, and save the best in place or as --out.

semdecode tune moses.ini --source dev.es --target dev.en
"""

import argparse
import sys
from pathlib import Path
from typing import get_args

from semdecode.tuning.options import Optimizer, TuningOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    defaults = TuningOptions()
    add = parser.add_argument
    add("config", type=Path, metavar="CONFIG", help="a moses.ini")
    add("--source", type=Path, required=True, metavar="F", help="the text to translate")
    add("--target", type=Path, required=True, metavar="F", action="append", help="its translation; repeat for several")
    add("--optimizer", choices=get_args(Optimizer), default=defaults.optimizer, help="default: %(default)s")
    add("--rounds", type=int, default=defaults.rounds, metavar="N", help="at most this many (default: %(default)s)")
    add("--out", type=Path, metavar="PATH", help="where to save the result (default: CONFIG itself)")
    add("--seed", type=int, default=defaults.seed, metavar="N", help="default: %(default)s")
    add("--threads", type=int, default=defaults.threads, metavar="N", help="default: all cores")
    add("--moses", metavar="PATH", help="decode with this real moses, moses_chart or moses2")
    add("--no-escape", action="store_true", help="for a model whose tables hold ' and & rather than &apos; and &amp;")


def run(arguments: argparse.Namespace) -> None:
    options = TuningOptions(
        optimizer=arguments.optimizer, rounds=arguments.rounds, seed=arguments.seed, threads=arguments.threads
    )
    from semdecode.tuning.ini import tune_ini

    best = tune_ini(
        arguments.config,
        arguments.source,
        arguments.target,
        options,
        out=arguments.out,
        moses=arguments.moses,
        escape=not arguments.no_escape,
        report=lambda round_: print(round_, file=sys.stderr),
    ).best
    kept = f"the weights of round {best.number}" if best.number else "the given weights, which no round beat"
    print(f"{arguments.out or arguments.config} has {kept}: BLEU {best.bleu:.2f}", file=sys.stderr)
