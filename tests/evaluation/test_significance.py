import numpy as np
import pytest
from scipy import stats

from semdecode.evaluation.significance import paired_bootstrap


def mean(rows):
    return rows[:, 0].sum() / rows[:, 1].sum()


def rows_of(values):
    return np.column_stack([values, np.ones(len(values))])


def test_it_agrees_with_the_paired_t_test_on_normal_scores():
    random = np.random.default_rng(1)
    first = random.normal(0, 10, 400)  # the spread that both share must cancel
    second = first + random.normal(0.1, 1, 400)
    found = paired_bootstrap(rows_of(first), rows_of(second), mean, draws=4000)
    assert found.difference == pytest.approx(second.mean() - first.mean())
    assert found.p == pytest.approx(stats.ttest_rel(second, first, alternative="greater").pvalue, abs=0.02)
    assert (found.low, found.high) == pytest.approx(stats.ttest_rel(second, first).confidence_interval(), abs=0.01)


def test_a_system_never_beats_itself():
    rows = rows_of(np.arange(9))
    assert paired_bootstrap(rows, rows, mean) == (0, 1, 0, 0)


def test_an_error_rate_wins_by_being_lower():
    worse, better = rows_of(np.arange(9) + 1), rows_of(np.arange(9))
    assert paired_bootstrap(worse, better, mean, higher_is_better=False).p == 1 / 1001
    assert paired_bootstrap(worse, better, mean).p == 1


def test_the_seed_decides_the_draws():
    first, second = rows_of(np.arange(9)), rows_of(np.arange(9) ** 2 % 7)
    results = [paired_bootstrap(first, second, mean, draws=50, seed=seed) for seed in (1, 1, 2)]
    assert results[0] == results[1] != results[2]


def test_different_sentences_are_refused():
    with pytest.raises(ValueError, match="same sentences"):
        paired_bootstrap(rows_of([1]), rows_of([1, 2]), mean)
