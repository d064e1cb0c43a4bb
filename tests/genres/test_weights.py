import numpy as np
import pytest

import semdecode
from moses_wrappers.model import ModelSpec
from semdecode.evaluation.bleu import corpus_bleu, count_matches
from semdecode.genres.weights import Freedom, GenreFit, confirmed, fit_genre
from semdecode.tuning.options import TuningOptions
from semdecode.tuning.pool import Pool
from semdecode.workers import Workers
from tests.toy_model import TOY

COUNTS = count_matches(["a b c d e", "a b c d x"], ["a b c d e"])
FREE = Freedom(np.array([True, True]), np.array([False, False]))
SHARED = np.array([1.0, 0.0])
OPTIONS = TuningOptions(threads=1)


def lists(signs):
    """The better entry is behind on the first feature; the sign says which way the second one shows it."""
    return Pool.of((np.array([[-0.01, sign], [0, 0]]), COUNTS) for sign in signs)


def test_weights_move_further_with_more_evidence():
    few, many = (fit_genre(lists([1] * size), SHARED, FREE, OPTIONS) for size in (10, 1200))
    assert 0 < few[1] < 0.02 < many[1] <= 0.5


def test_genres_that_disagree_each_get_their_way():
    genres = np.arange(1200) % 2
    fit = GenreFit(lists(2 * genres - 1), genres, FREE, OPTIONS, Workers(2))
    weights = fit.weights(SHARED, np.ones(1200, bool))
    assert weights[0][1] < 0 < weights[1][1]


def test_weights_that_decode_badly_are_not_taken():
    engine, lines = semdecode.load(TOY / "moses.ini").engine, ["mi casa verde la casa"]
    start, references = (
        np.array(ModelSpec(tuple(engine.features)).flatten(engine.weights)),
        [engine.decode(lines[0]).texts],
    )
    assert (confirmed(engine, lines, references, start, 2 * start) == 2 * start).all()
    assert confirmed(engine, lines, references, start, -2 * start) == pytest.approx(start / 4)


def test_cross_validation_gives_no_credit_for_noise():
    rng = np.random.default_rng(0)
    pool = Pool.of((rng.standard_normal((2, 40)), COUNTS) for _ in range(30))
    free, start = Freedom(np.ones(40, bool), np.zeros(40, bool)), np.ones(40)
    counts = GenreFit(pool, np.zeros(30, np.int64), free, OPTIONS, Workers(1)).validated_counts(start)
    assert corpus_bleu(counts) == pytest.approx(corpus_bleu(COUNTS), abs=0.08)
