import numpy as np
import pytest

from moses_wrappers.errors import UserError
from semdecode.lm.context.model import load_context_lm
from semdecode.lm.context.train import train_context_lm
from semdecode.lm.load import load_lm
from semdecode.lm.perplexity import perplexity
from semdecode.lm.train import train_lm
from semdecode.text.corpus import corpus_from_lines
from tests.lm.context.grammar import sentences


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_it_predicts_new_sentences_better_than_kneser_ney(model, tmp_path):
    train_lm([corpus_from_lines(sentences(600, seed=0))], tmp_path / "lm")
    text = corpus_from_lines([*sentences(300, seed=1), "the unseen"])
    ours, theirs = perplexity(model, text), perplexity(load_lm(tmp_path / "lm"), text)
    assert ours[1:] == theirs[1:]
    assert ours.perplexity < 0.86 * theirs.perplexity


def test_the_seed_alone_decides_the_bytes(folder, tmp_path):
    lines = sentences(600, seed=0)
    halves = [corpus_from_lines(lines[:250]), corpus_from_lines(lines[250:])]
    train_context_lm(halves, tmp_path / "lm", folder.name, threads=3)
    assert contents(tmp_path / "lm") == contents(folder)
    train_context_lm(halves, tmp_path / "lm", folder.name, seed=2)
    assert contents(tmp_path / "lm") != contents(folder)


@pytest.mark.parametrize("form", ["best", "paper"])
@pytest.mark.parametrize("lines", [["a b c", "a b", "d"], ["a"], [""] * 9 + ["a b"], ["a b"] * 30])
def test_a_tiny_text_is_enough(tmp_path, form, lines):
    facts = train_context_lm([corpus_from_lines(lines)], tmp_path / "lm", form)
    assert (facts["form"], facts["sentences"]) == (form, len(lines))
    scores = load_context_lm(tmp_path / "lm").score_list([lines[0], "c b a a", "z"])
    assert np.isfinite(scores).all() and (scores[0] > scores[1]).all()


def test_a_text_without_words_is_refused(tmp_path):
    with pytest.raises(UserError, match="no words"):
        train_context_lm([corpus_from_lines(["", "<s>"])], tmp_path / "lm")
    assert not list(tmp_path.iterdir())


def test_a_folder_with_other_things_in_it_is_kept(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(UserError, match="already exists"):
        train_context_lm([corpus_from_lines(["a"])], tmp_path)


def test_a_text_past_the_limit_is_sampled_evenly_and_a_small_one_kept(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("semdecode.lm.context.train.MOST_TOKENS", 1500)
    large = corpus_from_lines(f"word{at // 200}" for at in range(1800))
    facts = train_context_lm([large, corpus_from_lines(["a b"] * 100)], tmp_path / "lm")
    assert facts["tokens"] == 1500 and "about 1,500 of the text's 3,900 tokens" in caplog.text
    _, unknown = load_context_lm(tmp_path / "lm").score_tokens(corpus_from_lines(["word0 word1 word3 word6 word8 a"]))
    assert unknown.tolist() == [False, True, False, False, True, False, False]
