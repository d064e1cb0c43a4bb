"""Tuning the weights with which n-best lists are rescored. The lists stay the same, so they are decoded once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.model import Weights
from semdecode.decoder.rescoring import LIST_SIZE, RescoredEngine
from semdecode.evaluation.bleu import corpus_bleu
from semdecode.tuning.loop import by_feature, counted_lists
from semdecode.tuning.optimising import cross_validated, optimise
from semdecode.tuning.options import TuningOptions
from semdecode.tuning.pool import Pool, Vector


class Rescoring(NamedTuple):
    weights: Weights
    gain: float  # in BLEU from 0 to 100, over the first entries of the same lists
    counts: NDArray[np.int32]  # of each sentence's choice; like the gain, cross-validated


def tune_rescoring(
    engine: RescoredEngine, lines: Sequence[str], references: Sequence[Sequence[str]], options: TuningOptions
) -> Rescoring:
    """The engine's added weights must be 0. The search's own score keeps the weight 1."""
    added, lists = sum(feature.size for feature in engine.added), []
    for nbest, counts in counted_lists(engine, lines, references, LIST_SIZE):
        values = np.column_stack((nbest.scores, nbest.features[:, -added:]))
        lists.append((values - values[:1], counts[: len(values)]))
    pool, start = Pool.of(lists), np.append(1.0, np.zeros(added))

    def fit(sentences: NDArray[np.bool_]) -> Vector:
        return optimise(pool.select(sentences), start, start == 0, options, brief=not sentences.all())

    counts = cross_validated(len(lines), lambda sentences: pool.chosen_counts(fit(sentences)))
    gain = 100 * (corpus_bleu(counts) - pool.bleu(start))
    return Rescoring(by_feature(engine.added, fit(np.ones(len(lines), np.bool_))[1:]), gain, counts)
