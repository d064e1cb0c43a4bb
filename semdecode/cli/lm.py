"""Train a language model, or measure one. Text is tokenised, a sentence per line, plain or gzipped.

semdecode lm train --text train.en --text news.en.gz --out en.binary
semdecode lm train --kind context --text train.en --out en.context
semdecode lm perplexity en.binary --text test.en
"""

import argparse
import json
from pathlib import Path

from moses_wrappers.config import available_cores
from moses_wrappers.errors import UserError
from semdecode.cli.startup import quick_start
from semdecode.storage.sizes import parse_size

_OPTIONS: dict[str, dict[str, object]] = {
    "ngram": {"order": 5, "memory": "2G"},
    "context": {"recipe": "best", "seed": 1, "threads": available_cores()},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    train = actions.add_parser("train", help="estimate a modified Kneser-Ney model, as lmplz does, or a context LM")
    train.set_defaults(action=_train)
    train.add_argument("--text", type=Path, action="append", required=True, metavar="FILE", help="may be repeated")
    train.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help=".arpa, .arpa.gz, or any other name for a KenLM binary; a context LM is a folder",
    )
    train.add_argument("--kind", choices=list(_OPTIONS), default="ngram", help="default: ngram")
    ngram = train.add_argument_group("with --kind ngram")
    ngram.add_argument("--order", type=int, metavar="N", help="words in the longest n-gram (default: 5)")
    ngram.add_argument("--memory", metavar="SIZE", help="beyond this, use the disk (default: 2G)")
    context = train.add_argument_group("with --kind context")
    context.add_argument("--recipe", choices=["best", "paper"], help="the form of the model (default: best)")
    context.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same model (default: 1)")
    context.add_argument("--threads", type=int, metavar="N", help="they change no result (default: all cores)")

    measure = actions.add_parser("perplexity", help="print a text's perplexity, with unknown words left out")
    measure.set_defaults(action=_measure)
    measure.add_argument("model", type=Path, metavar="MODEL", help="an ARPA file, a KenLM binary or a context LM")
    measure.add_argument("--text", type=Path, required=True, metavar="FILE", help="the text to score")
    measure.add_argument("--json", action="store_true", help="print unrounded numbers as JSON")


def run(arguments: argparse.Namespace) -> None:
    arguments.action(arguments)


def _train(arguments: argparse.Namespace) -> None:
    for kind, defaults in _OPTIONS.items():
        for name, default in defaults.items():
            if getattr(arguments, name) is None:
                setattr(arguments, name, default)
            elif kind != arguments.kind:
                raise UserError(f"--{name} applies to --kind {kind} only; leave it out or change the kind")
    (_train_context if arguments.kind == "context" else _train_ngram)(arguments)


def _train_ngram(arguments: argparse.Namespace) -> None:
    with quick_start():
        from semdecode.lm.train import train_lm

    train_lm(arguments.text, arguments.out, arguments.order, parse_size(arguments.memory, "--memory"))


def _train_context(arguments: argparse.Namespace) -> None:
    from semdecode.lm.context.train import train_context_lm
    from semdecode.text.corpus import read_corpus

    if arguments.seed < 0 or arguments.threads < 1:
        raise UserError("--seed must be 0 or more, and --threads 1 or more")
    corpora = [read_corpus(text) for text in arguments.text]
    train_context_lm(corpora, arguments.out, arguments.recipe, arguments.seed, arguments.threads)


def _measure(arguments: argparse.Namespace) -> None:
    with quick_start():
        from semdecode.lm.context.model import load_context_lm
        from semdecode.lm.load import load_lm
        from semdecode.lm.perplexity import perplexity
        from semdecode.text.corpus import read_corpus

    corpus = read_corpus(arguments.text)
    if not len(corpus):
        raise UserError("is empty; perplexity needs at least one sentence", arguments.text)
    model = load_context_lm(arguments.model) if arguments.model.is_dir() else load_lm(arguments.model)
    found = perplexity(model, corpus)
    if arguments.json:
        print(json.dumps(found._asdict()))
    else:
        print(f"perplexity {found.perplexity:.2f}, leaving out {found.unknown:,} unknown of {found.tokens:,} tokens")
