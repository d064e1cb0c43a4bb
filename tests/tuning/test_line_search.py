import numpy as np
import pytest

from semdecode.tuning.line_search import bleu_along
from semdecode.tuning.pool import Pool


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("whole_numbers", [False, True], ids=["general", "parallel and concurrent lines"])
def test_the_profile_equals_choosing_again_at_each_step(pool, seed, whole_numbers):
    rng = np.random.default_rng(seed)
    weights, direction = rng.normal(size=(2, 5))
    if whole_numbers:
        pool = pool._replace(features=(pool.features / 2).round())
        weights, direction = weights.round(), direction.round()
    edges, scores = bleu_along(pool, weights, direction, -3.0, 20.0)
    assert (edges[0], edges[-1]) == (-3, 20)
    assert (np.diff(edges) >= 0).all()
    centres = (edges[:-1] + edges[1:])[np.diff(edges) > 1e-8] / 2
    steps = np.round(np.append(centres, rng.uniform(-3, 20, 100)) * 2**30) / 2**30  # so that ties stay exact
    for step in steps:
        assert scores[np.searchsorted(edges, step) - 1] == pytest.approx(pool.bleu(weights + step * direction))


def test_a_sentence_without_entries_changes_nothing(pool):
    lists = pool.lists()
    padded = Pool.of([(lists[0][0][:0], lists[0][1][:0]), *lists])
    line = np.ones(5), np.arange(5.0), -1.0, 1.0
    assert np.array_equal(bleu_along(padded, *line).scores, bleu_along(pool, *line).scores)
