import json
import subprocess
import sys
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from sklearn.kernel_approximation import Nystroem
from sklearn.svm import SVR, LinearSVC, LinearSVR

from moses_wrappers.errors import UserError
from semdecode.speech.learners import Settings, fit, fitting, load_ranker, make_folds, select
from semdecode.speech.learners.selection import best_threshold

EVERY = [Settings("single"), Settings("pairwise"), *(Settings("mplet", m=m) for m in (2, 3, 4))]


def made_up(count, seed, sizes=(1, 8)):
    """Lists in which quality is the first feature minus the second. The last feature is constant."""
    rng = np.random.default_rng(seed)
    lists = [np.append(rng.normal(size=(size, 5)), np.ones((size, 1)), 1) for size in rng.integers(*sizes, count)]
    return lists, [rows[:, 0] - rows[:, 1] + rng.normal(0, 0.2, len(rows)) for rows in lists]


def share_of_possible_gain(ranker):
    lists, labels = made_up(100, 99, (5, 15))
    gained = sum(each[ranker.scores(rows).argmax()] - each[0] for rows, each in zip(lists, labels, strict=True))
    return gained / sum(each.max() - each[0] for each in labels)


@pytest.mark.parametrize("settings", [*EVERY, Settings(dimensions=1)], ids=lambda each: f"{each.learner}{each.m}")
def test_each_learner_finds_the_better_hypotheses_and_survives_saving(settings, tmp_path):
    lists, labels = made_up(80, 0)
    ranker = replace(fit(lists, labels, replace(settings, landmarks=100), "abcdef"), threshold=0.5)
    assert share_of_possible_gain(ranker) > 0.85
    ranker.save(tmp_path / "ranker")
    loaded = load_ranker(tmp_path / "ranker", "abcdef")
    assert all(np.array_equal(loaded.scores(rows), ranker.scores(rows)) for rows in lists)
    assert (loaded.reranks(0.49), loaded.reranks(0.5)) == (True, False)


@pytest.mark.parametrize("settings", EVERY[1:], ids=lambda each: f"{each.learner}{each.m}")
def test_a_score_is_the_mean_output_over_explicit_concatenations(settings):
    ranker = fit(*made_up(30, 1), replace(settings, landmarks=20))
    rows = made_up(1, 2, (5, 6))[0][0]
    landmarks, weights, bias = ranker.expansion
    tuples = ranker.space.points(rows)[list(permutations(range(5), settings.m))].reshape(-1, 1, 5 * settings.m)
    distances = np.square(tuples - np.hstack(landmarks)).mean(axis=2)
    outputs = np.exp(-settings.gamma * distances) @ weights + bias
    assert ranker.scores(rows) == pytest.approx(outputs.reshape(5, -1).mean(axis=1), abs=1e-7)
    assert ranker.scores(rows[: settings.m - 1]).argmax() == 0


@pytest.mark.parametrize("learner", ["pairwise", "mplet"])
def test_primal_training_agrees_with_scikit_learn_on_the_explicit_pairs(learner):
    lists, labels = made_up(12, 3, (2, 5))
    ranker = fit(lists, labels, Settings(learner, gamma=1.0, landmarks=2000))

    def pairs(rows):
        return np.array([np.append(*pair) for pair in permutations(ranker.space.points(rows), 2)])

    samples = np.vstack([pairs(rows) for rows in lists])
    targets = np.array([first - second for each in labels for first, second in permutations(each, 2)])
    features = Nystroem(gamma=0.1, n_components=len(samples), random_state=0).fit(samples)
    options = {"C": 0.3 * sum(map(len, lists)) / len(samples), "dual": False, "fit_intercept": False}
    if learner == "mplet":
        weights = LinearSVC(**options).fit(features.transform(samples), targets > 0).coef_[0]
    else:
        svr = LinearSVR(epsilon=0.1, loss="squared_epsilon_insensitive", **options)
        weights = svr.fit(features.transform(samples), targets / targets.std()).coef_ * targets.std()
    rows = made_up(1, 4, (6, 7))[0][0]
    expected = (features.transform(pairs(rows)) @ weights).reshape(6, 5).mean(axis=1)
    assert ranker.scores(rows) == pytest.approx(expected, abs=0.01)


def test_the_single_learner_is_an_svr_in_the_labels_units(monkeypatch):
    lists, labels = made_up(60, 5)
    labels = [10 * each + 50 for each in labels]
    ranker, rows, values = fit(lists, labels, Settings("single", c=1)), np.vstack(lists), np.concatenate(labels)
    points = ranker.space.points(rows)
    expected = SVR(gamma=0.1, C=values.std(), epsilon=0.1 * values.std()).fit(points, values).predict(points)
    assert ranker.scores(rows) == pytest.approx(expected, abs=0.05)
    monkeypatch.setattr(fitting, "MOST_EXACT_ROWS", 0)
    assert np.abs(fit(lists, labels, Settings("single", c=1)).scores(rows) - expected).mean() < 1


def test_the_projection_finds_the_direction_that_matters():
    direction = fit(*made_up(150, 6), Settings(dimensions=3, landmarks=10)).space.projection[:, 0]
    assert abs(direction @ [1, -1, 0, 0, 0, 0]) / np.linalg.norm(direction) > 0.99 * 2**0.5


@pytest.mark.parametrize("settings", EVERY, ids=lambda each: f"{each.learner}{each.m}")
@pytest.mark.parametrize("dimensions", [None, 3])
def test_degenerate_lists_train_and_what_teaches_nothing_keeps_the_order(settings, dimensions):
    settings = replace(settings, dimensions=dimensions)
    lists, labels = made_up(3, 7, (4, 5))
    assert fit(lists, [np.ones(4)] * 3, settings).scores(lists[0]).argmax() == 0
    assert fit([np.ones((4, 6))] * 3, labels, settings).scores(lists[0]).argmax() == 0
    assert np.isfinite(fit([lists[0][:2]], [labels[0][:2]], settings).scores(lists[1])).all()


def test_folds_keep_conversations_or_blocks_whole():
    assert make_folds(7).tolist() == make_folds(7, ["a"] * 7).tolist() == [0, 0, 0, 1, 1, 2, 2]
    docs = list("abacbdde")
    folds = make_folds(8, docs)
    assert len(set(folds)) == 3
    assert len(set(zip(docs, folds, strict=True))) == 5


def test_the_gate_shuts_where_reranking_loses():
    confidences = np.linspace(0, 1, 101)
    assert best_threshold(confidences, np.where(confidences < 0.595, 1.0, -1.0)) == pytest.approx(0.6)
    assert best_threshold(confidences, np.ones(101)) > 1


def test_selection_takes_the_best_settings_on_held_out_lists_and_sets_the_gate():
    lists, labels = made_up(90, 8, (3, 6))
    confidences = np.tile([0.1, 0.2, 0.9], 30)
    labels = [each + 9 * (np.arange(len(each)) == 0) * (c > 0.5) for each, c in zip(labels, confidences, strict=True)]
    found = select(lists, labels, Settings(landmarks=50), confidences, choices={"c": (0.1, 1)})
    assert found.gains[found.ranker.settings] == max(found.gains.values())
    assert (found.ranker.reranks(0.2), found.ranker.reranks(0.9)) == (True, False)
    assert any(found.choices) and not any(found.choices[2::3])
    start = Settings(gamma=1e3, landmarks=50)
    assert select(*made_up(90, 8), start, choices={"gamma": (1e3, 0.5)}).ranker.settings.gamma == 0.5


def test_too_little_to_learn_from_is_refused():
    with pytest.raises(UserError, match="no list has 3 hypotheses"):
        select(*made_up(9, 0, (1, 3)), Settings("mplet", m=3))
    with pytest.raises(UserError, match="two utterances"):
        select(*made_up(1, 0), Settings())
    with pytest.raises(UserError, match="2 to 5"):
        Settings("mplet", m=9)


def test_scoring_needs_no_scikit_learn_and_a_wrong_folder_is_refused(tmp_path):
    fit(*made_up(20, 9), Settings(landmarks=5), "abcdef").save(tmp_path)
    code = "import sys, pathlib, semdecode.speech.learners as l; l.load_ranker(pathlib.Path(sys.argv[1]))"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'sklearn' not in sys.modules", tmp_path], check=True)
    with pytest.raises(UserError, match="other features"):
        load_ranker(tmp_path, "abcdeg")
    np.save(tmp_path / "weights.npy", np.zeros(3))
    with pytest.raises(UserError, match="damaged"):
        load_ranker(tmp_path)
    (tmp_path / "ranker.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(UserError, match="format 2"):
        load_ranker(tmp_path)
