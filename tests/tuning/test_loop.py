import numpy as np
import pytest
from sacrebleu.metrics import BLEU

from moses_wrappers.errors import UserError
from moses_wrappers.model import Feature
from semdecode.tuning import loop
from semdecode.tuning.loop import tune
from semdecode.tuning.options import TuningOptions


@pytest.mark.parametrize("optimizer", ["mert", "mira"])
def test_each_round_reports_the_bleu_that_its_weights_really_give(task, optimizer):
    engine, lines, references = task
    reported = []
    tuning = tune(*task, TuningOptions(optimizer=optimizer, nbest_size=10), reported.append)
    assert reported == list(tuning.curve)
    assert engine.log == ["opened", "closed"] * len(reported)
    assert tuning.best.bleu > tuning.curve[0].bleu + 20
    for round_ in reported:
        texts = [nbest.texts[0] for nbest in engine.with_weights(round_.weights).decode_many(lines)]
        expected = BLEU(tokenize="none").corpus_score(texts, list(zip(*references, strict=True)))
        assert round_.bleu == pytest.approx(expected.score)
        assert round_.weights["Mixed"][0] == 0.123456789


def test_the_number_of_rounds_is_bounded_and_a_seed_repeats_them(task):
    first, second = (tune(*task, TuningOptions(rounds=2, nbest_size=3, threads=threads)) for threads in (1, 2))
    assert [round_.number for round_ in first.curve] == [0, 1, 2]
    assert first == second


def test_tuning_stops_when_the_lists_hold_nothing_new(task, monkeypatch):
    monkeypatch.setattr(loop, "FIRST_RADIUS", 100)
    assert len(tune(*task, TuningOptions(nbest_size=200)).curve) == 2


@pytest.mark.parametrize(("first_weights", "best"), [([5.0, -5.0], 1), ([-5.0, -9.0], 0)])
def test_the_best_round_is_kept_even_if_it_is_the_start(task, monkeypatch, first_weights, best):
    proposals = iter(first_weights)
    monkeypatch.setattr(loop, "FIRST_RADIUS", 100)
    monkeypatch.setattr(loop, "optimise", lambda *_, **__: np.array([next(proposals), 0, 0, 0, 0]))
    tuning = tune(*task, TuningOptions(rounds=2, nbest_size=10))
    assert tuning.best.number == best < tuning.curve[-1].number


def test_early_rounds_go_only_part_of_the_way(task):
    curve = tune(*task, TuningOptions(nbest_size=200)).curve
    given, first = (np.array([*round_.weights["Model"], round_.weights["Mixed"][1]]) for round_ in curve[:2])
    assert np.abs(first - given).sum() == pytest.approx(np.abs(given).sum() / 3, rel=1e-4)
    assert curve[0].bleu < curve[1].bleu < curve[2].bleu


def test_any_reference_may_match(task):
    engine, lines, references = task
    options = TuningOptions(rounds=1)
    padded = [["nothing like it", *wanted] for wanted in references]
    assert tune(engine, lines, padded, options) == tune(*task, options)


def test_a_sentence_without_a_translation_counts_as_empty(task):
    engine, lines, references = task
    engine.spaces[0] = [], np.empty((0, 5))
    tuning = tune(*task)
    assert tuning.curve[0].bleu < tune(engine, lines[1:], references[1:], TuningOptions(rounds=1)).curve[0].bleu
    assert tuning.best.number > 0


def test_a_model_with_nothing_to_tune_is_refused(task):
    task[0].features = [Feature(name="Model", tuneable=(False,) * 3)]
    with pytest.raises(UserError, match="no weight of the model is tuneable"):
        tune(*task)


@pytest.mark.parametrize(("lines", "references"), [([], []), (["0"], []), (["0"], [[]])])
def test_missing_references_are_refused(task, lines, references):
    with pytest.raises(UserError, match="at least one reference"):
        tune(task[0], lines, references)


@pytest.mark.parametrize("wrong", [{"optimizer": "pro"}, {"rounds": 0}, {"seed": -1}, {"threads": 0}])
def test_wrong_options_are_refused_by_name(wrong):
    with pytest.raises(UserError, match=next(iter(wrong))):
        TuningOptions(**wrong)
