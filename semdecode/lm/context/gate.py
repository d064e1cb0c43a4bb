"""The mixture weights of the experts, as a function of the history (Neubig and Dyer, 2016).

A network with one hidden layer reads how well each expert knows the history, and the classes of the last two words. It
scales each expert's prior weight. It never sees the predicted word, so the mixture is normalised.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import kernel
from semdecode.lm.context.opinions import Opinions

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
    embedded = gate.embeddings[0, latest] + gate.embeddings[1, earlier]
    hidden = np.maximum(product(opinions.cues.reshape(len(embedded), len(gate.inputs)), gate.inputs, embedded), 0)
    logits = product(hidden, gate.outputs, gate.biases)
    return opinions.priors * np.exp(logits.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT)), hidden


def product(left: NDArray[np.generic], right: Matrix, start: Matrix | float = 0.0) -> Matrix:
    """start + left @ right. Unlike BLAS it starts no threads, and a row's result does not depend on other rows.

    It is worked out transposed, so that the inner loop runs over the many rows and not over the few columns.
    """
    total = np.full((len(left), right.shape[1]), start, np.float32, order="F")
    _add_product(np.ascontiguousarray(right.T), np.ascontiguousarray(left.T, np.float32), total.T)
    return total


@kernel
def _add_product(left: Matrix, right: Matrix, total: Matrix) -> None:
    for row in range(len(left)):
        for inner in range(len(right)):
            weight = left[row, inner]
            if weight:
                for column in range(right.shape[1]):
                    total[row, column] += weight * right[inner, column]
