"""How well case and punctuation were restored."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from semdecode.speech.front_end.stripping import IS_MARK
from semdecode.text.pipeline import split_tokens


class Accuracy(NamedTuple):
    """Shares from 0 to 1, and 0 where there was nothing to count."""

    case_precision: float
    case_recall: float
    mark_precision: float
    mark_recall: float

    def __str__(self) -> str:
        return "case: precision {:.1%}, recall {:.1%}; marks: precision {:.1%}, recall {:.1%}".format(*self)


def measure_accuracy(restored: Iterable[str], written: Iterable[str]) -> Accuracy:
    """Compare lines of tokens. A word with a capital must match exactly, and a mark be between the same words."""
    (case, marks), (true_case, true_marks) = _events(restored), _events(written)
    shares = []
    for found, wanted in ((case, true_case), (marks, true_marks)):
        shares += [(found & wanted).total() / max(each.total(), 1) for each in (found, wanted)]
    return Accuracy(*shares)


def _events(lines: Iterable[str]) -> tuple[Counter[tuple[int, int, str]], Counter[tuple[int, int, str]]]:
    capitals, marks = [], []
    for number, line in enumerate(lines):
        words = 0
        for token in split_tokens(line):
            if IS_MARK[token]:
                marks.append((number, words, token))
            elif token != token.lower():
                capitals.append((number, words, token))
            words += not IS_MARK[token]
    return Counter(capitals), Counter(marks)
