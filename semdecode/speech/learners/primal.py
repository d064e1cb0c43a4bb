"""Support vector machines trained in the primal (Chapelle 2007), on a Nystroem map (Williams and Seeger 2001)."""

from typing import NamedTuple

import numpy as np

from semdecode.speech.learners.designs import Pairs, Tuples
from semdecode.speech.learners.ranker import Expansion, Floats

_JITTER = 1e-3  # of the mean diagonal; single precision cannot carry the directions below it
_MOST_STEPS = 200
_TOLERANCE = 1e-6


class Goal(NamedTuple):
    """Each sample pays its cost times the squared distance from its output to an interval.

    An interval around a target gives the squared epsilon-insensitive loss, and a half-line the squared hinge.
    """

    lowest: Floats
    highest: Floats
    costs: Floats


def minimise(design: Pairs | Tuples, goal: Goal) -> Expansion:
    """Minimise |w|^2 / 2 plus the loss by L-BFGS, where w weighs the whitened kernel values."""
    from scipy.linalg import cholesky, solve_triangular
    from scipy.optimize import minimize

    identity = np.eye(len(design.gram))
    jitter = max(_JITTER * design.gram.diagonal().mean(), 1e-6)
    whitening = solve_triangular(cholesky(design.gram + jitter * identity), identity)

    def objective(w: Floats) -> tuple[float, Floats]:
        outputs = design.outputs((whitening @ w).astype(np.float32))
        errors = outputs - np.clip(outputs, goal.lowest, goal.highest)
        slopes = goal.costs * errors
        return float(w @ w / 2 + slopes @ errors), w + 2 * design.gradient(slopes.astype(np.float32)) @ whitening

    options = {"maxiter": _MOST_STEPS, "ftol": _TOLERANCE, "maxcor": 30}
    best = minimize(objective, np.zeros(len(identity)), method="L-BFGS-B", jac=True, options=options)
    return design.expansion(whitening @ best.x)
