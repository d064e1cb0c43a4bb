"""Each genre's weights: fitted to its own dev sentences, and shrunk towards those that all genres share."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.engine import Engine
from moses_wrappers.model import Feature, Weights, WordPenalty
from semdecode.decoder.engine import open_engine
from semdecode.tuning.loop import as_vector, by_feature, measure_bleu, tune
from semdecode.tuning.optimising import cross_validated, optimise
from semdecode.tuning.options import TuningOptions
from semdecode.tuning.pool import Pool, Vector
from semdecode.workers import Workers

HALF_TRUST = 1200
"""With so many sentences, a genre's weights lie half way from the shared ones to those that fit it best."""
HALF_TRUST_IN_LENGTH = 50  # one weight is soon known


class Freedom(NamedTuple):
    """Which weights may change."""

    all: NDArray[np.bool_]
    length: NDArray[np.bool_]

    @classmethod
    def of(cls, features: Sequence[Feature]) -> Self:
        flags = [(flag, flag and _is_word_penalty(feature)) for feature in features for flag in feature.tuneable]
        return cls(*np.array(flags).T)


def _is_word_penalty(feature: Feature) -> bool:
    """Of a model that only a real Moses can read, we know just the names."""
    return isinstance(feature, WordPenalty) or feature.name == "WordPenalty0"


def fit_genre(pool: Pool, shared: Vector, free: Freedom, options: TuningOptions) -> Vector:
    """From the lists of one genre's sentences."""
    fitted, sentences = optimise(pool, shared, free.all, options, brief=True), len(pool.offsets) - 1
    scale = np.abs(shared[free.all]).sum() / (np.abs(fitted[free.all]).sum() or 1)
    weights = _towards(shared, np.where(free.all, fitted * scale, shared), sentences, HALF_TRUST)
    return _towards(weights, optimise(pool, weights, free.length, options, brief=True), sentences, HALF_TRUST_IN_LENGTH)


def confirmed(
    engine: Engine, lines: Sequence[str], references: Sequence[Sequence[str]], start: Vector, fitted: Vector
) -> Vector:
    """As much of the way to `fitted` as real decoding bears out. Lists lack the bad translations that lie far away."""

    def bleu(weights: Vector) -> float:
        with closing(engine.with_weights(by_feature(engine.features, weights))) as changed:
            return measure_bleu(changed, lines, references)

    floor, trials = bleu(start), (start + share * (fitted - start) for share in (1, 1 / 2, 1 / 4))
    return next((weights for weights in trials if bleu(weights) >= floor), start)


def shrunk_weights(
    engine: Engine, lines: Sequence[str], references: Sequence[Sequence[str]], pool: Pool, options: TuningOptions
) -> Weights:
    """From the engine's weights, as far towards those that fit the lists of these lines as can be trusted."""
    start = as_vector(engine.features, engine.weights)
    fitted = fit_genre(pool, start, Freedom.of(engine.features), options)
    return by_feature(engine.features, confirmed(engine, lines, references, start, fitted))


class GenreFit(NamedTuple):
    """Fits weights to the lists of all genres."""

    pool: Pool
    genres: NDArray[np.int64]  # by sentence
    free: Freedom
    options: TuningOptions
    workers: Workers

    def weights(self, shared: Vector, sentences: NDArray[np.bool_]) -> dict[int, Vector]:
        """Of the genres that these sentences have."""
        present = np.unique(self.genres[sentences]).tolist()
        job = partial(fit_genre, shared=shared, free=self.free, options=replace(self.options, threads=1))
        pools = (self.pool.select(sentences & (self.genres == genre)) for genre in present)
        return dict(zip(present, self.workers.map(job, pools), strict=True))

    def validated_counts(self, untuned: Vector) -> NDArray[np.int32]:
        """Each sentence's BLEU counts, when neither its genre's weights nor the shared ones have seen it."""

        def pick(sentences: NDArray[np.bool_]) -> NDArray[np.int32]:
            shared = optimise(self.pool.select(sentences), untuned, self.free.all, self.options, brief=True)
            counts = self.pool.chosen_counts(shared)
            for genre, weights in self.weights(shared, sentences).items():
                counts[self.genres == genre] = self.pool.select(self.genres == genre).chosen_counts(weights)
            return counts

        return cross_validated(len(self.genres), pick)


class GenreJob(NamedTuple):
    arguments: list[str]  # Moses's
    lines: Sequence[str]
    references: Sequence[Sequence[str]]


def tune_genre(
    job: GenreJob, options: TuningOptions, moses: str | os.PathLike[str] | None, shrinks: bool
) -> tuple[Weights, NDArray[np.int32]]:
    """The whole tuning loop for one genre: its weights, and the cross-validated counts of its sentences."""
    with closing(open_engine(job.arguments, moses, options.threads, full_lists=True)) as engine:
        tuning = tune(engine, job.lines, job.references, options)
    start, free = as_vector(engine.features, engine.weights), Freedom.of(engine.features)

    def fit(sentences: NDArray[np.bool_]) -> Vector:
        pool = tuning.pool.select(sentences)
        if shrinks:
            return fit_genre(pool, start, free, options)
        return optimise(pool, start, free.all, options, brief=True)

    weights = (
        shrunk_weights(engine, job.lines, job.references, tuning.pool, options) if shrinks else tuning.best.weights
    )
    return weights, cross_validated(len(job.lines), lambda sentences: tuning.pool.chosen_counts(fit(sentences)))


def _towards(start: Vector, fitted: Vector, sentences: int, half_trust: int) -> Vector:
    return start + (fitted - start) * sentences / (sentences + half_trust)
