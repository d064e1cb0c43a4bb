"""Train and tune a system from parallel text: a sentence per line, UTF-8, plain or gzipped.

semdecode train --source train.es --target train.en --source-lang es --target-lang en \\
    --dev-source dev.es --dev-target dev.en --out es-en

Run the same command again to resume: steps whose inputs have not changed are skipped.
"""

import argparse

from moses_wrappers.errors import UserError
from semdecode.assembly.recipe import Recipe
from semdecode.cli.arguments import add_moses, add_threads
from semdecode.folder.manifest import PATHS
from semdecode.storage.sizes import parse_size
from semdecode.tuning.options import TuningOptions

# Flags of parts that this release lacks: the part, and the value that asks for none of it.
_ABSENT = {
    "genres": ("genres", "none"),
    "docs": ("genres", None),
    "recipe": ("genres, router or context LM", "best"),
    "parser": ("router", None),
    "conllu": ("router", None),
}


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
    add("--no-context-lm", action="store_true", help="this release trains none anyway")
    for flag, (_, value) in _ABSENT.items():
        shown = "this release trains none anyway" if flag == "genres" else argparse.SUPPRESS
        add(f"--{flag}", default=value, metavar=value, help=shown)


def run(arguments: argparse.Namespace) -> None:
    for flag, (part, value) in _ABSENT.items():
        if getattr(arguments, flag) != value:
            remedy = f"use --{flag} {value}" if value else "leave it out"
            raise UserError(f"--{flag} {getattr(arguments, flag)}: this release has no {part}; {remedy}")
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
        memory=parse_size(arguments.memory, "--memory"),
        moses=arguments.moses,
        tuning=TuningOptions(seed=arguments.seed, threads=arguments.threads),
    )
    from semdecode.assembly.train import train_system

    train_system(recipe, arguments.out)
