"""What a ranker chooses among: the translations of each hypothesis of an utterance."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from semdecode.speech.formats import Hypothesis, Utterance

T = TypeVar("T")

BATCH = 128  # utterances at a time
MOST_TRANSLATIONS = 1000  # of an utterance, beyond which batches shrink, to bound the memory


class Scored(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def score(self) -> float: ...


class Line(NamedTuple):
    """A translation of which only the text and the score are known."""

    text: str
    score: float = 0.0


class Candidates(NamedTuple):
    utterance: Utterance
    sources: Sequence[str]  # each hypothesis as it was given to the translator
    translations: Sequence[Sequence[Scored]]  # for each hypothesis at least one, best first; a system's are tokens


SILENCE = Candidates(Utterance("", (Hypothesis((), 0.0),)), [""], [[Line("")]])


class Choice(NamedTuple):
    """The position of a translation in `Candidates.translations`."""

    hypothesis: int
    rank: int


class Reranker(Protocol):
    def reranks(self, utterance: Utterance) -> bool:
        """Whether it wants more than the best translation of the best hypothesis."""

    def choose(self, batch: Sequence[Candidates]) -> list[Choice]: ...

    def save(self, folder: Path) -> None:
        """Write a new folder."""


def batches(items: Iterable[T], translations: int = 1) -> Iterator[list[T]]:
    """Of utterances that have up to so many translations each."""
    remaining, size = iter(items), min(BATCH, BATCH * MOST_TRANSLATIONS // translations + 1)
    while batch := list(islice(remaining, size)):
        yield batch


def shortened(utterance: Utterance, k: int) -> Utterance:
    """With its k best hypotheses and no lattice."""
    return Utterance(utterance.id, utterance.hypotheses[:k])
