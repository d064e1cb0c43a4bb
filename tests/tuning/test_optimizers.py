import numpy as np
import pytest

from semdecode.evaluation.bleu import count_matches
from semdecode.tuning.mert import mert
from semdecode.tuning.mira import mira
from semdecode.tuning.pool import Pool

START = np.array([-0.1, 1.0, 0.5, 0.25, -1.0])
FREE = np.ones(5, bool)
both = pytest.mark.parametrize("optimize", [mert, mira])


def rng(seed=1):
    return np.random.default_rng(seed)


@both
def test_the_informative_feature_is_found(pool, optimize):
    ideal = pool.bleu(np.array([1.0, 0, 0, 0, 0]))
    assert pool.bleu(START) < ideal - 0.2
    assert pool.bleu(optimize(pool, START, FREE, rng())) > ideal - 0.02


@both
@pytest.mark.parametrize("free", [[True, False, False, False, False], [True, True, False, True, False]])
def test_fixed_weights_keep_their_values(pool, optimize, free):
    free = np.array(free)
    weights = optimize(pool, START, free, rng())
    assert np.array_equal(weights[~free], START[~free])
    assert pool.bleu(weights) > pool.bleu(START) + 0.2


@both
def test_the_seed_alone_decides_the_result(pool, optimize):
    weights = optimize(pool, START, FREE, rng(1), 1)
    assert np.array_equal(optimize(pool, START, FREE, rng(1), 3), weights)
    assert not np.array_equal(optimize(pool, START, FREE, rng(2), 1), weights)


@both
def test_weights_of_zero_are_a_possible_start(pool, optimize):
    assert pool.bleu(optimize(pool, np.zeros(5), FREE, rng())) > pool.bleu(START) + 0.2


@both
@pytest.mark.parametrize("texts", [[], [""], ["a b c d"], ["a b c d", "x"]])
def test_a_pool_in_which_weights_decide_nothing_leaves_them_alone(optimize, texts):
    pool = Pool.of([(np.ones((len(texts), 5)), count_matches(texts, ["a b c d"]))])
    assert optimize(pool, START, FREE, rng()) == pytest.approx(START)


def test_mert_keeps_the_scale_of_the_given_weights(pool):
    weights = mert(pool, START, FREE, rng())
    assert np.abs(weights).sum() == pytest.approx(np.abs(START).sum())


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_on_real_lists_the_optimizers_match_those_of_moses(recorded, seed):
    pool, results = recorded
    start = np.array(results["initial"]["weights"])
    free = np.ones(len(start), bool)
    assert pool.bleu(mert(pool, start, free, rng(seed))) >= 0.390
    assert pool.bleu(mira(pool, start, free, rng(seed))) >= max(result["bleu"] for result in results["kbmira"])
