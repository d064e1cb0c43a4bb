"""Fitting a combination to the dev set."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from moses_wrappers.engine import Engine
from semdecode.evaluation.bleu import corpus_bleu, count_matches
from semdecode.genres.weights import shrunk_weights
from semdecode.tuning.loop import tune
from semdecode.tuning.options import TuningOptions

TUNING = TuningOptions(rounds=5, nbest_size=30)

_GENRE_ROUNDS = 2
_FEWEST_FOR_GENRE = 20  # dev sentences; a genre with fewer keeps the common weights


def system_weights(hypotheses: Sequence[Sequence[str]], references: Sequence[Sequence[str]]) -> list[float]:
    """1, 1/2, 1/3 and so on, by each system's rank in BLEU. Tuning corrects them through the systems' votes."""
    counts = np.stack([count_matches(*sentence) for sentence in zip(hypotheses, references, strict=True)], axis=1)
    scores = [corpus_bleu(rows) for rows in counts]
    return [1 / (1 + sum(other > score for other in scores)) for score in scores]


def tuned_for_genre(engine: Engine, dev: Sequence[tuple[str, Sequence[str]]], options: TuningOptions) -> Engine:
    """Move from the common weights towards those that suit a genre's networks, each given with its references."""
    if len(dev) < _FEWEST_FOR_GENRE:
        return engine
    networks, references = zip(*dev, strict=True)
    pool = tune(engine, networks, references, replace(options, rounds=_GENRE_ROUNDS)).pool
    return engine.with_weights(shrunk_weights(engine, networks, references, pool, options))
