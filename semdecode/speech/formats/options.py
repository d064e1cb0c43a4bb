"""How to read recogniser output, and the numbers in it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike

from moses_wrappers.errors import UserError

FORMATS = ("plf", "slf", "kaldi", "kaldi-nbest", "pocketsphinx", "ctm", "jsonl")
SCORES = ("log", "prob", "log10", "cost")
MAX_K = 1000
MAX_SCORE = 1e15  # so that sums and squares of scores stay finite
LOG_ZERO = -1000.0  # of a listed hypothesis; below the logarithm of any positive float

File = str | PathLike[str]


@dataclass(frozen=True)
class Options:
    """The arguments of `read_asr`, which describes them."""

    k: int
    scores: str
    acoustic_scale: float | None
    words: File | None
    costs: File | None
    acoustic_costs: File | None
    pause: float | None

    def __post_init__(self) -> None:
        if not 1 <= self.k <= MAX_K:
            raise UserError(f"lists of {self.k} hypotheses cannot be made; give a k from 1 to {MAX_K}")
        if self.scores not in SCORES:
            raise UserError(f"'{self.scores}' is no kind of score; choose from {', '.join(SCORES)}")
        for name, value in (("acoustic scale", self.acoustic_scale), ("pause", self.pause)):
            if value is not None and not 0 < value < 1e6:
                raise UserError(f"the {name} is {value}; give a positive number below a million")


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
