"""Each genre's language model: a mixture of the models of all clusters, or in the paper's form its own alone."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.lm.load import load_lm
from semdecode.lm.mixture import Components, fit_weights
from semdecode.lm.query import score_corpus
from semdecode.lm.scratch import Scratch
from semdecode.lm.train import train_lm, write_binary
from semdecode.storage.atomic import atomic_file
from semdecode.text.corpus import Corpus

WHOLE_ORDERS = 2  # beyond it a genre keeps only the n-grams of the clusters that it weighs above:
LEAST_WEIGHT = 0.15
PRIOR = 0.4  # for its own cluster, and as much for the whole text; all models share the rest

_FITTING_ORDER = 3


class DevText(NamedTuple):
    target: Corpus
    genres: NDArray[np.int64]  # by sentence, from its source


class Mixtures:
    """The weights of each genre, a row each, fitted to the dev sentences that have this genre."""

    def __init__(self, texts: Sequence[Sequence[Corpus]], order: int, dev: DevText, scratch: Scratch) -> None:
        self._components, self._scratch = Components(texts, order, dev.target, scratch), scratch
        probs, genres = self._components.sample.probs, dev.genres[self._components.sample.sentences]
        priors = np.full((len(texts), len(texts) + 1), (1 - 2 * PRIOR) / (len(texts) + 1))
        priors += PRIOR * np.column_stack((np.eye(len(texts)), np.ones(len(texts))))
        self.weights = np.array([fit_weights(probs[genres == genre], prior) for genre, prior in enumerate(priors)])
        self.general_perplexity = float(np.exp(-np.log(probs[:, -1], dtype=np.float64).mean()))
        self.perplexity = float(np.exp(-np.log((probs * self.weights[genres]).sum(axis=1)).mean()))

    def write(self, genre: int, file: Path) -> None:
        sources = {genre, *np.flatnonzero(self.weights[genre, :-1] > LEAST_WEIGHT).tolist()}
        model = self._components.mixed(self.weights[genre], WHOLE_ORDERS, sorted(sources))
        with atomic_file(file) as out:
            write_binary(model, self._components.vocabulary, out, self._scratch)


def split_text(target: Corpus, clusters: NDArray[np.int64]) -> list[list[Corpus]]:
    return [[target.select(clusters == cluster)] for cluster in range(clusters.max() + 1)]


def join_monolingual(texts: list[list[Corpus]], monolingual: Sequence[Corpus], folder: Path, memory: int) -> list[int]:
    """Add each sentence to the text whose model gives it the highest probability. Returns how many each text got."""
    if not monolingual:
        return [0] * len(texts)
    vocabulary = len(texts[0][0].vocabulary) + sum(len(corpus.vocabulary) for corpus in monolingual)
    scores = [np.empty((len(texts), len(corpus))) for corpus in monolingual]
    for cluster, text in enumerate(texts):
        file = folder / f"fitting-{cluster}"
        words = train_lm(text, file, _FITTING_ORDER, memory, quiet=True)[0]
        for corpus, rows in zip(monolingual, scores, strict=True):
            log10_probs, unknown = score_corpus(load_lm(file), corpus)
            log10_probs -= unknown * np.log10(max(vocabulary - words, 1))  # or the smallest text would win
            rows[cluster] = np.add.reduceat(log10_probs, corpus.offsets[:-1] + np.arange(len(corpus)))
    homes = [rows.argmax(axis=0) for rows in scores]
    for cluster, text in enumerate(texts):
        text += [corpus.select(home == cluster) for corpus, home in zip(monolingual, homes, strict=True)]
    return [sum(map(len, text[1:])) for text in texts]
