"""Reranking a network's n-best list with the context LM."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.nbest import NBest
from semdecode.evaluation.bleu import count_matches
from semdecode.lm.context.model import ContextLm
from semdecode.text.pipeline import split_tokens
from semdecode.tuning.mert import mert
from semdecode.tuning.pool import Pool

LIST_SIZE = 20


class Reranker:
    """Weighs the search's score, the number of words and the context LM's scores, as tuned on a dev set's lists."""

    def __init__(self, lm: ContextLm, lists: Iterable[NBest], references: Sequence[Sequence[str]], seed: int) -> None:
        self._lm = lm
        pairs = zip(lists, references, strict=True)
        pool = Pool.of((self._features(nbest), count_matches(nbest.texts, wanted)) for nbest, wanted in pairs)
        unchanged = np.eye(len(pool.features))[0]
        self._weights = mert(pool, unchanged, np.ones(len(unchanged), np.bool_), np.random.default_rng(seed))

    def best(self, nbest: NBest) -> str:
        return nbest.texts[int(np.argmax(self._features(nbest) @ self._weights))]

    def _features(self, nbest: NBest) -> NDArray[np.float64]:
        lengths = [len(split_tokens(text)) for text in nbest.texts]
        return np.column_stack([nbest.scores, lengths, self._lm.score_list(nbest.texts)])
