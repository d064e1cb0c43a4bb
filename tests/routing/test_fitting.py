import numpy as np
import pytest
from sklearn.svm import SVR

from semdecode.routing import fitting
from semdecode.routing.fitting import FOLDS, make_sample
from semdecode.routing.regressor import fit_scaler

POINTS = np.random.default_rng(0).normal(size=(120, 4))
LABELS = 40 + 10 * np.sin(2 * POINTS[:, 0]) + POINTS[:, 1]


def test_our_prediction_is_scikit_learns():
    fit = make_sample(POINTS[:100], 0, 1).fit_svr(labels := LABELS[:100])
    C, gamma, epsilon = fit.settings.values()
    model = SVR(C=C * labels.std(), gamma=gamma / 4, epsilon=epsilon * labels.std()).fit(POINTS[:100], labels)
    assert [fit.regressor.predict(point) for point in POINTS] == pytest.approx(model.predict(POINTS), abs=0.05)
    assert fit.settings == {"C": 2.5, "gamma": 1.6, "epsilon": 0.2}  # clean, curved labels want the closest fit


def test_ridge_finds_a_line():
    fit = make_sample(POINTS, 0, 1).fit_ridge(3 + 2 * POINTS[:, 1])
    assert fit.regressor.predict(np.array([1.0, 2.0, 0.0, 0.0])) == pytest.approx(7, abs=0.1)


def test_a_held_out_prediction_has_not_seen_its_label():
    sample = make_sample(POINTS, 0, 1)
    inside = sample.folds == 2
    before, after = (sample.fit_ridge(LABELS + shift * inside).held_out for shift in (0, 50))
    assert np.array_equal(before == after, inside)


def test_many_sentences_are_sampled(monkeypatch):
    monkeypatch.setattr(fitting, "_MOST_FITTED", 30)
    assert 0 < len(make_sample(POINTS, 0, 1).fit_svr(LABELS).regressor.coefficients) <= 30


def test_folds_are_even_and_keep_neighbours_together():
    folds = make_sample(np.zeros((1000, 1)), 0, 1).folds
    assert np.bincount(folds).tolist() == [200] * FOLDS
    assert not np.ptp(folds.reshape(-1, 20), axis=1).any()


def test_scaling_ignores_constant_features_and_bounds_the_others():
    scaler = fit_scaler(np.array([[0.1, 1.0], [0.1, 3.0], [0.1, 7.0]]))
    assert scaler.apply([9, 3]) == pytest.approx([0, 0])
    assert scaler.apply([0, 1e9]).tolist() == [0, 5]
