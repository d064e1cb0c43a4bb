"""Fitted regressors as plain arrays, so that predicting needs neither scikit-learn nor a pickle."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from semdecode.kernels.jit import kernel

_FARTHEST = 5.0  # standard deviations; a line unlike any in training must not make a linear model sure of itself


@dataclass(frozen=True)
class Scaler:
    """Standardises the logarithms of the features, most of which are counts with long tails."""

    means: NDArray[np.float64]
    factors: NDArray[np.float64]  # 0 for a feature that never varied

    def apply(self, values: ArrayLike) -> NDArray[np.float64]:
        scaled = (np.log1p(np.asarray(values, np.float64)) - self.means) * self.factors
        return np.minimum(np.maximum(scaled, -_FARTHEST), _FARTHEST)


def fit_scaler(values: NDArray[np.float64]) -> Scaler:
    logs = np.log1p(values)
    varies = np.ptp(logs, axis=0) > 1e-9
    return Scaler(logs.mean(axis=0), np.divide(1, logs.std(axis=0), out=np.zeros(len(varies)), where=varies))


@dataclass(frozen=True)
class Regressor:
    """intercept + slopes . x + the sum over i of coefficients[i] exp(-gamma |x - support[:, i]|^2).

    An SVR has no slopes and a linear model no support vectors. Kernels do the sums, since BLAS would start threads.
    """

    intercept: float
    gamma: float
    slopes: NDArray[np.float64]
    coefficients: NDArray[np.float32]
    support: NDArray[np.float32]  # a row per feature

    def predict(self, point: NDArray[np.float64]) -> float:
        nearness = np.zeros(len(self.coefficients), np.float32)
        _add_exponents(point, self.support, self.gamma, nearness)
        return self.intercept + _weigh(point, self.slopes, np.exp(nearness, out=nearness), self.coefficients)


def linear_regressor(intercept: float, slopes: NDArray[np.float64]) -> Regressor:
    return Regressor(intercept, 0.0, slopes, np.zeros(0, np.float32), np.zeros((len(slopes), 0), np.float32))


@kernel
def _add_exponents(
    point: NDArray[np.float64], support: NDArray[np.float32], gamma: float, exponents: NDArray[np.float32]
) -> None:
    factor = np.float32(-gamma)
    for feature in range(len(point)):
        value = np.float32(point[feature])
        for vector in range(len(exponents)):
            difference = support[feature, vector] - value
            exponents[vector] += factor * difference * difference


@kernel
def _weigh(
    point: NDArray[np.float64],
    slopes: NDArray[np.float64],
    nearness: NDArray[np.float32],
    coefficients: NDArray[np.float32],
) -> float:
    total = 0.0
    for feature in range(len(point)):
        total += slopes[feature] * point[feature]
    for vector in range(len(nearness)):
        total += coefficients[vector] * nearness[vector]
    return total
