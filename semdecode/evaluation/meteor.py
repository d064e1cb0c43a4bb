"""A variant of METEOR 1.5 (Denkowski and Lavie, 2014), from 0 to 1, that needs no download.

It has that version's formula and parameters, and matches words and Snowball stems. It has no synonyms or paraphrases,
and takes its function words from a text that the caller gives. So its scores are lower than those of the METEOR
program and must not be compared with them.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from math import fsum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.evaluation.words import split_words
from semdecode.text.memo import Memo


class _Parameters(NamedTuple):
    alpha: float  # the weight of recall against precision
    beta: float  # the shape of the penalty for fragmentation
    gamma: float  # and its size
    delta: float  # the weight of a content word; a function word has the rest
    stem_weight: float = 0.0
    stemmer: str | None = None


_UNIVERSAL = _Parameters(0.7, 1.4, 0.3, 0.7)
_LANGUAGES = {
    "en": _Parameters(0.85, 0.2, 0.6, 0.75, 0.6, "english"),
    "es": _Parameters(0.65, 1.3, 0.5, 0.8, 0.8, "spanish"),
    "fr": _Parameters(0.9, 1.4, 0.6, 0.65, 0.2, "french"),
}
_FUNCTION_WORD_SHARE = 1e-3
_BEAM = 40
_NEAREST = 8  # a bigram may match this many of its occurrences in the reference on either side of its own position
_COUNTS = 6

_Links = tuple[Any, ...]  # a linked list: () or (position in the translation, position in the reference, earlier links)
_State = tuple[int, int | None]
_Value = tuple[int, int, _Links]


class Meteor:
    """Scores raw or tokenised text, ignoring case. Threads may share one.

    `language` is a code such as "en"; other than English, Spanish and French get the language-independent parameters
    and no stems. The function words are those that make up over a thousandth of the lines of `sample`, for which the
    references serve well. With no sample, all words weigh the same.
    """

    def __init__(self, language: str | None = None, sample: Iterable[str] = ()) -> None:
        language = re.split("[-_]", language or "")[0].lower()
        self._parameters = _LANGUAGES.get(language, _UNIVERSAL)
        self._stems = Memo(_stemmer(self._parameters.stemmer))
        counts = Counter(word for line in sample for word in split_words(line, lowercase=True))
        least = _FUNCTION_WORD_SHARE * counts.total()
        self._function_words = {word for word, count in counts.items() if count > least}
        matching = f"lang:{language}|match:exact+stem" if self._parameters.stemmer else "lang:other|match:exact"
        self.signature = f"variant-of:1.5|case:lc|tok:13a|{matching}|function-words:{len(self._function_words)}"

    def count(self, translations: Sequence[str], references: Sequence[str]) -> NDArray[np.float64]:
        """A row of counts for each translation of one sentence, against the reference that suits it best.

        A row holds the matched and the total weight of the translation, those of the reference, chunks and matches.
        """
        if isinstance(references, str) or not references:
            raise ValueError("METEOR takes a list of at least one reference")
        targets = [split_words(reference, lowercase=True) for reference in references]
        rows = np.empty((len(translations), _COUNTS))
        for at, translation in enumerate(translations):
            words = split_words(translation, lowercase=True)
            rows[at] = max((self._row(words, target) for target in targets), key=self._score)
        return rows

    def sentence_scores(self, counts: NDArray[np.float64]) -> NDArray[np.float64]:
        """The score of each row alone."""
        return np.array([self._score(row) for row in counts.tolist()])

    def corpus_score(self, counts: NDArray[np.float64]) -> float:
        """The score of a corpus with one row per sentence. It is not the mean of the sentences' scores."""
        return self._score(counts.sum(axis=0).tolist())

    def _score(self, row: Sequence[float]) -> float:
        matched, total, reference_matched, reference_total, chunks, matches = row
        if not matches:
            return 0.0
        alpha, beta, gamma, *_ = self._parameters
        precision, recall = matched / total, reference_matched / reference_total
        mean = precision * recall / (alpha * precision + (1 - alpha) * recall)
        return float(mean * (1 - gamma * (chunks / matches) ** beta))

    def _row(self, words: list[str], reference: list[str]) -> tuple[float, ...]:
        links = align(words, reference, self._stems.__getitem__)
        weights, reference_weights = self._weights(words), self._weights(reference)
        quality = {at: 1.0 if words[at] == reference[to] else self._parameters.stem_weight for at, to in links.items()}
        matched = fsum(quality[at] * weights[at] for at in links)
        reference_matched = fsum(quality[at] * reference_weights[to] for at, to in links.items())
        chunks = sum(links.get(at - 1) != to - 1 for at, to in links.items())
        if chunks == 1 and len(links) == len(words) == len(reference):
            chunks = 0  # as in METEOR 1.5, so that a perfect translation scores 1
        return matched, fsum(weights), reference_matched, fsum(reference_weights), chunks, len(links)

    def _weights(self, words: list[str]) -> list[float]:
        delta = self._parameters.delta
        return [1 - delta if word in self._function_words else delta for word in words]


def align(words: list[str], reference: list[str], stem: Callable[[str], str]) -> dict[int, int]:
    """Link positions of words with equal stems one to one: the most links, and then the fewest chunks.

    Any links can be completed to the most that there can be, so only chunks of two words or more need a search.
    """
    stems, reference_stems = [*map(stem, words)], [*map(stem, reference)]
    links = _link_bigrams(words, reference, _bigram_matches(stems, reference_stems))
    for forms, reference_forms in (words, reference), (stems, reference_stems):
        taken = set(links.values())
        free: dict[str, list[int]] = {}
        for to in reversed(range(len(reference))):
            if to not in taken:
                free.setdefault(reference_forms[to], []).append(to)
        for at, form in enumerate(forms):
            if at not in links and free.get(form):
                links[at] = free[form].pop()
    return links


def _bigram_matches(stems: list[str], reference: list[str]) -> dict[int, list[int]]:
    """For each position whose bigram the reference has, where it has it."""
    places: dict[tuple[str, str], list[int]] = {}
    for to, bigram in enumerate(pairwise(reference)):
        places.setdefault(bigram, []).append(to)
    matches = {}
    for at, bigram in enumerate(pairwise(stems)):
        if found := places.get(bigram):
            middle = bisect_left(found, at)
            matches[at] = found[max(0, middle - _NEAREST) : middle + _NEAREST]
    return matches


def _link_bigrams(words: list[str], reference: list[str], matches: dict[int, list[int]]) -> dict[int, int]:
    """Keep the most matching bigrams, and then the fewest inexact links, by beam search from left to right.

    A state is the bit set of reference words that are taken and that later bigrams could want, and the link of the
    next word if it has one. Its value is (bigrams, -inexact links, links).
    """
    wanted = [0]
    for places in reversed(matches.values()):
        wanted.append(wanted[-1])
        for to in places:
            wanted[-1] |= 3 << to
    wanted.pop()
    beam: dict[_State, _Value] = {(0, None): (0, 0, ())}
    for at, places in matches.items():
        later, goes_on = wanted.pop(), at + 1 in matches
        steps: list[tuple[_State, _Value]] = []
        for (taken, linked), (bigrams, exactness, links) in beam.items():
            steps.append(((taken & later, None), (bigrams, exactness, links)))
            for to in places:
                if (not taken >> to & 3) if linked is None else (to == linked and not taken >> to & 2):
                    inexact = (words[at + 1] != reference[to + 1]) + (linked is None and words[at] != reference[to])
                    state = (taken | 3 << to) & later, to + 1 if goes_on else None
                    steps.append((state, (bigrams + 1, exactness - inexact, (at, to, links))))
        beam = {}
        for reached, value in sorted(steps, key=lambda step: step[1][:2], reverse=True):
            if len(beam) < _BEAM:
                beam.setdefault(reached, value)
    found = {}
    links = beam[0, None][2]
    while links:
        at, to, links = links
        found[at], found[at + 1] = to, to + 1
    return found


def _stemmer(name: str | None) -> Callable[[str], str]:
    if name is None:
        return str
    from nltk.stem.snowball import SnowballStemmer

    return SnowballStemmer(name).stem  # type: ignore[no-any-return]
