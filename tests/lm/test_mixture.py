import random

import numpy as np
import pytest

from semdecode.lm.load import load_lm
from semdecode.lm.mixture import Components, fit_weights
from semdecode.lm.query import score_corpus, score_words
from semdecode.lm.scratch import Scratch
from semdecode.lm.train import train_lm, write_binary
from semdecode.text.corpus import corpus_from_lines

ORDER = 3
WEIGHTS = np.array([0.5, 0.2, 0.3])


def text(words, seed, lines=60):
    rng = random.Random(seed)
    return [" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(lines)]


TEXTS = text("abcde", 1), text("cdefg", 2)


def components(folder, sample):
    texts = [[corpus_from_lines(lines)] for lines in TEXTS]
    return Components(texts, ORDER, corpus_from_lines(sample), Scratch(folder, 1 << 20))


def mixed(folder, whole_orders):
    found = components(folder, ["c"])
    with (folder / "mixed").open("wb") as file:
        write_binary(found.mixed(WEIGHTS, whole_orders, [0]), found.vocabulary, file, Scratch(folder, 1 << 20))
    return load_lm(folder / "mixed")


def test_each_component_scores_as_its_own_model_does(tmp_path):
    sample = text("cde", 3)
    probs = components(tmp_path, sample).sample.probs
    for column, lines in enumerate([*TEXTS, TEXTS[0] + TEXTS[1]]):
        train_lm([corpus_from_lines(lines)], tmp_path / str(column), ORDER)
        expected = score_corpus(load_lm(tmp_path / str(column)), corpus_from_lines(sample))[0]
        assert np.log10(probs[:, column]) == pytest.approx(expected, abs=1e-4)


def test_a_seen_ngram_has_the_probability_of_the_mixture(tmp_path):
    seen = TEXTS[0] + TEXTS[1]
    expected = components(tmp_path, seen).sample.probs @ WEIGHTS
    assert 10 ** score_corpus(mixed(tmp_path, ORDER), corpus_from_lines(seen))[0] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("whole_orders", [1, 2, 3])
def test_every_context_sums_to_one(tmp_path, whole_orders):
    model = mixed(tmp_path, whole_orders)
    for history in map(str.split, ["", *text("abcdefgz", 4, lines=25)]):
        words = sum(10 ** score_words(model, [*history, word])[0][-2] for word in "abcdefgz")
        assert words + 10 ** score_words(model, history)[0][-1] == pytest.approx(1, abs=1e-4)


def test_em_finds_the_weights_that_made_the_words():
    rng = np.random.default_rng(0)
    models = rng.dirichlet(np.full(200, 0.1), 3).T.astype(np.float32) + 1e-9
    words = rng.choice(200, 50_000, p=(mixture := models @ WEIGHTS) / mixture.sum())
    assert fit_weights(models[words], np.full(3, 1 / 3)) == pytest.approx(WEIGHTS, abs=0.02)
