"""Train and tune a system from parallel text: a sentence per line, UTF-8, plain or gzipped.

semdecode train --source train.es --target train.en --source-lang es --target-lang en \\
    --dev-source dev.es --dev-target dev.en --out es-en

Run the same command again to resume: steps whose inputs have not changed are skipped.
"""

import argparse
from typing import get_args

from semdecode.assembly.recipe import Form, Recipe
from semdecode.cli.arguments import add_moses, add_scheduler, add_threads
from semdecode.folder.manifest import PATHS
from semdecode.storage.sizes import parse_size
from semdecode.tuning.options import TuningOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--source", required=True, metavar="F", help="the text to learn from")
    add("--target", required=True, metavar="F", help="its translation, line by line")
    add("--source-lang", metavar="CODE", help="such as es; needed unless --tokenized")
    add("--target-lang", metavar="CODE", help="such as en")
    add("--dev-source", required=True, metavar="F", help="other text, to tune on; a thousand lines or more are best")
    add("--dev-target", required=True, metavar="F", action="append", help="its translation; repeat for several")
    add("--out", required=True, metavar="DIR", help="a new or empty folder, or a system to train again")
    add("--monolingual", metavar="F", action="append", default=[], help="more text for the LM; may be repeated")
    add("--alignment", metavar="F", help="word links from another aligner, such as 0-0 2-1")
    add("--tokenized", action="store_true", help="take and give tokens: no tokenising and no truecasing")
    add("--paths", metavar="phrase,chart", help="default: both, or those that are given an ini")
    for path in PATHS:
        add(f"--{path}-ini", metavar="F", help=f"take this Moses model as the {path} path instead of training one")
    add("--truecase-model", metavar="F", help="that model's truecaser for the source language")
    add("--memory", default="2G", metavar="SIZE", help="beyond this, use the disk (default: %(default)s)")
    add("--seed", type=int, default=TuningOptions.seed, metavar="N", help="for tuning (default: %(default)s)")
    add_threads(parser)
    add_moses(parser)
    add_scheduler(parser)
    add = parser.add_argument_group("genres, routing and the context LM").add_argument
    add("--recipe", choices=get_args(Form), default="best", help="paper: as published, all parts on (default: best)")
    add("--genres", default="auto", metavar="auto|none|N", help="how many (default: auto, chosen on the dev set)")
    add("--docs", metavar="F", help="a document id for each line of --source; a document has one genre")
    add("--context-lm", action=argparse.BooleanOptionalAction, default=True, help="default: train one")
    add("--rescoring-lm", metavar="F", help="also rescore with this KenLM file of yours; needs the kenlm extra")
    add("--parser", metavar="stanza|DIR", help="give the router features from stanza's dependency parses")
    add("--conllu", metavar="F", help="or from these parses of --source")
    add("--word-lists", metavar="F.toml", help="the router's conjunctions, subordinators and words for 'of'")


def run(arguments: argparse.Namespace) -> None:
    recipe = Recipe(
        source=arguments.source,
        target=arguments.target,
        dev_source=arguments.dev_source,
        dev_targets=arguments.dev_target,
        source_lang=arguments.source_lang,
        target_lang=arguments.target_lang,
        tokenized=arguments.tokenized,
        monolingual=arguments.monolingual,
        alignment=arguments.alignment,
        paths=None if arguments.paths is None else [path.strip() for path in arguments.paths.split(",")],
        inis={path: ini for path in PATHS if (ini := getattr(arguments, f"{path}_ini"))},
        truecase_model=arguments.truecase_model,
        genres=int(arguments.genres) if arguments.genres.isdecimal() else arguments.genres,
        context_lm=arguments.context_lm,
        form=arguments.recipe,
        docs=arguments.docs,
        parser=arguments.parser,
        conllu=arguments.conllu,
        word_lists=arguments.word_lists,
        rescoring_lm=arguments.rescoring_lm,
        scheduler=arguments.scheduler,
        memory=parse_size(arguments.memory, "--memory"),
        moses=arguments.moses,
        tuning=TuningOptions(seed=arguments.seed, threads=arguments.threads),
    )
    from semdecode.assembly.train import train_system

    train_system(recipe, arguments.out)
