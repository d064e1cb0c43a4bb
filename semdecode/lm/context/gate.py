"""The mixture weights of the experts, as a function of the history (Neubig and Dyer, 2016).

A network with one hidden layer reads how well each expert knows the history, and the classes of the last two words. It
scales each expert's prior weight. It never sees the predicted word, so the mixture is normalised.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import kernel
from semdecode.lm.context.experts import Opinions

Matrix = NDArray[np.float32]

_LARGEST_LOGIT = 30.0  # keeps every weight and weighted probability within float32


class Gate(NamedTuple):
    inputs: Matrix  # [cue, unit]
    embeddings: Matrix  # [lag - 1, class, unit]
    outputs: Matrix  # [unit, expert]
    biases: Matrix  # [expert]


def weigh(gate: Gate, classes: NDArray[np.int32], opinions: Opinions) -> tuple[Matrix, Matrix]:
    """The experts' weights, not yet normalised, and the hidden layer. `classes` gives each word's embedding."""
    latest, earlier = classes[opinions.recent].T
    hidden = gate.embeddings[0, latest] + gate.embeddings[1, earlier]
    add_product(opinions.cues.reshape(len(hidden), len(gate.inputs)), gate.inputs, hidden)
    np.maximum(hidden, 0, out=hidden)
    logits = np.tile(gate.biases, (len(hidden), 1))
    add_product(hidden, gate.outputs, logits)
    return opinions.priors * np.exp(logits.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT)), hidden


@kernel
def add_product(left: Matrix, right: Matrix, total: Matrix) -> None:
    """total += left @ right. Unlike BLAS it starts no threads, and a row's result does not depend on other rows."""
    for row in range(len(left)):
        for inner in range(len(right)):
            weight = left[row, inner]
            if weight:
                for column in range(right.shape[1]):
                    total[row, column] += weight * right[inner, column]
