"""Flags that several commands share."""

import argparse

from moses_wrappers.config import MAX_THREADS, available_cores


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=_threads, default=available_cores(), metavar="N", help="default: all cores")


def add_moses(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--moses", metavar="PATH", help="decode with this real moses, moses_chart or moses2")


def add_model_choice(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--path", default="auto", metavar="auto|phrase|chart", help="default: auto, the one that won on the dev set")
    add("--genre", default="auto", metavar="auto|none", help="both mean the same, since no system has genres")


def _threads(text: str) -> int:
    if text == "all":
        return available_cores()
    if not (text.isdecimal() and 1 <= int(text) <= MAX_THREADS):
        raise argparse.ArgumentTypeError(f"expected all, or a number from 1 to {MAX_THREADS}")
    return int(text)
