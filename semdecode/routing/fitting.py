"""Fitting regressors with scikit-learn, and predicting each sentence with a regressor that has not seen it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.parallel import ordered_map
from semdecode.routing.regressor import Regressor, linear_regressor

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

FOLDS = 5

_RUN = 20  # neighbours stay in one fold, since they tend to share a document
_MOST_FITTED = 4000  # sentences per SVR; its time grows with their square, and that of a prediction in step
_MOST_SEARCHED = 1500
# For labels of variance 1; gamma is divided by the number of features.
_SVR_GRID = {"C": (0.1, 0.5, 2.5), "gamma": (0.1, 0.4, 1.6), "epsilon": (0.2, 0.5, 0.8)}
_RIDGE_PENALTIES = np.logspace(0, 6, 13)


class Fit(NamedTuple):
    regressor: Regressor  # of all the sentences
    held_out: Floats  # each sentence's prediction from the other folds
    settings: dict[str, float]


@dataclass(frozen=True)
class Sample:
    points: Floats  # a row of scaled features per sentence
    folds: Rows
    order: Rows  # shuffled, so that any beginning is a fair sample
    threads: int

    def fit_svr(self, labels: Floats) -> Fit:
        """Epsilon-SVR with an RBF kernel, at the settings with the least squared error in cross-validation."""
        searched = self.order[:_MOST_SEARCHED]

        def trainer(settings: dict[str, float]) -> Callable[[Rows], Regressor]:
            return lambda rows: _svr(self.points[rows[:_MOST_FITTED]], labels[rows[:_MOST_FITTED]], **settings)

        def error(settings: dict[str, float]) -> float:
            return float(np.square(self._held_out(trainer(settings), searched) - labels)[searched].sum())

        grid = [dict(zip(_SVR_GRID, values, strict=True)) for values in product(*_SVR_GRID.values())]
        best = min(grid, key=error)
        return Fit(trainer(best)(self.order), self._held_out(trainer(best), self.order), best)

    def fit_ridge(self, labels: Floats) -> Fit:
        """Ridge regression, with the penalty that predicts best when one sentence is left out."""
        from sklearn.linear_model import RidgeCV

        def train(rows: Rows) -> Regressor:
            model = RidgeCV(_RIDGE_PENALTIES).fit(self.points[rows], labels[rows])
            return linear_regressor(float(model.intercept_), model.coef_)

        return Fit(train(self.order), self._held_out(train, self.order), {})

    def _held_out(self, train: Callable[[Rows], Regressor], rows: Rows) -> Floats:
        predictions = np.zeros(len(self.points))
        trained = ordered_map(train, (rows[self.folds[rows] != fold] for fold in range(FOLDS)), self.threads)
        for fold, regressor in enumerate(trained):
            tested = rows[self.folds[rows] == fold]
            predictions[tested] = [regressor.predict(point) for point in self.points[tested]]
        return predictions


def make_sample(points: Floats, seed: int, threads: int) -> Sample:
    """Deal runs of sentences to the folds. There must be a sentence for each fold."""
    random = np.random.default_rng(seed)
    runs = np.arange(len(points)) // min(_RUN, max(1, len(points) // (4 * FOLDS)))
    return Sample(points, random.permutation(runs[-1] + 1)[runs] % FOLDS, random.permutation(len(points)), threads)


def _svr(points: Floats, labels: Floats, C: float, gamma: float, epsilon: float) -> Regressor:
    from sklearn.svm import SVR

    mean, spread, width = labels.mean(), labels.std() or 1.0, points.shape[1]
    model = SVR(C=C, gamma=gamma / width, epsilon=epsilon).fit(points, (labels - mean) / spread)
    coefficients = (spread * model.dual_coef_[0]).astype(np.float32)
    support = np.ascontiguousarray(model.support_vectors_.T, np.float32)
    return Regressor(float(mean + spread * model.intercept_[0]), gamma / width, np.zeros(width), coefficients, support)
