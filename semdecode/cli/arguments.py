"""Flags that several commands share."""

import argparse
from typing import Any

from moses_wrappers.config import MAX_THREADS, available_cores


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=_threads, default=available_cores(), metavar="N", help="default: all cores")


def add_moses(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--moses", metavar="PATH", help="decode with this real moses, moses_chart or moses2")


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    summary = "work on the Dask cluster of this scheduler, whose machines must see the same files at the same paths"
    parser.add_argument("--scheduler", metavar="ADDRESS", help=summary)


def add_model_choice(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--path", default="auto", metavar="auto|route|phrase|chart", help="default: auto, what won on the dev set")
    add("--genre", default="auto", metavar="auto|infer|none|N", help="default: auto, which infers if genres won on dev")
    add("--context-lm", action=argparse.BooleanOptionalAction, help="default: use it if it won on the dev set")
    add("--parser", metavar="stanza|DIR", help="for a router that takes parses (default: the one it was trained with)")


def model_choice(arguments: argparse.Namespace) -> dict[str, Any]:
    """The arguments of `semdecode.load` that these flags give."""
    return {name: getattr(arguments, name) for name in ("path", "genre", "context_lm", "parser", "moses", "threads")}


def _threads(text: str) -> int:
    if text == "all":
        return available_cores()
    if not (text.isdecimal() and 1 <= int(text) <= MAX_THREADS):
        raise argparse.ArgumentTypeError(f"expected all, or a number from 1 to {MAX_THREADS}")
    return int(text)
