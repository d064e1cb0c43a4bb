"""Choosing the settings and the gate by cross-validation. No conversation is on both sides of a split."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.progress import progress
from semdecode.speech.learners.fitting import can_teach, fit
from semdecode.speech.learners.ranker import OPEN_GATE, Floats, Ranker
from semdecode.speech.learners.settings import Settings

FOLDS = 3
CHOICES: Mapping[str, Sequence[Any]] = MappingProxyType(
    {"c": (0.03, 0.3, 3.0), "gamma": (0.1, 0.5, 2.0), "dimensions": (None, 3, 4, 5, 7, 10)}
)

Folds = NDArray[np.int64]


class Selection(NamedTuple):
    ranker: Ranker  # trained on all the lists, with its gate set
    choices: list[int]  # the hypothesis that cross-validation took from each list, after the gate
    gains: dict[Settings, float]  # for each that was tried: the mean label of its choices over the first hypotheses'


def select(
    lists: Sequence[Floats],
    labels: Sequence[Floats],
    settings: Settings,
    confidences: Sequence[float] | None = None,
    docs: Sequence[str] | None = None,
    names: Sequence[str] = (),
    choices: Mapping[str, Sequence[Any]] = CHOICES,
) -> Selection:
    """Starting from `settings`, give each field of `choices` in turn its best value, and then set the gate.

    `confidences` are those of the lists' first hypotheses; without them the gate stays open. `docs` names each list's
    conversation.
    """
    folds = make_folds(len(lists), docs)
    if not can_teach(labels, settings):
        raise UserError(
            f"no list has {max(settings.arity, 2)} hypotheses whose translations score differently, so there is "
            "nothing to learn; give more speech or longer lists"
        )
    taken: dict[Settings, list[int]] = {}
    gains: dict[Settings, float] = {}
    with progress("choosing the learner's settings", 1 + sum(map(len, choices.values())), "trials") as advance:
        for field, values in {"seed": [settings.seed], **choices}.items():
            for trial in [replace(settings, **{field: value}) for value in values]:
                if trial not in taken:
                    taken[trial] = [int(each.argmax()) for each in cross_validate(lists, labels, trial, folds)]
                    gains[trial] = float(_gains(labels, taken[trial]).mean())
                advance(1)
            settings = max(gains, key=gains.__getitem__)
    ranker, chosen = fit(lists, labels, settings, names), taken[settings]
    if confidences is not None:
        ranker = replace(ranker, threshold=best_threshold(np.array(confidences), _gains(labels, chosen)))
        chosen = [at if ranker.reranks(each) else 0 for at, each in zip(chosen, confidences, strict=True)]
    return Selection(ranker, chosen, gains)


def make_folds(count: int, docs: Sequence[str] | None = None, folds: int = FOLDS) -> Folds:
    """The fold of each list: whole conversations if there are several, and otherwise contiguous blocks."""
    from sklearn.model_selection import GroupKFold

    if count < 2:
        raise UserError("cross-validation needs at least two utterances; give more speech")
    if docs is None or len(set(docs)) < 2:
        return np.arange(count) * min(folds, count) // count
    numbers = np.zeros(count, np.int64)
    for fold, (_, held_out) in enumerate(GroupKFold(min(folds, len(set(docs)))).split(numbers, groups=docs)):
        numbers[held_out] = fold
    return numbers


def cross_validate(lists: Sequence[Floats], labels: Sequence[Floats], settings: Settings, folds: Folds) -> list[Floats]:
    """The scores of each list from a ranker that was trained on the other folds."""
    rankers = {}
    for fold in np.unique(folds):
        others = np.flatnonzero(folds != fold).tolist()
        rankers[fold] = fit([lists[at] for at in others], [labels[at] for at in others], settings)
    return [rankers[fold].scores(rows) for fold, rows in zip(folds, lists, strict=True)]


def best_threshold(confidences: Floats, gains: Floats) -> float:
    """The decile of the confidences below which reranking gains most; the highest of those that tie."""
    thresholds = [OPEN_GATE, *np.quantile(confidences, np.linspace(1, 0.1, 10)).tolist()]
    return float(max(thresholds, key=lambda threshold: gains[confidences < threshold].sum()))


def _gains(labels: Sequence[Floats], chosen: Sequence[int]) -> Floats:
    return np.array([each[at] - each[0] for each, at in zip(labels, chosen, strict=True)])
