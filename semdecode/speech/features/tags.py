"""Parts of speech from stanza, and the induced word classes that stand in for them."""

import os
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.text.corpus import Corpus, corpus_from_lines
from semdecode.text.syntax import Parser, load_parser

CLASSES = 40
RARE = 0  # the class of the words that are too rare to place

_CONTEXT_WORDS = 100
_MOST_WORDS = 20_000
_MOST_TOKENS = 5_000_000
_LEAST_COUNT = 3


class Taggers(NamedTuple):
    source: Parser
    target: Parser


def load_taggers(spec: str | os.PathLike[str], source_language: str, target_language: str) -> Taggers:
    """`spec` is the value of --parser."""
    return Taggers(load_parser(spec, source_language), load_parser(spec, target_language))


def tagged(corpus: Corpus, tagger: Parser, most: int | None = None) -> Corpus:
    """The universal tags of each sentence, or of at `most` so many that are evenly spread."""
    words = list(corpus.vocabulary)
    step = -(-len(corpus) // most) if most else 1
    spans = zip(corpus.offsets[:-1:step].tolist(), corpus.offsets[1::step].tolist(), strict=True)
    sentences = [tuple(words[word] for word in corpus.words[start:stop].tolist()) for start, stop in spans]
    distinct = list(dict.fromkeys(sentences))
    parses = dict(zip(distinct, tagger.parse_many(distinct), strict=True))
    return corpus_from_lines(" ".join(parses[sentence].tags) for sentence in sentences)


def classified(corpus: Corpus, classes: NDArray[np.int32]) -> Corpus:
    """The text with each word's class in its place. `classes` has one for each word of the vocabulary."""
    names = corpus_from_lines(map(str, range(CLASSES + 1))).vocabulary
    return Corpus(classes[corpus.words], corpus.offsets, names)


def induce_classes(corpus: Corpus) -> NDArray[np.int32]:
    """Cluster words by the frequent words on either side of them (Schütze 1995), with k-means in Hellinger distance."""
    from sklearn.cluster import KMeans

    step = max(1, len(corpus.words) // _MOST_TOKENS)
    words = corpus.words[: len(corpus.words) - 1 : step], corpus.words[1::step]
    counts = np.bincount(words[0], minlength=len(corpus.vocabulary))
    by_count = np.argsort(-counts, kind="stable")
    placed = by_count[: min(np.count_nonzero(counts >= _LEAST_COUNT), _MOST_WORDS)]
    ranks = by_count.argsort()
    contexts = np.zeros((len(placed) + 1, 2, _CONTEXT_WORDS + 1))  # the last of each is for all the other words
    for side, (word, neighbour) in enumerate((words, words[::-1])):
        rows, columns = np.minimum(ranks[word], len(placed)), np.minimum(ranks[neighbour], _CONTEXT_WORDS)
        np.add.at(contexts, (rows, side, columns), 1)
    points = np.sqrt(contexts[:-1] / counts[placed, None, None]).reshape(len(placed), 2 * _CONTEXT_WORDS + 2)
    classes = np.full(len(counts), RARE, np.int32)
    if clusters := min(CLASSES, len(np.unique(points, axis=0))):
        means = KMeans(clusters, n_init=1, max_iter=20, random_state=0)
        classes[placed] = 1 + means.fit_predict(points, sample_weight=np.sqrt(counts[placed]))
    return classes
