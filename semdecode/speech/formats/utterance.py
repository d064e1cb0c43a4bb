"""What every format is read into. Scores are natural logarithms, and higher is better."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_SILENT = frozenset(
    ["<s>", "</s>", "<eps>", "*eps*", "<sil>", "!sil", "!null", "!enter", "!exit", "!sent_start", "!sent_end"]
)
_PRONUNCIATION = re.compile(r"(?<=.)\(\d+\)$")


class Hypothesis(NamedTuple):
    words: tuple[str, ...]
    score: float  # the total, scaled so that its softmax over a list is a posterior
    acoustic: float | None = None  # unscaled, like `lm`
    lm: float | None = None
    confidences: tuple[float, ...] | None = None  # from 0 to 1, one for each word

    @property
    def text(self) -> str:
        return " ".join(self.words)


@dataclass(frozen=True, eq=False)
class Lattice:
    """Parallel columns with a row for each arc, sorted by end node.

    Arcs lead to higher nodes. Paths run from node 0 to the last node, and there is at least one.
    """

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    words: list[str]  # "" on an arc that says nothing
    scores: NDArray[np.float64]  # totals; -inf on an impossible arc
    acoustic: NDArray[np.float64] | None = None
    lm: NDArray[np.float64] | None = None
    confidences: NDArray[np.float64] | None = None  # where the recogniser gave its own
    times: NDArray[np.float64] | None = None  # of the nodes

    @property
    def nodes(self) -> int:
        return int(self.ends[-1]) + 1


class Utterance(NamedTuple):
    id: str
    hypotheses: tuple[Hypothesis, ...]  # distinct and best first; if nothing was heard, one with no words
    lattice: Lattice | None = None


def listed_utterance(name: str, hypotheses: Iterable[Hypothesis], k: int) -> Utterance:
    """The k best of a list in any order. A repeated hypothesis keeps its best score, and ties keep their order."""
    distinct: dict[tuple[str, ...], Hypothesis] = {}
    for hypothesis in sorted(hypotheses, key=lambda hypothesis: -hypothesis.score):
        distinct.setdefault(hypothesis.words, hypothesis)
    return Utterance(name, tuple(distinct.values())[:k] or (Hypothesis((), 0.0),))


def spoken(label: str) -> str:
    """A label's word without its pronunciation number, or "" for silence and sentence boundaries."""
    if label.lower() in _SILENT:
        return ""
    return _PRONUNCIATION.sub("", label) if label.endswith(")") else label


def spoken_words(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(spoken, labels)))
