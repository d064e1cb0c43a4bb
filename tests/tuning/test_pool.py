import numpy as np
import pytest

from semdecode.evaluation.bleu import count_matches
from semdecode.tuning.pool import Pool


def pool_of(*lists):
    """Each entry is a text and the values of two features. The reference is always the same."""
    return Pool.of(
        (np.array([entry[1:] for entry in entries]).reshape(-1, 2), count_matches([e[0] for e in entries], ["a b c d"]))
        for entries in lists
    )


def test_merging_keeps_each_entry_once_per_sentence_in_order_of_arrival():
    first = pool_of([("a", 3, 0), ("a", 3, 0), ("a b", 1, 0)], [], [("a", 3, 0)])
    second = pool_of([("a", 2, 0), ("a b", 1, 0), ("a b c", 1, 0)], [], [("a", 3, 0)])
    merged = first.merged(second)
    assert merged.offsets.tolist() == [0, 4, 4, 5]
    assert merged.features[0].tolist() == [3, 1, 2, 1, 3]
    assert merged.counts[:, 0].tolist() == [1, 2, 1, 3, 1]


def test_the_weights_choose_an_entry_and_the_first_wins_a_tie():
    pool = pool_of([], [("a b c d", 1, 0), ("x", 0, 1)])
    assert [pool.bleu(np.array(weights)) for weights in ([1.0, 0.0], [0.0, 1.0], [1.0, 1.0])] == [1, 0, 1]


def test_bleu_under_the_weights_that_moses_found(recorded):
    pool, results = recorded
    for result in [results["initial"], *results["mert"], *results["kbmira"]]:
        assert pool.bleu(np.array(result["weights"])) == pytest.approx(result["bleu"], abs=1e-6)
