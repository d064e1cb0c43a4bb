"""Word classes: the states of a bigram HMM in which all tokens of a word move together (Blunsom and Cohn, 2011).

Each word in turn takes its most probable class, which is the exchange algorithm (Kneser and Ney, 1993) with the
transitions integrated out. A word's spelling counts as evidence too (Clark, 2003), and decides for rare words.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from semdecode.kernels.jit import inline, kernel
from semdecode.lm.context.text import BOUNDARY

_TRANSITION_PRIOR = 0.2
_SPELLING_PRIOR = 0.5
_SPELLING_WEIGHT = 2.5
_DAMPING = 0.9  # counts are raised to this power, so that a few set phrases do not decide a word's class
_BOUNDARY_CLASS = 0


class Evidence(NamedTuple):
    """Word w precedes the words neighbours[offsets[2w]:offsets[2w + 1]], and follows those up to offsets[2w + 2]."""

    offsets: NDArray[np.int64]
    neighbours: NDArray[np.int32]
    weights: NDArray[np.int32]
    shapes: NDArray[np.int32]  # by word
    frequencies: NDArray[np.int64]


def word_shapes(spellings: Sequence[str]) -> NDArray[np.int32]:
    """Numbers that words share if they look alike."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(_shape(word), len(numbers)) for word in spellings], np.int32)


def _shape(word: str) -> str:
    if word.isalpha():
        return word[-2:] if word.islower() else "AA" if word.isupper() else "Aa" if word.istitle() else "aA"
    return "0" if word[0].isdigit() else "a-" + word[-1] if word[0].isalpha() else "-"


def gather_evidence(words: NDArray[np.int32], shapes: NDArray[np.int32]) -> Evidence:
    size = len(shapes)
    pairs, counts = np.unique(words[:-1].astype(np.int64) * size + words[1:], return_counts=True)
    left, right = np.divmod(pairs, size)
    differ = left != right  # a word beside itself would move both ends of a transition
    left, right, weights = left[differ], right[differ], np.rint(counts[differ] ** _DAMPING).astype(np.int32)
    lists = np.concatenate([2 * left, 2 * right + 1])
    order = np.argsort(lists, kind="stable")
    offsets = np.append(0, np.bincount(lists, minlength=2 * size).cumsum())
    neighbours = np.concatenate([right, left]).astype(np.int32)
    return Evidence(offsets, neighbours[order], np.tile(weights, 2)[order], shapes, np.bincount(words, minlength=size))


def first_classes(evidence: Evidence, count: int, rng: np.random.Generator) -> NDArray[np.int32]:
    """The most frequent words each start a class, and the others join at random. Small vocabularies get fewer."""
    count = max(2, min(count, len(evidence.shapes) // 4))
    ranked = np.argsort(-evidence.frequencies, kind="stable")
    classes = rng.integers(1, count, len(ranked), np.int32)
    classes[ranked[ranked != BOUNDARY][: count - 1]] = np.arange(1, count)
    classes[BOUNDARY] = _BOUNDARY_CLASS
    return classes


def improve_classes(evidence: Evidence, classes: NDArray[np.int32], passes: int) -> NDArray[np.int32]:
    """No class ends up empty. Words that the text lacks, <unk> among them, join the class with most rare words."""
    classes, count = classes.copy(), int(classes.max()) + 1
    ranked = np.argsort(-evidence.frequencies, kind="stable")
    seen = ranked[(evidence.frequencies[ranked] > 0) & (ranked != BOUNDARY)]
    lists = np.repeat(np.arange(2 * len(classes)), np.diff(evidence.offsets))
    transitions = np.zeros((2, count, count), np.int32)  # to and from a neighbour's class, by a word's own class
    np.add.at(transitions, (lists % 2, classes[evidence.neighbours], classes[lists // 2]), evidence.weights)
    looks = np.zeros((evidence.shapes.max() + 1, count), np.int32)
    np.add.at(looks, (evidence.shapes[seen], classes[seen]), 1)
    totals, members = transitions.sum(axis=1) + int(_TRANSITION_PRIOR * count), looks.sum(axis=0)
    log_gammas = gammaln(np.arange(totals[0].sum() + 1) + _TRANSITION_PRIOR)
    log_looks = _SPELLING_WEIGHT * np.log(np.arange(len(classes)) + _SPELLING_PRIOR)
    scores, near = np.empty(count), np.zeros((2, count), np.int32)
    for _ in range(passes):
        _exchange(evidence, seen, classes, transitions, totals, looks, members, log_gammas, log_looks, near, scores)
    rare_class = np.bincount(classes[seen[len(seen) // 2 :]], minlength=2)[1:].argmax() + 1
    classes[(evidence.frequencies == 0) & (members[classes] > 0)] = rare_class
    return classes


@kernel
def _exchange(
    evidence: Evidence,
    words: NDArray[np.int64],
    classes: NDArray[np.int32],
    transitions: NDArray[np.int32],
    totals: NDArray[np.int64],
    looks: NDArray[np.int32],
    members: NDArray[np.int64],
    log_gammas: NDArray[np.float64],
    log_looks: NDArray[np.float64],
    near: NDArray[np.int32],
    scores: NDArray[np.float64],
) -> None:
    count = len(scores)
    for word in words:
        if members[classes[word]] == 1:
            continue
        shape = evidence.shapes[word]
        for side in range(2):
            for other in range(count):
                near[side, other] = 0
            for at in range(evidence.offsets[2 * word + side], evidence.offsets[2 * word + side + 1]):
                near[side, classes[evidence.neighbours[at]]] += evidence.weights[at]
        _move(transitions, totals, near, classes[word], -1)
        looks[shape, classes[word]] -= 1
        members[classes[word]] -= 1
        for own in range(count):
            scores[own] = log_looks[looks[shape, own]]
        for side in range(2):
            total = 0
            for other in range(count):
                if near[side, other]:
                    total += near[side, other]
                    _add_gains(scores, transitions[side, other], near[side, other], log_gammas, 1.0)
            _add_gains(scores, totals[side], total, log_gammas, -1.0)
        best = _BOUNDARY_CLASS + 1
        for own in range(best, count):
            if scores[own] > scores[best]:
                best = own
        classes[word] = best
        _move(transitions, totals, near, best, 1)
        looks[shape, best] += 1
        members[best] += 1


@inline
def _add_gains(
    scores: NDArray[np.float64],
    counts: NDArray[np.integer],
    added: int,
    log_gammas: NDArray[np.float64],
    sign: float,
) -> None:
    for own in range(len(scores)):
        before = counts[own]
        scores[own] += sign * (log_gammas[np.uint32(before + added)] - log_gammas[np.uint32(before)])


@inline
def _move(
    transitions: NDArray[np.int32], totals: NDArray[np.int64], near: NDArray[np.int32], own: int, sign: int
) -> None:
    for side in range(2):
        for other in range(near.shape[1]):
            if near[side, other]:
                change = sign * near[side, other]
                transitions[side, other, own] += change
                transitions[1 - side, own, other] += change
                totals[side, own] += change
