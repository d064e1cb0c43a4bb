from itertools import pairwise, product

import numpy as np
import pytest

from semdecode.kernels.jit import kernel
from semdecode.training.alignment.trellis import infer_chain, infer_independently, new_trellis

LONGEST = 4
MIDDLE = LONGEST + 1


@kernel
def infer(trellis, chained):
    if chained:
        infer_chain(trellis)
    else:
        infer_independently(trellis)


def run(emissions, jumps, chained=True):
    cells, jump_counts = emissions.copy(), np.zeros_like(jumps)
    trellis = new_trellis(LONGEST, jumps, jump_counts)
    trellis.update(length=cells.shape[1] - 1, steps=len(cells), cells=cells)
    infer(trellis, chained)
    return cells[:, 1:], jump_counts


def enumerate_paths(emissions, jumps):
    steps, end = emissions.shape
    posteriors, jump_counts, total = np.zeros_like(emissions), np.zeros_like(jumps), 0.0
    for path in product(range(end), repeat=steps):
        visited = [0, *filter(None, path), end]
        weight, taken = emissions[range(steps), path].prod(), np.zeros_like(jumps)
        for start, goal in pairwise(visited):
            weights = jumps[MIDDLE - start :]
            weight *= weights[goal] / weights[1 : end + 1].sum()
            taken[MIDDLE + goal - start] += 1
        posteriors[range(steps), path] += weight
        jump_counts += weight * taken
        total += weight
    return posteriors[:, 1:] / total, jump_counts / total


@pytest.mark.parametrize(("length", "steps"), [(1, 1), (1, 3), (4, 1), (3, 4), (4, 4)])
def test_chain_equals_the_sum_over_all_paths(length, steps):
    random = np.random.default_rng(length + 10 * steps)
    case = random.random((steps, length + 1)) ** 4, random.random(2 * MIDDLE + 1)
    for found, expected in zip(run(*case), enumerate_paths(*case), strict=True):
        np.testing.assert_allclose(found, expected, atol=2e-3)


def test_model_1_favours_the_diagonal_and_leaves_the_rest_unlinked():
    emissions = np.tile([0.25, 1, 1, 1], (3, 1))
    posteriors, _ = run(emissions, np.ones(2 * MIDDLE + 1), chained=False)
    assert posteriors.argmax(axis=1).tolist() == [0, 1, 2]
    np.testing.assert_allclose(posteriors.sum(axis=1), 1 / 1.25)
