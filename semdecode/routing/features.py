"""What the router knows of a sentence. All of it comes from the source side."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from moses_wrappers.errors import UserError
from semdecode.routing.multiwords import Multiwords
from semdecode.routing.spans import Spans, parse_spans, surface_spans
from semdecode.routing.word_classes import CAPITALISED, NUMBER, SYMBOL, WordLists, letter_of, listed_letters
from semdecode.text.memo import Memo
from semdecode.text.syntax import ROOT, Parse

Kind = Literal["surface", "parse"]

_RARE = 5  # occurrences in the training text
_SHARES = {"capitalised": CAPITALISED, "number": NUMBER, "symbol": SYMBOL}
_COUNTS = {"commas": ",", "colons": ";", "stops": ".", "question_marks": "?"}
_TAGS = ("NOUN", "VERB", "ADJ", "PRON")


@dataclass(frozen=True)
class Lexicon:
    """All that the features need besides the sentence, as plain data."""

    word_lists: WordLists
    multiwords: list[str]
    counts: Mapping[str, int]
    known_words: Mapping[str, list[str]]  # by path


class SourceFeatures:
    """Threads may share one."""

    def __init__(self, lexicon: Lexicon, kind: Kind) -> None:
        self.kind = kind
        self.names = _names(list(lexicon.known_words), kind)
        self._counts = lexicon.counts
        self._listed = listed_letters(lexicon.word_lists)
        self._known = [frozenset(words) for words in lexicon.known_words.values()]
        self._multiwords = Multiwords(lexicon.multiwords)
        self._words = Memo(self._describe)

    def values(self, tokens: Sequence[str], parse: Parse | None) -> list[float]:
        """A value for each of `names`. Surface features take no notice of a parse."""
        described = zip(*map(self._words.__getitem__, tokens), strict=True) if tokens else [()] * (4 + len(self._known))
        letters, characters, log_counts, rare, *unknown = described
        shape, length = "".join(letters), max(len(tokens), 1)
        spans, of_parse = (surface_spans(shape), []) if self.kind == "surface" else _from_parse(shape, parse)
        values: list[float] = [len(tokens), sum(characters) / length, sum(log_counts) / length, sum(rare) / length]
        values += [shape.count(letter) / length for letter in _SHARES.values()]
        values += map(shape.count, _COUNTS.values())
        for lengths in (*spans, self._multiwords.lengths(tokens)):
            values += (len(lengths), sum(lengths), max(lengths)) if lengths else (0, 0, 0)
        for count in map(sum, unknown):
            values += count, count / length
        return values + of_parse

    def _describe(self, token: str) -> tuple[str | float, ...]:
        count = self._counts.get(token, 0)
        unknown = (token not in words for words in self._known)
        return letter_of(token, self._listed), len(token), math.log1p(count), count < _RARE, *unknown


def _names(paths: list[str], kind: Kind) -> list[str]:
    names = ["length", "word_length", "log_frequency", "rare_share", *(f"{name}_share" for name in _SHARES), *_COUNTS]
    names += [f"{span}{value}" for span in (*Spans._fields, "multiwords") for value in ("", "_total", "_longest")]
    names += [f"unknown_{path}{value}" for path in paths for value in ("", "_share")]
    if kind == "parse":
        names += ["depth", "head_distance", *(f"{tag.lower()}_share" for tag in _TAGS)]
    return names


def _from_parse(shape: str, parse: Parse | None) -> tuple[Spans, list[float]]:
    if parse is None:
        raise UserError("this router was trained on dependency parses and needs one; give --parser or --conllu")
    if len(parse) != len(shape):
        raise UserError(f"the parse has {len(parse)} tokens and the line {len(shape)}; give the parse of the same text")
    spans, depth = parse_spans(shape, parse)
    length = max(len(parse), 1)
    distance = sum(abs(token - head) for token, head in enumerate(parse.heads) if head != ROOT)
    return spans, [depth, distance / length, *(parse.tags.count(tag) / length for tag in _TAGS)]
