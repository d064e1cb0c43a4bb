"""Tune weights for BLEU, and save the best in place or as --out.

semdecode tune es-en --source dev.es --target dev.en

A system takes text like that which it was trained on; a moses.ini takes tokens.
"""

import argparse
import sys
from pathlib import Path
from typing import get_args

from moses_wrappers.errors import UserError
from semdecode.cli.arguments import add_moses, add_scheduler, add_threads
from semdecode.folder.choice import choose
from semdecode.folder.layout import is_system
from semdecode.tuning.options import Optimizer, TuningOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    defaults = TuningOptions()
    add = parser.add_argument
    add("config", type=Path, metavar="CONFIG", help="a system or a moses.ini")
    add("--source", type=Path, required=True, metavar="F", help="the text to translate")
    add("--target", type=Path, required=True, metavar="F", action="append", help="its translation; repeat for several")
    add("--optimizer", choices=get_args(Optimizer), default=defaults.optimizer, help="default: %(default)s")
    add("--rounds", type=int, default=defaults.rounds, metavar="N", help="at most this many (default: %(default)s)")
    add("--out", type=Path, metavar="PATH", help="where to save the result (default: CONFIG itself)")
    add("--seed", type=int, default=defaults.seed, metavar="N", help="default: %(default)s")
    add("--path", metavar="phrase|chart", help="tune only this path of a system (default: all)")
    add("--genre", metavar="all|N|none", help="tune only these genres, or only the general model (default: all parts)")
    add_threads(parser)
    add_moses(parser)
    add_scheduler(parser)
    add("--no-escape", action="store_true", help="for an ini whose tables hold ' and & rather than &apos; and &amp;")


def run(arguments: argparse.Namespace) -> None:
    options = TuningOptions(
        optimizer=arguments.optimizer, rounds=arguments.rounds, seed=arguments.seed, threads=arguments.threads
    )
    (_tune_system if is_system(arguments.config) else _tune_ini)(arguments, options)


def _tune_system(arguments: argparse.Namespace, options: TuningOptions) -> None:
    if arguments.no_escape:
        raise UserError("--no-escape is for a moses.ini; a system prepares its text itself")
    from semdecode.assembly.retune import tune_system

    places = {name: getattr(arguments, name) for name in ("path", "out", "moses", "scheduler")}
    places["genre"] = None if arguments.genre == "auto" else arguments.genre
    for path, bleu in tune_system(arguments.config, arguments.source, arguments.target, options, **places).items():
        print(f"the {path} path of {arguments.out or arguments.config} has BLEU {bleu:.2f}", file=sys.stderr)


def _tune_ini(arguments: argparse.Namespace, options: TuningOptions) -> None:
    choose(arguments.config, arguments.path or "auto", arguments.genre or "none")
    from semdecode.tuning.ini import tune_ini

    best = tune_ini(
        arguments.config,
        arguments.source,
        arguments.target,
        options,
        out=arguments.out,
        moses=arguments.moses,
        scheduler=arguments.scheduler,
        escape=not arguments.no_escape,
        report=lambda round_: print(round_, file=sys.stderr),
    ).best
    kept = f"the weights of round {best.number}" if best.number else "the given weights, which no round beat"
    print(f"{arguments.out or arguments.config} has {kept}: BLEU {best.bleu:.2f}", file=sys.stderr)
