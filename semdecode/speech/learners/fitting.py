"""The three learners: their samples, targets and losses."""

from collections.abc import Sequence

import numpy as np

from semdecode.speech.learners.designs import Pairs, Tuples, sampled_tuples
from semdecode.speech.learners.primal import Goal, minimise
from semdecode.speech.learners.ranker import Expansion, Floats, Ranker, kernel_width
from semdecode.speech.learners.settings import Settings
from semdecode.speech.learners.space import fit_space

MOST_EXACT_ROWS = 2500  # up to here, scikit-learn's exact SVR is as quick as the primal one


def fit(lists: Sequence[Floats], labels: Sequence[Floats], settings: Settings, names: Sequence[str] = ()) -> Ranker:
    """Train with an open gate. If the labels teach nothing, the result keeps every list in its order."""
    if not lists or any(not 0 < len(rows) == len(each) for rows, each in zip(lists, labels, strict=True)):
        raise ValueError("expected at least one list, none empty, and a label for each row")
    space = fit_space(lists, labels, settings.dimensions)
    sizes = list(map(len, labels))
    usable = sorted((at for at, size in enumerate(sizes) if size >= settings.arity), key=sizes.__getitem__)
    labels = [np.asarray(labels[at], np.float64) for at in usable]
    if space.projection.size and can_teach(labels, settings):
        points = space.points(np.vstack([lists[at] for at in usable]))
        expansion = {1: _single, 2: _pairs}.get(settings.arity, _mplets)(points, labels, settings)
    else:
        expansion = Expansion(np.zeros((settings.arity, 1, space.projection.shape[1])), np.zeros(1), 0.0)
    return Ranker(settings, space, expansion, tuple(names))


def can_teach(labels: Sequence[Floats], settings: Settings) -> bool:
    if settings.arity == 1:
        return bool(np.ptp(np.concatenate(labels)))
    return any(len(each) >= settings.arity and np.ptp(each) for each in labels)


def _single(points: Floats, labels: Sequence[Floats], settings: Settings) -> Expansion:
    """From a hypothesis to its label."""
    values = np.concatenate(labels)
    targets = (values - values.mean()) / values.std()
    if len(points) <= MOST_EXACT_ROWS:
        from sklearn.svm import SVR

        width = kernel_width(settings.gamma, points[None])
        svr = SVR(C=settings.c, gamma=width, epsilon=settings.epsilon).fit(points, targets)
        found = Expansion(svr.support_vectors_[None], svr.dual_coef_[0], svr.intercept_[0])
    else:
        goal = Goal(targets - settings.epsilon, targets + settings.epsilon, np.full(len(points), settings.c))
        found = minimise(Tuples(points, np.arange(len(points))[:, None], settings), goal)
    return Expansion(found.landmarks, found.weights * values.std(), float(found.bias * values.std() + values.mean()))


def _pairs(points: Floats, labels: Sequence[Floats], settings: Settings) -> Expansion:
    """From two hypotheses to the difference of their labels, or as a classifier to its sign."""
    differences = np.concatenate([np.subtract.outer(each, each).ravel() for each in labels])
    design, cost = Pairs(points, labels, settings), settings.c * len(points)
    if settings.learner == "mplet":
        return minimise(design, _classes(np.sign(differences), cost))
    pairs = len(differences) - len(points)  # a hypothesis paired with itself has no error
    spread = np.sqrt(differences @ differences / pairs)
    targets = differences / spread
    goal = Goal(targets - settings.epsilon, targets + settings.epsilon, np.full(len(targets), cost / pairs))
    found = minimise(design, goal)
    return found._replace(weights=found.weights * spread)


def _mplets(points: Floats, labels: Sequence[Floats], settings: Settings) -> Expansion:
    """From M hypotheses to whether the first is the best of them."""
    tuples = sampled_tuples([len(each) for each in labels], settings.m, settings.seed)
    values = np.concatenate(labels)[tuples]
    signs = np.sign(values[:, 0] - values[:, 1:].max(axis=1))
    decided = signs != 0
    return minimise(Tuples(points, tuples[decided], settings), _classes(signs[decided], settings.c * len(points)))


def _classes(signs: Floats, cost: float) -> Goal:
    """The two classes share the cost equally, and ties have none."""
    costs = np.zeros(len(signs))
    for members in (signs > 0, signs < 0):
        costs[members] = cost / 2 / max(members.sum(), 1)
    return Goal(np.where(signs > 0, 1.0, -np.inf), np.where(signs < 0, -1.0, np.inf), costs)
