from collections import Counter

import numpy as np
import pytest

from semdecode.lm.context.numbering import extend_keys
from semdecode.lm.context.priors import resample_priors
from semdecode.lm.context.restaurants import (
    CUSTOMERS,
    PARENT,
    RESTAURANT,
    TABLES,
    open_franchise,
    predict,
    serve,
    shared_tables,
)

BASE = np.array([0.5, 0.25, 0.125, 0.125])


def three_levels(customers):
    """Four symbols in each of six contexts, which share two parents and one root."""
    context, symbol = np.indices((6, 4)).reshape(2, -1)
    keys = [extend_keys(depth, values) for depth, values in enumerate([0 * context, context // 3, context])]
    return open_franchise(keys, symbol, BASE, customers)


def test_counts_stay_consistent_as_customers_come_and_go(rng):
    franchise, orders, _ = three_levels(400)
    dishes, seated = franchise.dishes, np.empty(0, np.int32)
    for _ in range(30):
        arriving = rng.choice(orders, 400 - len(seated), p=np.arange(24) / 276)
        serve(franchise, arriving, False, True, rng)
        leaving, seated = np.split(rng.permutation(np.append(seated, arriving)), [rng.integers(400)])
        serve(franchise, leaving, True, False, rng)
        serve(franchise, seated, True, True, rng)

        has_parent = dishes[:, PARENT] >= 0
        sent_up = np.bincount(dishes[has_parent, PARENT], dishes[has_parent, TABLES], len(dishes))
        assert (dishes[:, CUSTOMERS] == sent_up + np.bincount(seated, minlength=len(dishes))).all()
        for column in (CUSTOMERS, TABLES):
            assert (franchise.restaurants[:, column] == np.bincount(dishes[:, RESTAURANT], dishes[:, column])).all()
        size, count, dish = shared_tables(franchise).T
        assert (np.bincount(dish, (size - 1) * count, len(dishes)) == dishes[:, CUSTOMERS] - dishes[:, TABLES]).all()
        assert (np.bincount(dish, count, len(dishes)) <= dishes[:, TABLES]).all()
        assert np.bincount(dishes[:, RESTAURANT], predict(franchise)) == pytest.approx(1)
    serve(franchise, seated, True, False, rng)
    assert not franchise.restaurants[:, [CUSTOMERS, TABLES]].any()
    assert predict(franchise)[orders] == pytest.approx(np.tile(BASE, 6))


def test_reseating_draws_from_the_posterior(rng):
    franchise, orders, _ = open_franchise([np.zeros(4, np.int64)], np.zeros(4, np.int32), BASE, 4)
    d, s = franchise.priors[0] = 0.3, 2.0
    partitions = {1: (1 - d) * (2 - d) * (3 - d), 2: 4 * (1 - d) * (2 - d) + 3 * (1 - d) ** 2, 3: 6 * (1 - d), 4: 1}
    exact = np.array([ways * np.prod((s + d * np.arange(tables)) * BASE[0]) for tables, ways in partitions.items()])
    serve(franchise, orders, False, True, rng)
    seen = Counter()
    for _ in range(8000):
        serve(franchise, orders, True, True, rng)
        seen[franchise.dishes[0, TABLES]] += 1 / 8000
    assert [seen[tables] for tables in partitions] == pytest.approx(exact / exact.sum(), abs=0.02)


@pytest.mark.parametrize(("discount", "strength"), [(0.2, 4.0), (0.7, 0.5)])
def test_the_priors_that_made_a_text_are_found(rng, discount, strength):
    events = []
    for context in range(300):
        sizes = []
        for seated in range(40):
            chances = np.array([*(size - discount for size in sizes), strength + discount * len(sizes)])
            table = rng.choice(len(chances), p=chances / (strength + seated))
            sizes[table : table + 1] = [sum(sizes[table : table + 1]) + 1]
            events.append((context, table))
    contexts, symbols = np.array(events).T
    franchise, orders, _ = open_franchise([extend_keys(1, contexts)], symbols, np.full(40, 1e-9), len(events))
    serve(franchise, orders, False, True, rng)
    for _ in range(30):
        resample_priors(franchise, rng)
    assert franchise.priors[0, 0] == pytest.approx(discount, abs=0.07)
    assert franchise.priors[0, 1] == pytest.approx(strength, abs=0.9)
