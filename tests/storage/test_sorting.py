import tracemalloc
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semdecode.storage.records import group_starts, sort_records
from semdecode.storage.sorting import Resources, sort_blocks

EXTREMES = st.sampled_from([-(2**63), -1, 0, 1, 2**63 - 1]) | st.integers(-(2**63), 2**63 - 1)


def skewed_records(size, dtype=np.int64):
    return np.random.default_rng(1).zipf(1.3, (size, 4)).clip(max=10**6).astype(dtype)


@given(st.lists(st.tuples(EXTREMES, EXTREMES, EXTREMES), min_size=25, max_size=120), st.integers(1, 3))
def test_sorting_is_stable_over_the_whole_range_of_keys(rows, keys):
    assert list(map(tuple, sort_records(np.array(rows), keys).tolist())) == sorted(rows, key=lambda row: row[:keys])


@pytest.mark.parametrize(("memory", "threads"), [(1, 1), (500_000, 3), (1 << 30, 1)])
@pytest.mark.parametrize("dtype", [np.int32, np.int64])
def test_any_resources_give_the_stable_order_in_whole_groups(tmp_path, memory, threads, dtype):
    records = skewed_records(120_000, dtype)
    blocks = list(sort_blocks(np.array_split(records, 7), 3, Resources(tmp_path, memory, threads), group=2))
    assert np.array_equal(np.concatenate(blocks), records[np.lexsort(records.T[2::-1])])
    assert len(blocks) > 1
    assert all(tuple(before[-1, :2]) != tuple(after[0, :2]) for before, after in pairwise(blocks))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("memory", [1, 1 << 30])
def test_values_of_equal_keys_are_added_up(tmp_path, memory):
    records = skewed_records(60_000)[:, :3]
    expected = Counter()
    for first, second, value in records.tolist():
        expected[first, second] += value
    found = np.concatenate(list(sort_blocks([records], 2, Resources(tmp_path, memory), add_up=True)))
    assert found.tolist() == [[*key, value] for key, value in sorted(expected.items())]


def test_nothing_in_gives_nothing_out(tmp_path):
    assert not list(sort_blocks([np.empty((0, 2), np.int64)], 1, Resources(tmp_path, 1 << 20)))


@pytest.mark.parametrize(("memory", "threads"), [(8_000_000, 1), (8_000_000, 2), (1_800_000, 1)])
def test_memory_stays_near_the_bound(tmp_path, memory, threads):
    random = np.random.default_rng(0)
    sort_records(skewed_records(9), 2)  # compiling takes memory too
    tracemalloc.start()
    blocks = (random.integers(0, 1 << 40, (5000, 4)) for _ in range(200))
    assert sum(map(len, sort_blocks(blocks, 2, Resources(tmp_path, memory, threads)))) == 1_000_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.25 * memory + 1_000_000


def test_group_starts():
    records = np.array([[1, 1], [1, 2], [2, 2]])
    assert group_starts(records, 1).tolist() == [0, 2, 3]
    assert group_starts(records, 2).tolist() == [0, 1, 2, 3]
