import itertools
import random
import subprocess

import numpy as np
import pytest

from moses_wrappers.errors import UserError
from semdecode.lm.load import load_lm
from semdecode.lm.query import score_words
from semdecode.lm.train import train_lm
from semdecode.text.corpus import Corpus, corpus_from_lines
from tests.lm.reference import DATA, SENTENCES, assert_scores_as_kenlm, log10_prob, parse_arpa, probes


def trained(folder, lines, order):
    train_lm([corpus_from_lines(lines)], folder / "lm.arpa", order)
    return parse_arpa(folder / "lm.arpa")


def assert_same_rows(ours, theirs):
    assert list(ours) == list(theirs)
    np.testing.assert_allclose(list(ours.values()), list(theirs.values()), atol=2e-6)


def random_lines(seed, count, words):
    rng, vocabulary = random.Random(seed), [f"w{rank}" for rank in range(words)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, words + 1)))
    return [" ".join(rng.choices(vocabulary, cum_weights=weights, k=rng.randrange(9))) for _ in range(count)]


def test_the_model_equals_that_of_lmplz(tmp_path):
    assert_same_rows(trained(tmp_path, SENTENCES, 4), parse_arpa(DATA / "lmplz.arpa"))


@pytest.mark.parametrize(
    ("text", "order", "expected"),
    [("corpus.en", 3, "lm3.arpa.gz"), ("corpus.en", 5, "lm5.arpa.gz"), ("lm/fallback.corpus", 3, "fallback.arpa")],
)
def test_real_text_gives_the_recorded_models(shared, tmp_path, text, order, expected):
    folder = shared / "moses-goldens" / "training"
    train_lm([folder / text], tmp_path / "lm.arpa.gz", order)
    assert_same_rows(parse_arpa(tmp_path / "lm.arpa.gz"), parse_arpa(folder / "lm" / expected))


@pytest.mark.parametrize("seed", range(18))
def test_random_text_gives_what_lmplz_gives(moses_bin, tmp_path, seed):
    lines, order = random_lines(seed, 30 * (1 + seed), 10 + 7 * seed), 1 + seed % 6
    command = [moses_bin / "lmplz", "-o", str(order), "-S", "100M", "-T", tmp_path, "--vocab_estimate", "1000"]
    text = "".join(f"{line}\n" for line in lines).encode()
    theirs = subprocess.run([*command, "--discount_fallback"], input=text, check=True, capture_output=True)
    (tmp_path / "theirs.arpa").write_bytes(theirs.stdout)
    assert_same_rows(trained(tmp_path, lines, order), parse_arpa(tmp_path / "theirs.arpa"))


@pytest.mark.parametrize("seed", range(16))
def test_probabilities_sum_to_one_after_every_context(tmp_path, seed):
    order = 1 + seed % 8
    model = trained(tmp_path, ["w0", *random_lines(seed, 2 * seed, 12)], order)
    words = [ngram for ngram in model if len(ngram) == 1 and ngram != ("<s>",)]
    for context in [(), *(ngram for ngram in model if len(ngram) < order)]:
        assert sum(10 ** log10_prob(model, context + word) for word in words) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("lines", [SENTENCES, ["a b", "", "b"]], ids=["two dozen", "three"])
@pytest.mark.parametrize("order", [1, 2, 6])
def test_kenlm_loads_every_format_with_the_same_scores(tmp_path, lines, order):
    paths = [tmp_path / name for name in ("lm.arpa", "lm.binary", "lm.arpa.gz")]
    for path in paths:
        train_lm([corpus_from_lines(lines)], path, order)
    assert [path.read_bytes()[:2] for path in paths] == [b"\\d", b"mm", b"\x1f\x8b"]
    for words in probes(lines):
        assert len({score_words(load_lm(path), words)[0].tobytes() for path in paths}) == 1
    for path in paths[:2]:
        assert_scores_as_kenlm(load_lm(path), path, lines)


def test_a_binary_ends_with_the_words_that_moses_needs(tmp_path):
    train_lm([corpus_from_lines(["él vino", "vino"])], tmp_path / "lm")
    assert (tmp_path / "lm").read_bytes().endswith("<unk>\0<s>\0</s>\0él\0vino\0".encode())


def test_literal_markers_are_left_out_and_odd_white_space_is_part_of_words(tmp_path, caplog):
    expected = trained(tmp_path, ["a\x0bb c\u00a0d e"], 3)
    assert trained(tmp_path, ["a\x0bb c\u00a0d <s> <unk> e </s> <UNK>"], 3) == expected
    assert ("a\x0bb", "c\u00a0d", "e") in expected
    assert "left out 4" in caplog.text
    assert_scores_as_kenlm(load_lm(tmp_path / "lm.arpa"), tmp_path / "lm.arpa", ["c\u00a0d e"])


def test_texts_are_joined_and_their_unused_words_ignored(tmp_path):
    padded = corpus_from_lines(["unused friday", *SENTENCES[:10]])
    (tmp_path / "rest.txt").write_text("\n".join(SENTENCES[10:]), "utf-8")
    first = Corpus(padded.words[2:], padded.offsets[1:] - 2, padded.vocabulary)
    train_lm([first, tmp_path / "rest.txt"], tmp_path / "lm.arpa", 4)
    assert_same_rows(parse_arpa(tmp_path / "lm.arpa"), parse_arpa(DATA / "lmplz.arpa"))


def test_spilling_changes_nothing_and_leaves_nothing(tmp_path):
    lines = random_lines(0, 30_000, 3000)
    counts = train_lm([corpus_from_lines(lines)], tmp_path / "roomy", 4)
    train_lm([corpus_from_lines(lines)], tmp_path / "tight", 4, memory=0)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["roomy", "tight"]
    assert (tmp_path / "roomy").read_bytes() == (tmp_path / "tight").read_bytes()
    marked = [("<s>", *line.split(), "</s>") for line in lines]
    assert counts[2] == len({words[at : at + 3] for words in marked for at in range(len(words) - 2)})


@pytest.mark.parametrize(
    ("text", "order", "message"), [("", 3, "no words"), ("\n \n", 3, "no words"), ("a", 0, "order")]
)
def test_bad_input_leaves_the_earlier_model(tmp_path, text, order, message):
    (tmp_path / "text").write_text(text)
    (tmp_path / "lm.arpa").write_text("earlier")
    with pytest.raises(UserError, match=message):
        train_lm([tmp_path / "text"], tmp_path / "lm.arpa", order)
    assert (tmp_path / "lm.arpa").read_text() == "earlier"


@pytest.mark.parametrize("name", ["lm.arpa", "lm.binary"])
def test_moses_loads_the_model(moses_bin, tmp_path, name):
    train_lm([DATA / "sentences.txt"], tmp_path / name, 4)
    (tmp_path / "table").write_text("x ||| the rain is on time ||| 1\n")
    (tmp_path / "moses.ini").write_text(
        "[input-factors]\n0\n[mapping]\n0 T 0\n[feature]\nUnknownWordPenalty\n"
        "PhraseDictionaryMemory name=TM num-features=1 path=table input-factor=0 output-factor=0\n"
        f"KENLM name=LM factor=0 path={name}\n[weight]\nUnknownWordPenalty0= 1\nTM= 1\nLM= 1\n"
    )
    command = [moses_bin / "moses", "-f", "moses.ini", "-n-best-list", "-", "1"]
    best = subprocess.run(command, input="x\n", cwd=tmp_path, text=True, check=True, capture_output=True).stdout
    log10_probs, _ = score_words(load_lm(tmp_path / name), best.split("|||")[1].split())
    assert float(best.split("|||")[3]) == pytest.approx(log10_probs.sum() * np.log(10), rel=1e-5)
