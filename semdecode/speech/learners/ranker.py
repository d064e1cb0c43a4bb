"""A trained learner: arrays, and the arithmetic that scores a list with them.

Every learner is a weighted sum of RBF kernels between a sample, a tuple of hypotheses, and some landmark tuples.
The kernel of two concatenations is the product of their parts' kernels, so no tuple is ever built.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.folder.manifest import LaterFormatError
from semdecode.speech.learners.settings import Settings
from semdecode.storage.arrays import load_array, save_array
from semdecode.storage.atomic import atomic_folder, write_lines

FORMAT = 1
OPEN_GATE = 2.0  # above every confidence
CLIP = 5.0  # standard deviations; perplexities have long tails

_RECORD = "ranker.json"

Floats = NDArray[np.floating[Any]]


class Space(NamedTuple):
    """From features to the points that the kernel compares."""

    mean: Floats
    scale: Floats
    projection: Floats  # (features, dimensions); without a discriminant projection, it drops the constant features

    def points(self, rows: Floats) -> Floats:
        return np.asarray(np.clip((rows - self.mean) / self.scale, -CLIP, CLIP) @ self.projection)


class Expansion(NamedTuple):
    landmarks: Floats  # (arity, landmarks, dimensions)
    weights: Floats
    bias: float


@dataclass(frozen=True)
class Ranker:
    settings: Settings
    space: Space
    expansion: Expansion
    names: tuple[str, ...] = ()  # of the features
    threshold: float = OPEN_GATE

    def reranks(self, confidence: float) -> bool:
        """The gate: whether to rerank a list whose first hypothesis has this mean word confidence."""
        return confidence < self.threshold

    def scores(self, rows: Floats) -> Floats:
        """For each hypothesis, the mean output over all the tuples that it leads. Take the first of the highest.

        A list that is too short for a tuple keeps its order.
        """
        landmarks, weights, bias = self.expansion
        if len(rows) < len(landmarks):
            return -np.arange(len(rows), dtype=np.float64)
        leader, *others = similarities(self.space.points(rows), landmarks, self.settings.gamma)
        tuples = math.perm(len(rows) - 1, len(others))
        scores: Floats = (leader * _sum_over_tuples(others)) @ weights / tuples + bias
        return scores.round(9)  # equal rows must tie, whatever the order of summation

    def save(self, folder: Path) -> None:
        """Write a new folder."""
        record = {"format": FORMAT, "settings": asdict(self.settings), "names": self.names}
        record |= {"bias": self.expansion.bias, "threshold": self.threshold}
        arrays = self.space._asdict() | {"landmarks": self.expansion.landmarks, "weights": self.expansion.weights}
        with atomic_folder(folder) as partial:
            for name, array in arrays.items():
                save_array(partial, name, array)
            write_lines(partial / _RECORD, [json.dumps(record, indent=1)])


def load_ranker(folder: Path, names: Sequence[str] | None = None) -> Ranker:
    """With `names`, a ranker of other features is refused."""
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        if record["format"] != FORMAT:
            raise LaterFormatError(f"format {record['format']}", folder)
        space = Space(*(load_array(folder, name) for name in Space._fields))
        expansion = Expansion(load_array(folder, "landmarks"), load_array(folder, "weights"), float(record["bias"]))
        settings = Settings(**record["settings"])
        ranker = Ranker(settings, space, expansion, tuple(record["names"]), float(record["threshold"]))
        ranker.scores(np.tile(space.mean, (settings.arity, 1)))  # fails unless the arrays fit together
    except (OSError, ValueError, KeyError, TypeError):
        raise UserError("the reranker is missing or damaged; train it again", folder) from None
    if names is not None and tuple(names) != ranker.names:
        raise UserError("the reranker was trained on other features; train it again", folder)
    return ranker


def kernel_width(gamma: float, landmarks: Floats) -> float:
    """scikit-learn's gamma."""
    arity, _, dimensions = landmarks.shape
    return float(gamma / max(arity * dimensions, 1))


def similarities(points: Floats, landmarks: Floats, gamma: float) -> Floats:
    """The kernel of each point and each part of each landmark: (arity, points, landmarks)."""
    values: Floats = points @ landmarks.transpose(0, 2, 1)
    values -= np.einsum("pd,pd->p", points, points)[:, None] / 2
    values -= np.einsum("ald,ald->al", landmarks, landmarks)[:, None, :] / 2
    values *= 2 * kernel_width(gamma, landmarks)
    np.exp(values, out=values)
    return values


def _sum_over_tuples(factors: list[Floats]) -> Floats | float:
    """In row k, the sum of factors[0][a] * factors[1][b] * ... over all distinct rows a, b, ... other than k.

    The first index runs freely, and then the terms in which it meets another are taken off.
    """
    if not factors:
        return 1.0
    first, *rest = factors
    total: Floats = (first.sum(axis=0) - first) * _sum_over_tuples(rest)
    for at, factor in enumerate(rest):
        total -= _sum_over_tuples([*rest[:at], first * factor, *rest[at + 1 :]])
    return total
