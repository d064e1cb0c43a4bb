import random

import numpy as np
import pytest

from moses_wrappers.errors import UserError
from semdecode.evaluation.bleu import corpus_bleu
from semdecode.speech.candidates import SILENCE, Candidates, Choice, Line
from semdecode.speech.consensus.fitting import Lesson, fit_consensus
from semdecode.speech.consensus.ranker import LinearBleu, load_consensus
from semdecode.speech.formats import Hypothesis, Utterance

WORDS = [f"w{number}" for number in range(30)]


def listed(texts, unit=1.0):
    hypotheses = tuple(Hypothesis(tuple(text.split()), -unit * rank) for rank, text in enumerate(texts))
    return Candidates(Utterance("", hypotheses), texts, [[Line(text)] for text in texts])


def lessons(make, unit=1.0):
    """`make` turns a random sentence into a list; the sentence is its reference."""
    rng, found = random.Random(0), []
    for group in range(4):
        references = [" ".join(rng.choices(WORDS, k=8)) for _ in range(30)]
        batch = [listed(make(reference, rng), unit) for reference in references]
        found.append(Lesson.of(group, batch, [[reference] for reference in references]))
    return found


def with_a_false_friend(sentence, rng):
    return rng.sample([sentence, sentence.replace(rng.choice(sentence.split()) + " ", "actually ", 1)], 2)


@pytest.fixture(scope="module")
def fit():
    return fit_consensus(lessons(with_a_false_friend), 1, 1)


def test_a_word_that_is_never_right_is_avoided(fit):
    assert corpus_bleu(fit.baseline) < 0.9 < 0.99 < corpus_bleu(fit.held_out)
    right, wrong = "w1 w2 w3 w4 w5", "w1 w2 actually w4 w5"
    choices = fit.ranker.choose([listed([wrong, right]), SILENCE, listed([right, wrong])])
    assert choices == [Choice(1, 0), Choice(0, 0), Choice(0, 0)]


def test_spellings_of_one_translation_go_by_posterior(fit):
    candidates = listed(["x", "y"])._replace(
        translations=[[Line("w1 actually w3", 0), Line("w1 w2 w3", -9)], [Line("W1, w2 w3.", 0), Line("w1 w2 w3", -1)]]
    )
    assert fit.ranker.choose([candidates]) == [Choice(1, 0)]


def test_cross_validation_finds_no_gain_in_noise():
    """Each wrong word is new, and so is the right one: only an utterance's own reference could tell them apart."""
    rng, found = random.Random(1), []
    for group in range(4):
        lists = [[f"a b c d u{group}x{at}x{rank} e f g" for rank in range(2)] for at in range(100)]
        found.append(Lesson.of(group, list(map(listed, lists)), [[rng.choice(own)] for own in lists]))
    assert corpus_bleu(fit_consensus(found, 1, 1).held_out) < 0.8  # chance gives 0.73


def test_threads_and_the_unit_of_scores_change_nothing(fit):
    other = fit_consensus(lessons(with_a_false_friend, unit=1024.0), 1, 2)
    assert np.array_equal(other.ranker.networks[0].hidden, fit.ranker.networks[0].hidden)


def test_linear_bleu_is_the_slope_of_log_bleu():
    counts = np.array([6e4, 1e5, 3e4, 9e4, 2e4, 8e4, 1e4, 7e4, 9e4])
    slopes = LinearBleu.at(counts)
    for column in range(8):
        moved = np.log(corpus_bleu((counts + np.eye(9)[column])[None]) / corpus_bleu(counts[None])) * counts[1]
        assert moved == pytest.approx(-slopes.totals[column // 2] if column % 2 else slopes.matches[column // 2], 1e-3)


def test_a_saved_ranker_is_the_same_and_a_damaged_one_is_refused(fit, tmp_path):
    fit.ranker.save(tmp_path / "ranker")
    batch = [listed(with_a_false_friend("w3 w1 w4 w1 w5", random.Random(seed))) for seed in range(9)]
    assert load_consensus(tmp_path / "ranker").choose(batch) == fit.ranker.choose(batch)
    record = tmp_path / "ranker" / "consensus.json"
    record.write_text(record.read_text().replace("list_agreement", "other"))
    with pytest.raises(UserError, match="damaged; train it again"):
        load_consensus(tmp_path / "ranker")
