"""Read the n-best lists of moses, moses_chart and moses2."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from moses_wrappers.errors import UserError
from moses_wrappers.model import Feature
from moses_wrappers.nbest import Derivation, Derivations, NBest, Phrase, tuneable_columns
from moses_wrappers.tokens import split_words

SEPARATOR = " |||"


class NBestParser:
    """Values are placed by their labels, since moses2 has an order of its own. Sparse values are passed over.

    `chart` says that alignments count <s> and </s>, and `unknown_mark` is the prefix of copied words, if any.
    """

    def __init__(self, features: Sequence[Feature], chart: bool = False, unknown_mark: str = "") -> None:
        self.chart = chart
        self.unknown_mark = unknown_mark
        self._width = sum(feature.size for feature in features)
        self._all_columns: list[int] = tuneable_columns(features).tolist()
        columns = iter(self._all_columns)
        self._columns = {
            f"{feature.name}=": [next(columns) for flag in feature.tuneable if flag]
            for feature in features
            if any(feature.tuneable)
        }

    def read(self, lines: Iterable[str], name: str | None = None) -> Iterator[tuple[int, NBest]]:
        """Each sentence's id and list. A sentence without a translation has no lines, and so is left out."""
        for identifier, group in groupby(enumerate(lines, 1), key=lambda item: item[1].partition(SEPARATOR)[0]):
            numbers, entries = zip(*group, strict=True)
            if not (identifier.isdecimal() and len(identifier) < 20):
                raise UserError("expected 'id ||| words ||| values ||| score'", name, numbers[0])
            yield int(identifier), self.parse(entries, name, numbers[0])

    def parse(self, entries: Sequence[str], name: str | None = None, first_line: int = 1) -> NBest:
        """The lines of one sentence."""
        texts, scores, details = [], [], []
        features = np.zeros((len(entries), self._width))
        for rank, entry in enumerate(entries):
            try:
                _, text, values, score, *rest = entry.split(SEPARATOR)
                columns, numbers = self._values(values.split())
                features[rank, columns] = numbers
                scores.append(_number(score))
            except ValueError:
                message = f"not an n-best entry with the features {' '.join(self._columns)}: {entry[:200]!r}"
                raise UserError(message, name, first_line + rank) from None
            details.append((text, rest))
            texts.append((text.replace(f" {self.unknown_mark}", " ") if self.unknown_mark else text).strip(" "))

        def derivation(rank: int) -> Derivation:
            try:
                return self._derivation(*details[rank])
            except ValueError:
                message = f"expected spans such as 0-1=0 or links such as 0-0 after the score: {entries[rank][:200]!r}"
                raise UserError(message, name, first_line + rank) from None

        return NBest(texts, scores, features, Derivations(len(texts), derivation), ())

    def _values(self, fields: list[str]) -> tuple[list[int], list[float]]:
        labels = [index for index, field in enumerate(fields) if field[-1] == "="]
        columns, numbers = ([], []) if labels else (self._all_columns, fields)
        for start, stop in pairwise([*labels, len(fields)]):
            if known := self._columns.get(fields[start]):
                columns += known
                numbers += fields[start + 1 : stop]
        if not len(columns) == len(numbers) == len(self._all_columns):
            raise ValueError("the number of values differs from the model's")
        return columns, list(map(_number, numbers))

    def _derivation(self, text: str, fields: list[str]) -> Derivation:
        """What the segmentation and alignment fields tell, where a list has them."""
        words, items, mark = split_words(text), " ".join(fields).split(), self.unknown_mark
        links = [_first_and_last(item) for item in items if "=" not in item]
        if self.chart:
            links = [(source - 1, target - 1) for source, target in links if 0 < target <= len(words)]
        copied = [position for position, word in enumerate(words) if mark and word.startswith(mark)]
        return Derivation(_phrases([item.split("=") for item in items if "=" in item], len(words)), links, copied)


def _number(text: str) -> float:
    if math.isnan(number := float(text)):
        raise ValueError("a score cannot be NaN")
    return number


def _phrases(spans: list[list[str]], length: int) -> list[Phrase]:
    """A target span of no words is printed like one of one word, so lengths come from where the next span starts."""
    starts = [_first_and_last(target)[0] for _, target in spans]
    sources = (_first_and_last(source) for source, _ in spans)
    targets = pairwise([*starts, length])
    return [
        Phrase(first, last + 1, stop - start) for (first, last), (start, stop) in zip(sources, targets, strict=True)
    ]


def _first_and_last(span: str) -> tuple[int, int]:
    first, _, last = span.partition("-")
    return int(first), int(last or first)
