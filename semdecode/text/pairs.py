"""Reading the two sides of a parallel text, and the checks that are worth making before any work."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Generic, TypeVar

from moses_wrappers.errors import UserError
from semdecode.text.characters import normalise
from semdecode.text.lines import Source, name_of, read_lines
from semdecode.text.pipeline import language_code

T = TypeVar("T")

_SURVEYED_PAIRS = 4000
_WORD = re.compile(r"[^\W\d_]+")
_COMMONEST = 50

# Words are out of place on a side if they are this large a share of it, this often, and this many times commoner than
# on the side where they belong.
_LEAST_SHARE, _LEAST_COUNT, _LEAST_RATIO = 0.05, 10, 5

_FUNCTION_WORDS = {
    "ca": "el els les amb per que una és són però això aquest dels als i",
    "cs": "se na je že to pro ale jsem jako by ve jsou nebo který byl",
    "de": "der die das und ist nicht ein eine zu den mit von ich sie auf",
    "en": "the of and to is that it you for with was this are have be",
    "es": "el la los las de que y en un una por con para es del",
    "fr": "le la les des et est une que pas pour dans qui du je il",
    "it": "il di che è non per una della sono gli con del la un le",
    "nl": "de het een van en is dat niet ik zijn op te voor met je",
    "pl": "się nie na jest że to w z do jak ale czy dla przez od",
    "pt": "o os não uma um que de do da em para com é se no",
    "ru": "и в не на что я с он как это по но к из у",
    "sv": "och att det är som en på jag inte för av med har till den",
}


class Sample(Generic[T]):
    """Items spread evenly over a stream of unknown length: all of them, or between half of `limit` and `limit`."""

    def __init__(self, limit: int) -> None:
        self.items: list[T] = []
        self.seen = 0
        self._limit = limit
        self._stride = 1

    def add(self, item: T) -> None:
        if self.seen % self._stride == 0:
            self.items.append(item)
            if len(self.items) > self._limit:
                del self.items[1::2]
                self._stride *= 2
        self.seen += 1


@dataclass(frozen=True)
class Survey:
    """A parallel text's size, and the words in a sample of it."""

    names: str
    pairs: int
    source_words: Counter[str]
    target_words: Counter[str]


def read_pairs(source: Source, target: Source) -> Iterator[tuple[str, str]]:
    """Yield pairs of lines. Sides of unequal length, and a text without a line, raise at the end."""
    source_lines = target_lines = 0
    for source_line, target_line in zip_longest(read_lines(source), read_lines(target)):
        source_lines += source_line is not None
        target_lines += target_line is not None
        if source_lines == target_lines:
            yield source_line, target_line
    if source_lines != target_lines:
        raise UserError(
            f"the sides differ in length: {name_of(source)} has {source_lines:,} lines and {name_of(target)} has "
            f"{target_lines:,}; each line must translate the same line of the other file"
        )
    if source_lines == 0:
        raise UserError(f"{name_of(source)} and {name_of(target)} are empty; give files with one sentence a line")


def survey(source: Source, target: Source) -> Survey:
    """Read both files through, so that any fault in them shows now."""
    sample: Sample[tuple[str, str]] = Sample(_SURVEYED_PAIRS)
    for pair in read_pairs(source, target):
        sample.add(pair)
    source_words, target_words = (
        Counter(word for line in side for word in _WORD.findall(normalise(line).lower()))
        for side in zip(*sample.items, strict=True)
    )
    return Survey(f"{name_of(source)} and {name_of(target)}", sample.seen, source_words, target_words)


def check_languages(text: Survey, source_language: str, target_language: str) -> None:
    """Refuse a text whose sides are plainly in each other's language. When in doubt, let it pass."""
    source, target = (
        set(_FUNCTION_WORDS.get(language_code(tag), "").split()) for tag in (source_language, target_language)
    )
    if _is_swapped(text, source - target, target - source):
        raise UserError(
            f"{text.names} seem to be swapped: they read as {target_language} and {source_language}, not as "
            f"{source_language} and {target_language}; exchange the files or the languages"
        )


def check_same_direction(training: Survey, other: Survey) -> None:
    """Refuse a text, such as the dev set, whose sides plainly have the words of the opposite training sides."""
    source = _typical(training.source_words, training.target_words)
    target = _typical(training.target_words, training.source_words)
    if source and target and _is_swapped(other, source, target):
        raise UserError(
            f"{other.names} seem to be swapped relative to {training.names}; give the source language first in both"
        )


def _typical(words: Counter[str], others: Counter[str]) -> set[str]:
    return {word for word, count in words.most_common(_COMMONEST) if count >= _LEAST_RATIO * others[word]}


def _is_swapped(text: Survey, source_markers: set[str], target_markers: set[str]) -> bool:
    """Whether there are marker words for a side at least, and all that there are lie on the wrong side."""
    sides = (
        (source_markers, text.source_words, text.target_words),
        (target_markers, text.target_words, text.source_words),
    )
    verdicts = [_is_misplaced(markers, own, opposite) for markers, own, opposite in sides if markers]
    return bool(verdicts) and all(verdicts)


def _is_misplaced(markers: Collection[str], own: Counter[str], opposite: Counter[str]) -> bool:
    at_home, astray = (sum(words[marker] for marker in markers) for words in (own, opposite))
    varied = sum(marker in opposite for marker in markers) >= 3
    return varied and astray >= max(_LEAST_COUNT, _LEAST_SHARE * opposite.total(), _LEAST_RATIO * at_home)
