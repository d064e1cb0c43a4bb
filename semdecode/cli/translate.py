"""Translate from stdin to stdout, one line for each line, as soon as it has arrived.

semdecode translate es-en < news.es > news.en

A system takes and gives text like that which it was trained on; a moses.ini takes and gives tokens. A bad line gets a
message and an empty translation, and makes the exit status 1.
"""

import argparse
import json
import logging
import math
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from moses_wrappers.errors import UserError
from moses_wrappers.streams import arriving_lines
from semdecode.cli.arguments import add_model_choice, add_moses, add_threads
from semdecode.cli.startup import quick_start

if TYPE_CHECKING:
    from semdecode.system import Translation

_INPUT = "<stdin>"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("system", metavar="SYSTEM", help="a folder that `semdecode train` wrote, or a moses.ini")
    add_model_choice(parser)
    add("--no-context-lm", dest="context_lm", action="store_false", default=None, help="no system has one anyway")
    add("--context-lm", action="store_true", default=None, help=argparse.SUPPRESS)
    add("--docs", help=argparse.SUPPRESS)
    add("--explain", type=Path, metavar="F.jsonl", help="write each line's path, genre, score and feature values")
    add_threads(parser)
    add_moses(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.docs:
        raise UserError("--docs serves to choose genres, and this release has none; leave it out")
    with quick_start():
        from semdecode.storage.atomic import atomic_file
        from semdecode.system import load

        choices = {name: getattr(arguments, name) for name in ("path", "genre", "context_lm", "moses", "threads")}
        system = load(arguments.system, **choices)
    status = 0

    def complain(error: UserError) -> None:
        nonlocal status
        logging.getLogger(__name__).error("%s", UserError(error.message, _INPUT, error.line))
        status = 1

    with system, ExitStack() as stack:
        explanations = arguments.explain and stack.enter_context(atomic_file(arguments.explain))
        for translation in system.translate_many(arriving_lines(sys.stdin.fileno(), _INPUT), complain):
            _print(translation.text)
            if explanations:
                explanations.write(_explanation(translation))
    return status


def _print(text: str) -> None:
    try:
        sys.stdout.buffer.write(f"{text}\n".encode())
        sys.stdout.buffer.flush()
    except OSError as error:
        error.filename = "<stdout>"
        raise


def _explanation(translation: "Translation") -> bytes:
    score = translation.score if math.isfinite(translation.score) else None
    fields = {"path": translation.path, "genre": translation.genre, "score": score, "features": translation.features}
    return f"{json.dumps(fields)}\n".encode()
