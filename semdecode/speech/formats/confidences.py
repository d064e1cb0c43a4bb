"""Word confidences from a lattice.

An arc's confidence is the posterior mass of the arcs that say the same word at its middle (Wessel et al. 2001). In a
lattice without times, a node's time is the share of the utterance's letters that is expected to precede it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import kernel
from semdecode.speech.formats.utterance import Lattice

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

_TICK = 1e-3  # the least that an arc lasts, in seconds or letters


def arc_confidences(lattice: Lattice, labels: Ints) -> Floats:
    """`labels` numbers the arcs' words."""
    if lattice.confidences is not None:
        return lattice.confidences
    starts, ends = lattice.starts, lattice.ends
    letters = np.array([len(word) + 1.0 if word else 0.0 for word in lattice.words])
    (forward, before), (backward, after) = sums = np.zeros((2, 2, lattice.nodes))
    _sum_paths(starts, ends, lattice.scores, letters, sums[0], False)
    _sum_paths(ends, starts, lattice.scores, letters, sums[1], True)
    posteriors = np.exp(np.minimum(forward[starts] + lattice.scores + backward[ends] - forward[-1], 0))
    times = before[-1] * before / (before + after + _TICK) if lattice.times is None else lattice.times.copy()
    _make_increasing(starts, ends, times)
    offsets = labels * (np.ptp(times) + 1)  # gives each word a stretch of the time axis to itself
    begins, stops = offsets + times[starts], offsets + times[ends]
    events = np.concatenate((begins, stops))
    order = events.argsort()
    mass = np.concatenate((posteriors, -posteriors))[order].cumsum()
    at_middle = mass[events[order].searchsorted((begins + stops) / 2, "right") - 1]
    return np.asarray(np.minimum(np.maximum(at_middle, posteriors), 1.0))


@kernel
def _sum_paths(tails: Ints, heads: Ints, scores: Floats, letters: Floats, sums: Floats, backwards: bool) -> None:
    """For each node, the log of the summed probability of the paths to it, and their expected letters."""
    for node in range(sums.shape[1]):
        sums[0, node] = -np.inf
    sums[0, -1 if backwards else 0] = 0.0
    for step in range(len(tails)):
        arc = len(tails) - 1 - step if backwards else step
        tail, head = tails[arc], heads[arc]
        old, new = sums[0, head], sums[0, tail] + scores[arc]
        if new > -np.inf:
            sums[0, head] = max(old, new) + math.log1p(math.exp(-abs(old - new)))
            sums[1, head] += math.exp(new - sums[0, head]) * (sums[1, tail] + letters[arc] - sums[1, head])


@kernel
def _make_increasing(starts: Ints, ends: Ints, times: Floats) -> None:
    """Then every path crosses each moment once, and no mass is counted twice."""
    for arc in range(len(starts)):
        times[ends[arc]] = max(times[ends[arc]], times[starts[arc]] + _TICK)
