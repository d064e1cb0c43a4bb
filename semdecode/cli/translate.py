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
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from moses_wrappers.errors import UserError
from moses_wrappers.streams import arriving_lines
from semdecode.cli.arguments import add_model_choice, add_moses, add_scheduler, add_threads, model_choice
from semdecode.cli.startup import quick_start

if TYPE_CHECKING:
    from semdecode.system import OnBadLine, Translation

_INPUT = "<stdin>"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("system", metavar="SYSTEM", help="a folder that `semdecode train` wrote, or a moses.ini")
    add_model_choice(parser)
    add("--docs", metavar="F", help="a document id for each line; a document has one genre. The input is read first")
    add("--conllu", metavar="F", help="the parses of the input, for a router that was trained on parses")
    add("--explain", type=Path, metavar="F.jsonl", help="write each line's path and genre, with the reasons and scores")
    add_threads(parser)
    add_moses(parser)
    add_scheduler(parser)


def run(arguments: argparse.Namespace) -> int:
    status = 0

    def complain(error: UserError) -> None:
        nonlocal status
        logging.getLogger(__name__).error("%s", UserError(error.message, _INPUT, error.line))
        status = 1

    with ExitStack() as stack:
        with quick_start():
            from semdecode.storage.atomic import atomic_file

            translations = _translations(arguments, complain, stack)
        explanations = arguments.explain and stack.enter_context(atomic_file(arguments.explain))
        for translation in translations:
            _print(translation.text)
            if explanations:
                explanations.write(_explanation(translation))
    return status


def _translations(arguments: argparse.Namespace, complain: "OnBadLine", stack: ExitStack) -> Iterator["Translation"]:
    from semdecode.system import load

    choices: dict[str, Any] = model_choice(arguments) | {"explain": bool(arguments.explain)}
    if not arguments.scheduler:
        system = stack.enter_context(load(arguments.system, **choices))
        lines, docs = _input(arguments.docs)
        return system.translate_many(lines, complain, docs, arguments.conllu)
    if arguments.conllu:
        raise UserError("--conllu cannot go with --scheduler; give a --parser that the workers can load")
    from semdecode.runs.remote import translate_on
    from semdecode.workers import Workers

    workers = stack.enter_context(Workers(choices.pop("threads"), arguments.scheduler))
    return translate_on(workers, arguments.system, *_input(arguments.docs), complain, **choices)


def _input(docs: str | None) -> tuple[Iterable[str], list[str] | None]:
    lines = arriving_lines(sys.stdin.fileno(), _INPUT)
    if docs is None:
        return lines, None
    from semdecode.text.documents.ids import read_ids

    whole = list(lines)
    return whole, read_ids(docs, len(whole))


def _print(text: str) -> None:
    try:
        sys.stdout.buffer.write(f"{text}\n".encode())
        sys.stdout.buffer.flush()
    except OSError as error:
        error.filename = "<stdout>"
        raise


def _explanation(translation: "Translation") -> bytes:
    score = translation.score if math.isfinite(translation.score) else None
    fields = vars(translation) | {"score": score}
    del fields["text"]
    return f"{json.dumps(fields)}\n".encode()
