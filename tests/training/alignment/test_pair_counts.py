import numpy as np

from semdecode.kernels.jit import kernel
from semdecode.training.alignment.pair_counts import add_pair_count, empty_pair_counts, pair_count, pair_key


@kernel
def count_then_look_up(table, pairs, found):
    for at in range(len(pairs)):
        add_pair_count(table, pair_key(pairs[at, 0], pairs[at, 1]), 0.25)
    for source in range(len(found)):
        for target in range(len(found)):
            found[source, target] = pair_count(table, pair_key(source, target))


def counts(capacity):
    pairs = np.random.default_rng(1).zipf(1.5, (20_000, 2)) % 100
    found, expected = np.zeros((2, 100, 100))
    count_then_look_up(empty_pair_counts(capacity), pairs, found)
    np.add.at(expected, tuple(pairs.T), 0.25)
    return found, expected


def test_counts_are_exact_while_there_is_room():
    np.testing.assert_array_equal(*counts(50_000))


def test_a_full_table_forgets_rare_pairs_only():
    found, expected = counts(400)
    assert np.count_nonzero(found) < np.count_nonzero(expected) / 2
    np.testing.assert_allclose(found[expected > 50], expected[expected > 50], rtol=0.1)
