import re
from pathlib import Path

import pytest
import sacrebleu

from moses_wrappers.errors import UserError
from semdecode.evaluation import results
from semdecode.evaluation.results import evaluate
from tests.evaluation.outputs import BETTER, LINES, WORSE

SINGLE = [[line] for line in LINES]


def scores(translation, references, **options):
    return evaluate({"only": [translation]}, [references], **options).results[0].scores


def test_error_rates_worked_by_hand():
    assert scores("b a c X", ["a b c x y"], metrics=["wer", "per"]) == {"wer": 80, "per": 40}
    assert scores("b a c X", ["a b c x y"], metrics=["wer", "per"], lowercase=True) == {"wer": 60, "per": 20}
    assert scores("a b", ["a c", "d d d d d d"], metrics=["wer", "per"]) == {"wer": 25, "per": 25}


def test_empty_lines_get_the_worst_scores():
    worst = {"bleu": 0, "bleu_uncased": 0, "chrf": 0, "nist": 0, "meteor": 0, "ter": 100, "wer": 100, "per": 100}
    assert scores("", ["a"]) == scores("a", [""]) == worst


def test_every_metric_finds_the_better_system_better():
    worse, better = evaluate({"better": BETTER, "worse": WORSE}, SINGLE, baseline="worse").results[::-1]
    assert not worse.comparisons
    for name, found in better.comparisons.items():
        assert found.p == 1 / 1001
        assert found.low < found.difference == better.scores[name] - worse.scores[name] < found.high
    assert len(better.comparisons) == 8


def test_the_number_of_references_may_vary():
    references = [
        [line, other] if at % 2 else [line] for at, (line, other) in enumerate(zip(LINES, BETTER, strict=True))
    ]
    evaluation = evaluate({"only": WORSE}, references, metrics=["bleu"])
    bleu = sacrebleu.BLEU()
    expected = bleu.corpus_score(WORSE, [LINES, [texts[1] if texts[1:] else None for texts in references]])
    assert evaluation.results[0].scores["bleu"] == expected.score
    assert evaluation.metrics["bleu"].signature == str(bleu.get_signature())


def test_processes_change_no_count(monkeypatch):
    monkeypatch.setattr(results, "_WORDS_WORTH_PROCESSES", 100)
    alone, shared = (evaluate({"a": BETTER}, SINGLE, metrics=["chrf"], threads=n).results[0].counts for n in (1, 2))
    assert alone["chrf"].tolist() == shared["chrf"].tolist()


def test_tokenised_output_gets_a_warning(caplog):
    evaluate({"tokens": ["It is ."] * 100}, [["It is."]] * 100, metrics=["bleu"])
    assert "tokens looks tokenised" in caplog.text


def test_decomposed_accents_get_a_warning(caplog):
    assert scores("café", ["cafe\u0301"], metrics=["wer"]) == {"wer": 100}
    assert "the reference is not all in Unicode's NFC" in caplog.text


def test_bad_requests_are_refused():
    with pytest.raises(UserError, match="no metric 'blue'; choose from bleu"):
        scores("a", ["a"], metrics=["blue"])
    with pytest.raises(UserError, match="only:1: has over"):
        scores("a " * 20_000, ["a"])
    with pytest.raises(UserError, match="short: has 1 sentences"):
        evaluate({"short": ["a"]}, SINGLE)


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "evaluation.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["new"].scores["bleu"] > names["old"].scores["bleu"]
    assert "R&amp;D" in (tmp_path / "out.sgm").read_text()
