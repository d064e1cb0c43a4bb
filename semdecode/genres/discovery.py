"""Finding the genres of a training text, and choosing how many there should be."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.genres.bags import Bags
from semdecode.genres.lda import fit_lda
from semdecode.genres.sharpening import merges, mixture_of, renumbered, sharpen
from semdecode.genres.topics import Topics
from semdecode.text.corpus import Corpus

COUNTS = (2, 3, 4, 6, 8, 12, 16, 24)
PAPER_COUNTS = (2, 4, 8)
WORDS_PER_GENRE = 2000  # at least, on average, unless the user gives the number
ENOUGH = 0.97  # of the best gain in likelihood; the fewest genres that reach it are taken


class Clustering(NamedTuple):
    topics: Topics
    clusters: NDArray[np.int64]  # by sentence; every genre has one


def most_genres(source: Corpus) -> int:
    return min(COUNTS[-1], len(source.words) // WORDS_PER_GENRE)


def clusterings(source: Corpus, docs: NDArray[np.int64], count: int | None, as_paper: bool) -> Iterator[Clustering]:
    """Into `count` genres, or into each number that is worth trying. `docs` numbers each sentence's document."""
    documents, most = Bags.of(source).pooled(docs), most_genres(source)
    if count and count > docs.max() + 1:
        raise UserError(f"--genres {count}: the text has only {docs.max() + 1:,} documents; ask for fewer genres")
    if as_paper:
        for number in [count] if count else [number for number in PAPER_COUNTS if number <= max(most, 2)]:
            topics, clusters = fit_lda(documents, number)
            yield Clustering(_only(topics, np.unique(clusters)), renumbered(clusters)[docs])
        return
    finest = sharpen(documents, renumbered(fit_lda(documents, max(count or 0, most))[1]))
    for step, clusters in enumerate(merges(documents, _at_least(count or 0, finest))):
        if clusters.max() + 1 == count or (not count and (step == 0 or clusters.max() + 1 in COUNTS)):
            yield Clustering(mixture_of(documents, clusters), clusters[docs])


def fewest_that_suffice(gains: dict[int, float]) -> int:
    """`gains` are in log likelihood, by the number of genres."""
    best = max(gains.values())
    return min(count for count, gain in gains.items() if gain >= min(best, ENOUGH * best))


def _only(topics: Topics, kept: NDArray[np.int64]) -> Topics:
    word_probs = np.ascontiguousarray(topics.word_probs[:, kept])
    return replace(topics, word_probs=word_probs, prior=np.full(len(kept), 1 / len(kept)))


def _at_least(count: int, clusters: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where the text shows fewer genres than were asked for, halve the largest."""
    while clusters.max() + 1 < count:
        members = np.flatnonzero(clusters == np.bincount(clusters).argmax())
        clusters[members[len(members) // 2 :]] = clusters.max() + 1
    return clusters
