"""The two hidden layers, and the forward recursion over them.

An upper state generates a lower state, which generates the word. Lower states come in blocks of equal width, and a
word is emitted by the states of one block only (Chiu and Rush, 2020), so a step costs the same however many blocks
there are. A lower state is named by its place in the block.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import inline


class Hmm(NamedTuple):
    """A sentence starts from state 0 of an extra matrix in `upper`, and of an extra block in `lower`: the last ones."""

    blocks: NDArray[np.int32]  # by word
    upper: NDArray[np.float32]  # [is first, previous upper state, upper state]
    lower: NDArray[np.float32]  # [previous block, block, upper state, previous lower state, lower state]
    emissions: NDArray[np.float32]  # [word, upper state or just 0, lower state]


def first_belief(hmm: Hmm) -> NDArray[np.float32]:
    """A belief is the distribution of [next upper state, latest lower state] given the words so far."""
    belief = np.zeros(hmm.lower.shape[2:4], np.float32)
    belief[:, 0] = hmm.upper[-1, 0]
    return belief


@inline
def advance(
    upper: NDArray[np.float32],
    lower: NDArray[np.float32],
    emissions: NDArray[np.float32],
    belief: NDArray[np.float32],
    joint: NDArray[np.float32],
    updated: NDArray[np.float32],
) -> float:
    """The probability of a word, given the matrices for it. Its belief goes to `updated`; `joint` is scratch."""
    states, width = belief.shape
    total = 0.0
    for state in range(states):
        for to in range(width):
            joint[state, to] = 0
        for source in range(width):
            weight = belief[state, source]
            for to in range(width):
                joint[state, to] += weight * lower[state, source, to]
        emitter = min(state, len(emissions) - 1)
        for to in range(width):
            joint[state, to] *= emissions[emitter, to]
            total += joint[state, to]
    scale = np.float32(1 / total)
    for following in range(states):
        for to in range(width):
            share = np.float32(0)
            for state in range(states):
                share += scale * upper[state, following] * joint[state, to]
            updated[following, to] = share
    return total
