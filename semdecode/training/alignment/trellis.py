"""The posterior probability of each link in one sentence pair, in one direction.

The words of one sentence are emitted in turn, each by a word of the other, given sentence or by none. Given words
have the positions 1 to `length`; 0 is the start and `length + 1` the end.
"""

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import inline, routine
from semdecode.kernels.layout import layout_of
from semdecode.kernels.structs import Ptr, Struct, f64, i64

_DIAGONAL_PULL = 6.0
_SLACK = 10  # words; a short sentence is allowed local reordering too
_BEAM = 1e-4


class State(Struct):
    """The paths whose latest link goes to `position`, after some step. All values are scaled by step."""

    position: i64
    forward: f64
    linked: f64  # the part of `forward` in which this very step made the link
    backward: f64


class Trellis(Struct):
    """`cells` has a row of `length + 1` for each step.

    Before inference a row holds the probability that each position emits the word, with that of no link in column 0.
    Afterwards columns 1 and up hold posteriors.
    """

    length: i64
    steps: i64
    cells: Ptr[f64]
    jumps: Ptr[f64]  # indexed by signed distance, like `jump_counts`
    jump_counts: Ptr[f64]
    jump_scales: Ptr[f64]  # for each position, what makes its jumps within this sentence sum to 1
    reached: Ptr[f64]
    states: State
    first_states: Ptr[i64]  # the states before step j are those from first_states[j] up to first_states[j + 1]
    step_scales: Ptr[f64]


def new_trellis(longest: int, jumps: NDArray[np.float64], jump_counts: NDArray[np.float64]) -> Trellis:
    """Room for sentences of up to `longest` words. The jump of 0 lies in the middle of its arrays."""
    size, middle = longest + 2, len(jumps) // 2
    return Trellis(
        cells=np.empty(size * size),
        jumps=jumps[middle:],
        jump_counts=jump_counts[middle:],
        jump_scales=np.empty(size),
        reached=np.empty(size),
        states=np.empty((size * size, layout_of(State).size), np.uint8),
        first_states=np.empty(size, np.int64),
        step_scales=np.empty(size),
    )


@inline
def row_of(trellis: Trellis, step: int) -> Ptr[f64]:
    return trellis.cells + step * (trellis.length + 1)


@routine
def infer_independently(trellis: Trellis) -> None:
    """IBM Model 1 with a prior that favours the diagonal, in the manner of Dyer et al. (2013)."""
    length = trellis.length
    for step in range(trellis.steps):
        row, centre = row_of(trellis, step), (step + 0.5) / trellis.steps * length + 0.5
        pull = _DIAGONAL_PULL / (length + _SLACK)
        priors = total = 0.0
        for position in range(1, length + 1):
            prior = 1 / (1 + pull * abs(position - centre)) ** 2
            row[position] *= prior
            priors += prior
            total += row[position]
        scale = 1 / (total + row[0] * priors)
        for position in range(1, length + 1):
            row[position] *= scale


@routine
def infer_chain(trellis: Trellis) -> None:
    """The HMM of Vogel et al. (1996), by forward-backward within a beam. Adds the expected jumps to `jump_counts`.

    An unlinked word leaves the position as it was (Och and Ney 2003).
    """
    for position in range(trellis.length + 1):
        jumps, total = _jumps_from(trellis, position), 0.0
        for goal in range(1, trellis.length + 2):
            total += jumps[goal]
        trellis.jump_scales[position] = 1 / total
    trellis.states.position, trellis.states.forward = 0, 1.0
    trellis.first_states[0], trellis.first_states[1] = 0, 1
    for step in range(trellis.steps):
        _step_forward(trellis, step)
    _jump_to_end(trellis)
    for step in range(trellis.steps - 1, -1, -1):
        _step_backward(trellis, step)


@inline
def _jumps_from(trellis: Trellis, position: int) -> Ptr[f64]:
    """Weights indexed by the position jumped to."""
    return trellis.jumps + -position


@inline
def _jump_counts_from(trellis: Trellis, position: int) -> Ptr[f64]:
    return trellis.jump_counts + -position


@routine
def _step_forward(trellis: Trellis, step: int) -> None:
    row, reached, length = row_of(trellis, step), trellis.reached, trellis.length
    previous, stop = trellis.first_states[step], trellis.first_states[step + 1]
    for position in range(length + 1):
        reached[position] = 0.0
    for index in range(previous, stop):
        state = trellis.states[index]
        jumps, weight = _jumps_from(trellis, state.position), state.forward * trellis.jump_scales[state.position]
        for position in range(1, length + 1):
            reached[position] += weight * jumps[position]
    total = row[0]
    for position in range(1, length + 1):
        total += reached[position] * row[position]
    scale = trellis.step_scales[step] = 1 / total
    kept = stop
    for position in range(length + 1):
        forward = linked = reached[position] * row[position] * scale
        if previous < stop and trellis.states[previous].position == position:
            forward += trellis.states[previous].forward * row[0] * scale
            previous += 1
        state = trellis.states[kept]
        state.position, state.forward, state.linked = position, forward, linked
        kept += forward > _BEAM
    trellis.first_states[step + 2] = kept


@routine
def _jump_to_end(trellis: Trellis) -> None:
    first, stop, end = trellis.first_states[trellis.steps], trellis.first_states[trellis.steps + 1], trellis.length + 1
    total = 0.0
    for index in range(first, stop):
        state = trellis.states[index]
        state.backward = _jumps_from(trellis, state.position)[end] * trellis.jump_scales[state.position]
        total += state.forward * state.backward
    for index in range(first, stop):
        state = trellis.states[index]
        state.backward /= total
        _jump_counts_from(trellis, state.position)[end] += state.forward * state.backward


@routine
def _step_backward(trellis: Trellis, step: int) -> None:
    row, scale = row_of(trellis, step), trellis.step_scales[step]
    first, stop = trellis.first_states[step + 1], trellis.first_states[step + 2]
    unlinked, row[0] = row[0], 0.0  # no jump leads back to the start
    for index in range(trellis.first_states[step], first):
        state = trellis.states[index]
        jumps, counts = _jumps_from(trellis, state.position), _jump_counts_from(trellis, state.position)
        jump_scale, backward = trellis.jump_scales[state.position], 0.0
        for later in range(first, stop):
            position, onward = trellis.states[later].position, trellis.states[later].backward * scale
            by_jump = jumps[position] * jump_scale * row[position] * onward
            counts[position] += state.forward * by_jump
            backward += by_jump + (unlinked * onward if position == state.position else 0.0)
        state.backward = backward
    for position in range(trellis.length + 1):
        row[position] = 0.0
    for index in range(first, stop):
        state = trellis.states[index]
        row[state.position] = state.linked * state.backward
