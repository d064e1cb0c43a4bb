"""Tuning: decode, optimise the weights on all n-best lists so far, and decode again."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.engine import Engine
from moses_wrappers.errors import UserError
from moses_wrappers.model import Feature, ModelSpec, Weights
from moses_wrappers.nbest import NBest
from semdecode.evaluation.bleu import corpus_bleu, count_matches
from semdecode.progress import progress
from semdecode.tuning.optimising import optimise
from semdecode.tuning.options import TuningOptions
from semdecode.tuning.pool import Pool, Vector

LEAST_GAIN = 0.0005  # a round that gains less BLEU than this on the pool is the last
FIRST_RADIUS = 1 / 3  # how far the first round may move the weights, as a share of their size; it doubles each round


@dataclass(frozen=True)
class Round:
    """One decoding of the tuning set. Round 0 has the weights that were given."""

    number: int
    weights: Weights
    bleu: float  # from 0 to 100, on tokens
    entries: int  # the size of the pool that the weights were fitted to

    def __str__(self) -> str:
        if self.number == 0:
            return f"given weights: BLEU {self.bleu:.2f}"
        return f"round {self.number}: BLEU {self.bleu:.2f}, fitted to {self.entries:,} translations"


@dataclass(frozen=True)
class Tuning:
    curve: Sequence[Round]
    pool: Pool = field(repr=False, compare=False)  # the lists of all rounds

    @property
    def best(self) -> Round:
        """The earliest of the rounds with the highest BLEU."""
        return max(self.curve, key=lambda round_: round_.bleu)


def tune(
    engine: Engine,
    lines: Sequence[str],
    references: Sequence[Sequence[str]],
    options: TuningOptions | None = None,
    report: Callable[[Round], object] | None = None,
) -> Tuning:
    """Search from the engine's weights, and report each round. The engine stays as it is.

    references[i] holds the references of lines[i], tokenised and escaped like the engine's output.
    """
    options, report = options or TuningOptions(), report or (lambda _: None)
    tuneable = np.array([flag for feature in engine.features for flag in feature.tuneable])
    if not lines or len(lines) != len(references) or not all(references):
        raise UserError("tuning needs at least one sentence, and at least one reference for each")
    if not tuneable.any():
        raise UserError("no weight of the model is tuneable; remove tuneable=false from a feature")
    rng = np.random.default_rng(options.seed)
    weights = as_vector(engine.features, engine.weights)
    bleu, pool = _decode(engine.with_weights({}), lines, references, options.nbest_size)
    curve = [Round(0, engine.weights, bleu, 0)]
    report(curve[-1])
    for number in range(1, options.rounds + 1):
        fitted = optimise(pool, weights, tuneable, options, rng=rng)
        last = number == options.rounds or pool.bleu(fitted) - pool.bleu(weights) < LEAST_GAIN
        share = _trusted_share(weights[tuneable], fitted[tuneable], FIRST_RADIUS * 2 ** (number - 1))
        moved = weights + share * (fitted - weights)
        weights = np.where(tuneable, [float(f"{weight:.6g}") for weight in moved], weights)
        named = by_feature(engine.features, weights)
        bleu, lists = _decode(engine.with_weights(named), lines, references, 1 if last else options.nbest_size)
        curve.append(Round(number, named, bleu, pool.size))
        report(curve[-1])
        if last:
            break
        pool = pool.merged(lists)
        if pool.size == curve[-1].entries and share == 1:
            break
    return Tuning(curve, pool)


def _trusted_share(weights: Vector, fitted: Vector, radius: float) -> float:
    """How much of the way to the fitted weights to go. Early lists lack the bad translations that lie far away."""
    allowed, distance = radius * np.abs(weights).sum(), np.abs(fitted - weights).sum()
    return float(allowed / distance) if 0 < allowed < distance else 1.0


def _decode(engine: Engine, lines: Sequence[str], references: Sequence[Sequence[str]], size: int) -> tuple[float, Pool]:
    """The BLEU of the best translations and the n-best lists. The engine is closed, to free its memory."""
    with closing(engine):
        bleu, pool = _lists(engine, lines, references, size)
        return measure_bleu(engine, lines, references) if size > 1 and engine.widens_for_lists else bleu, pool


def measure_bleu(engine: Engine, lines: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """From 0 to 100, on the tokens that the engine gives when it is asked for one translation."""
    return 100 * corpus_bleu(measure_counts(engine, lines, references))


def measure_counts(engine: Engine, lines: Sequence[str], references: Sequence[Sequence[str]]) -> NDArray[np.int32]:
    """The BLEU counts of each line's one translation."""
    return np.array([counts[0] for _, counts in counted_lists(engine, lines, references, 1)])


def counted_lists(
    engine: Engine, lines: Sequence[str], references: Sequence[Sequence[str]], size: int
) -> Iterator[tuple[NBest, NDArray[np.int32]]]:
    """Each line's distinct translations and their BLEU counts. An empty list gets the counts of an empty text."""
    with progress("decoding", len(lines), "line") as advance:
        for nbest, wanted in zip(engine.decode_many(lines, size, size > 1), references, strict=True):
            yield nbest, count_matches(nbest.texts or [""], wanted)
            advance(1)


def _lists(engine: Engine, lines: Sequence[str], references: Sequence[Sequence[str]], size: int) -> tuple[float, Pool]:
    lists, firsts = [], []
    for nbest, counts in counted_lists(engine, lines, references, size):
        firsts.append(counts[0])
        lists.append((nbest.features, counts[: len(nbest.texts)]))
    return 100 * corpus_bleu(np.array(firsts)), Pool.of(lists)


def as_vector(features: Sequence[Feature], weights: Weights) -> Vector:
    return np.array(ModelSpec(tuple(features)).flatten(weights), np.float64)


def by_feature(features: Sequence[Feature], weights: Vector) -> Weights:
    values = iter(weights.tolist())
    return {feature.name: tuple(islice(values, feature.size)) for feature in features}
