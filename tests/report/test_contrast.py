import numpy as np
import pytest
import sacrebleu

from semdecode.evaluation.results import evaluate
from semdecode.report.contrast import find_contrast, sentence_scores
from tests.evaluation.outputs import BETTER, LINES

SCORES = np.array([[0, 10, 30], [0, 20, 20], [0, 50, 40], [0, 10, 20]])


def test_sentence_scores_are_sacrebleus_with_add_one_smoothing():
    scores = sentence_scores(evaluate({"a": BETTER}, [[line] for line in LINES], metrics=["wer"]))
    metric = sacrebleu.BLEU(smooth_method="add-k", effective_order=True)
    expected = [metric.sentence_score(text, [line]).score for text, line in zip(BETTER, LINES, strict=True)]
    assert scores[:, 0].tolist() == pytest.approx(expected)


def test_the_two_paths_are_compared_and_the_router_is_judged_where_they_differ():
    contrast = find_contrast(["ours", "chart", "phrase"], SCORES, ["chart", "chart", "chart", "chart"])
    assert contrast.gaps.tolist() == [20, 0, -10, 10]
    assert contrast.shares == [0.5, 0.25, 0.25]
    assert contrast.accuracies == pytest.approx((1 / 3, 2 / 3))


def test_without_paths_the_first_two_systems_are_compared():
    contrast = find_contrast(["a", "b", "c"], SCORES, None)
    assert (contrast.first, contrast.second, contrast.accuracies) == ("a", "b", None)
    assert find_contrast(["a"], SCORES[:, :1], None) is None
