"""Sampling the discount and the strength of each depth of a franchise, given its seating."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from semdecode.lm.context.restaurants import CUSTOMERS, DEPTH, RESTAURANT, TABLES, Franchise, shared_tables

_DISCOUNTS, _STRENGTHS = (0.01, 0.99), (0.01, 1000.0)
_STEPS = 3


class _Tally(NamedTuple):
    values: NDArray[np.intp]
    counts: NDArray[np.float64]

    @classmethod
    def of(cls, values: NDArray[np.int32], weights: NDArray[np.int32] | None = None) -> "_Tally":
        counts = np.bincount(values, weights).astype(np.float64)
        found = np.flatnonzero(counts[2:]) + 2
        return cls(found, counts[found])

    def log_rising(self, start: float, step: float) -> float:
        """The sum over the values n of log((start + step)(start + 2 step) ... (start + (n - 1) step))."""
        logs = (self.values - 1) * math.log(step) + gammaln(start / step + self.values) - gammaln(start / step + 1)
        return float((self.counts * logs).sum())


def resample_priors(franchise: Franchise, rng: np.random.Generator) -> None:
    """Discounts have a uniform prior, and strengths Gamma(1, 1)."""
    sizes, counts, dishes = shared_tables(franchise).T
    restaurants = franchise.restaurants
    table_depths = restaurants[franchise.dishes[dishes, RESTAURANT], DEPTH]
    bounds = np.searchsorted(restaurants[:, DEPTH], np.arange(len(franchise.priors) + 1))
    for depth, prior in enumerate(franchise.priors):
        rows, here = restaurants[bounds[depth] : bounds[depth + 1]], table_depths == depth
        tallies = _Tally.of(rows[:, TABLES]), _Tally.of(rows[:, CUSTOMERS]), _Tally.of(sizes[here], counts[here])
        prior[:] = _resample(prior[0], prior[1], *tallies, rng)


def _resample(
    discount: float, strength: float, tables: _Tally, customers: _Tally, sizes: _Tally, rng: np.random.Generator
) -> tuple[float, float]:
    def log_posterior(d: float, s: float) -> float:
        return tables.log_rising(s, d) - customers.log_rising(s, 1) + sizes.log_rising(-d, 1) - s

    def step(d: float, s: float) -> tuple[float, float]:
        new_d = _slice_sample(lambda value: log_posterior(value, s), d, *_DISCOUNTS, rng)
        return new_d, _slice_sample(lambda value: log_posterior(new_d, value), s, *_STRENGTHS, rng)

    for _ in range(_STEPS):
        discount, strength = step(discount, strength)
    return discount, strength


def _slice_sample(
    log_density: Callable[[float], float], current: float, low: float, high: float, rng: np.random.Generator
) -> float:
    """One step of Neal (2003), shrinking from the whole range."""
    level = log_density(current) - rng.exponential()
    while log_density(drawn := rng.uniform(low, high)) < level:
        low, high = (drawn, high) if drawn < current else (low, drawn)
    return drawn
