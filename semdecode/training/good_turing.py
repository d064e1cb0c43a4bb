"""Good's (1953) discounts for rare pairs, as Moses applies them. A fractional count is classed by rounding up."""

import numpy as np
from numpy.typing import NDArray

_LARGEST_DISCOUNTED = 8
CLASSES = _LARGEST_DISCOUNTED + 3


def count_of_counts(counts: NDArray[np.float64]) -> NDArray[np.int64]:
    """How many counts each class has."""
    return np.bincount(_classes(counts), minlength=CLASSES)


def discounted(counts: NDArray[np.float64], class_sizes: NDArray[np.int64]) -> NDArray[np.float64]:
    """Each class has a factor, which Moses keeps from 0.01 to 1 and from falling."""
    factors = np.ones(CLASSES)
    factors[0] = 0.01
    for k in range(1, _LARGEST_DISCOUNTED + 1):
        factor = (k + 1) / k * (class_sizes[k + 1] + 0.1) / (class_sizes[k] + 0.1)
        factors[k] = max(min(factor, 1), factors[k - 1])
    return counts * factors[_classes(counts)]


def _classes(counts: NDArray[np.float64]) -> NDArray[np.int64]:
    return np.ceil(counts).clip(max=CLASSES - 1).astype(np.int64)
