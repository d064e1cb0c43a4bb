"""The fields of a recogniser's file, and errors that say where they are."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from moses_wrappers.errors import UserError
from moses_wrappers.tokens import split_words
from semdecode.speech.formats.options import File
from semdecode.text.lines import read_lines

MAX_SCORE = 1e15  # so that sums and squares of scores stay finite
LOG_ZERO = -1000.0  # of a listed hypothesis; below the logarithm of any positive float


def rows(path: File, keep_blank: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and its fields."""
    for line, text in enumerate(read_lines(path), 1):
        if "\r" in (text := text.strip("\r")):
            raise UserError("the line holds a carriage return; save the file with LF or CRLF line ends", path, line)
        if (fields := split_words(text)) or keep_blank:
            yield line, fields


def natural_log(score: float, kind: str) -> float:
    """Convert a score of one of the kinds in SCORES."""
    if kind != "prob":
        return score * {"log": 1.0, "log10": math.log(10), "cost": -1.0}[kind]
    if score < 0:
        raise UserError(f"{score} is not a probability; if the scores are logarithms, use --scores log")
    return math.log(score) if score else -math.inf


def number(field: str, what: str) -> float:
    try:
        value = float(field)
    except ValueError:
        value = math.nan
    if not abs(value) <= MAX_SCORE:
        raise UserError(f"{what} is '{field[:40]}'; expected a number between -1e15 and 1e15")
    return value


def whole_number(field: str, what: str) -> int:
    if not (field.isdecimal() and len(field) < 19):
        raise UserError(f"{what} is '{field[:40]}'; expected a whole number")
    return int(field)


def confidence(field: str) -> float:
    value = number(field, "the confidence")
    if not 0 <= value <= 1.1:  # rounding takes some recognisers a little past 1
        raise UserError(f"the confidence is {field}; expected a number from 0 to 1")
    return min(value, 1.0)


@contextmanager
def located(file: File, line: int) -> Iterator[None]:
    """Give a place to the errors that have none."""
    try:
        yield
    except UserError as error:
        if error.file is not None:
            raise
        raise UserError(error.message, file, error.line or line) from None
