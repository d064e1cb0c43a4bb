"""Train an n-gram language model, or measure one. Text is tokenised, a sentence per line, plain or gzipped.

semdecode lm train --text train.en --text news.en.gz --out en.binary
semdecode lm perplexity en.binary --text test.en
"""

import argparse
import json
from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.storage.sizes import parse_size


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    train = actions.add_parser("train", help="estimate a modified Kneser-Ney model, as KenLM's lmplz does")
    train.set_defaults(action=_train)
    train.add_argument("--text", type=Path, action="append", required=True, metavar="FILE", help="may be repeated")
    train.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help=".arpa, .arpa.gz, or any other name for a KenLM binary"
    )
    train.add_argument("--order", type=int, default=5, metavar="N", help="words in the longest n-gram (default: 5)")
    train.add_argument("--memory", default="2G", metavar="SIZE", help="beyond this, use the disk (default: 2G)")
    train.add_argument("--kind", choices=["ngram"], default="ngram", help="default: ngram")

    measure = actions.add_parser("perplexity", help="print a text's perplexity, with unknown words left out")
    measure.set_defaults(action=_measure)
    measure.add_argument("model", type=Path, metavar="MODEL", help="an ARPA file or a KenLM binary")
    measure.add_argument("--text", type=Path, required=True, metavar="FILE", help="the text to score")
    measure.add_argument("--json", action="store_true", help="print unrounded numbers as JSON")


def run(arguments: argparse.Namespace) -> None:
    arguments.action(arguments)


def _train(arguments: argparse.Namespace) -> None:
    from semdecode.lm.train import train_lm

    train_lm(arguments.text, arguments.out, arguments.order, parse_size(arguments.memory, "--memory"))


def _measure(arguments: argparse.Namespace) -> None:
    from semdecode.lm.load import load_lm
    from semdecode.lm.perplexity import perplexity
    from semdecode.text.corpus import read_corpus

    corpus = read_corpus(arguments.text)
    if not len(corpus):
        raise UserError("is empty; perplexity needs at least one sentence", arguments.text)
    found = perplexity(load_lm(arguments.model), corpus)
    if arguments.json:
        print(json.dumps(found._asdict()))
    else:
        print(f"perplexity {found.perplexity:.2f}, leaving out {found.unknown:,} unknown of {found.tokens:,} tokens")
