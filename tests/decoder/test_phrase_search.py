import dataclasses
import random

import numpy as np
import pytest

from moses_wrappers.errors import UserError
from moses_wrappers.source import Source
from semdecode.decoder import worker
from semdecode.decoder.decoder import Decoder
from tests.decoder.brute_force import assert_lists_the_best, distinct, phrase_derivations
from tests.decoder.random_model import NO_PRUNING, plf, random_lattice, random_lm, random_phrase_model, random_words


def as_lattice(words):
    return [[(word, 1, 1)] for word in words]


def decode(engine, line, size=1, distinct=False):
    nbest = next(engine.decode_many([line], size, distinct))
    assert nbest.features @ engine.model.spec.flatten(engine.weights) == pytest.approx(nbest.scores, abs=1e-3)
    return nbest


@pytest.mark.parametrize("seed", range(60))
def test_lists_what_brute_force_does(tmp_path, seed):
    rng = random.Random(seed)
    mapping = rng.choice([("0 T 0",)] * 3 + [("0 T 0", "1 T 1"), ("0 T 0", "0 T 1")])
    model, limit = random_phrase_model(seed, mapping), rng.choice([-1, 0, 2, 3, 4])
    engine = model.engine(tmp_path, *NO_PRUNING, "-dl", limit, "-search-algorithm", seed % 2)
    for _ in range(3):
        words = random_words(rng, high=5 if len(mapping) == 1 else 4)
        assert_lists_the_best(
            decode(engine, " ".join(words), 40), phrase_derivations(model, as_lattice(words), limit), 40
        )


@pytest.mark.parametrize("seed", range(20))
def test_lattices(tmp_path, seed):
    rng, model = random.Random(seed), random_phrase_model(seed)
    limit, lattice = rng.choice([-1, 0, 2, 3]), random_lattice(rng, 4)
    engine = model.engine(tmp_path, *NO_PRUNING, "-dl", limit, "-inputtype", 2)
    assert_lists_the_best(decode(engine, plf(lattice), 40), phrase_derivations(model, lattice, limit), 40)


@pytest.mark.parametrize("seed", range(8))
def test_confusion_networks(tmp_path, seed):
    rng, model = random.Random(seed), random_phrase_model(seed)
    known = sorted({source[0] for source, *_ in model.tables[0] if len(source) == 1})
    lattice = [[(word, round(rng.random(), 3), 1) for word in rng.sample(known, 2)] for _ in range(3)]
    text = "\n".join(" ".join(f"{word} {probability}" for word, probability, _ in column) for column in lattice)
    engine = model.engine(tmp_path, *NO_PRUNING, "-inputtype", 1)
    assert_lists_the_best(decode(engine, text, 40), phrase_derivations(model, lattice, -1), 40)


@pytest.mark.parametrize("seed", range(10))
def test_distinct_lists_look_as_far_as_the_factor_says(tmp_path, seed):
    model, words = random_phrase_model(seed), random_words(random.Random(seed), 4, 5)
    expected = phrase_derivations(model, as_lattice(words), -1)
    engine = model.engine(tmp_path, *NO_PRUNING, "-n-best-factor", 2)
    assert_lists_the_best(decode(engine, " ".join(words), 20, True), distinct(expected[:40]), 20)
    unlimited = Decoder(engine.model, engine.weights, dataclasses.replace(engine.options, n_best_factor=None))
    assert_lists_the_best(unlimited.decode(Source(words), 100, True), distinct(expected), 100)


def keeps_to_wall(steps, wall):
    """Only a phrase that starts at the first gap may cross the wall, or lie beyond it while that gap does not."""
    covered = set()
    for start, stop, *_ in steps:
        gap = min(set(range(stop + 1)) - covered)
        if start != gap and gap < wall < stop:
            return False
        covered |= set(range(start, stop))
    return True


@pytest.mark.parametrize("seed", range(6))
def test_walls_and_zones(tmp_path, seed):
    model, words = random_phrase_model(seed), random_words(random.Random(seed), 5, 5)
    engine = model.engine(tmp_path, *NO_PRUNING, "-xml-input", "exclusive", "-max-phrase-length", 1)

    def check(line, is_allowed):
        expected = phrase_derivations(model, as_lattice(words), -1, lambda steps: len(steps) == 5 and is_allowed(steps))
        assert_lists_the_best(decode(engine, line.format(*words), 200), expected, 200)

    def zone_order(steps):
        return [(at, step[0]) for at, step in enumerate(steps) if 1 <= step[0] <= 3]

    def is_together(steps):
        return zone_order(steps)[2][0] - zone_order(steps)[0][0] == 2

    check("{} {} <wall/> {} {} {}", lambda steps: keeps_to_wall(steps, 2))
    check("{} <zone> {} {} {} </zone> {}", is_together)
    check("{} <zone> {} <wall/> {} {} </zone> {}", lambda steps: is_together(steps) and zone_order(steps)[0][1] == 1)


@pytest.mark.parametrize(("mode", "always"), [("exclusive", True), ("constraint", True), ("inclusive", False)])
def test_forced_translations(tmp_path, mode, always):
    model = random_phrase_model(1)
    model.weights["U"] = [1]
    engine = model.engine(tmp_path, *NO_PRUNING, "-xml-input", mode, "-dl", 0)
    texts = decode(engine, 'a <n translation="q r" prob="0.5">b</n> c', 1000).texts
    assert any("q r" in text for text in texts)
    assert all("q r" in text for text in texts) == always


@pytest.mark.parametrize("flags", [["-s", 1], ["-search-algorithm", 1, "-cbp", 1], ["-b", 0.9], ["-edc"], ["-du"]])
@pytest.mark.parametrize("limit", [3, 6, 70, -1])
def test_a_narrow_search_gives_a_legal_derivation(tmp_path, flags, limit):
    words = random_words(random.Random(limit), 100, 100)
    nbest = decode(random_phrase_model(limit).engine(tmp_path, *flags, "-dl", limit), " ".join(words), 3)
    for derivation in nbest.derivations:
        assert sorted(at for start, stop, _ in derivation.phrases for at in range(start, stop)) == list(range(100))
        stops = [0, *(phrase.stop for phrase in derivation.phrases)]
        assert limit < 0 or all(
            abs(p.start - stop) <= limit for p, stop in zip(derivation.phrases, stops, strict=False)
        )
    assert len(nbest.derivations) == 3


@pytest.mark.parametrize("seed", range(10))
def test_default_limits_find_the_best_of_short_sentences(tmp_path, seed):
    model, line = random_phrase_model(seed), " ".join(random_words(random.Random(seed), 8, 8))
    best = decode(model.engine(tmp_path, *NO_PRUNING, "-dl", 6), line).scores
    assert decode(model.engine(tmp_path, "-dl", 6), line).scores == pytest.approx(best, abs=1e-4)


def test_option_limits(tmp_path):
    model = random_phrase_model(3)
    model.table_limit = 0
    lists = [
        decode(model.engine(tmp_path, *NO_PRUNING, "-dl", 0, *flags), "a b c d", 1000).scores
        for flags in ([], ["-max-trans-opt-per-coverage", 1], ["-tot", 1])
    ]
    model.table_limit = 1
    expected = [score for score, _ in phrase_derivations(model, as_lattice("abcd"), 0)]
    assert len(lists[0]) > len(expected)
    assert lists[1] == lists[2] == pytest.approx(expected, abs=1e-4)


def test_all_weights_zero(tmp_path):
    model = random_phrase_model(2)
    model.weights = {name: [0] * len(values) for name, values in model.weights.items()}
    assert decode(model.engine(tmp_path, "-dl", 6), "a b c d " * 20, 5).scores == [0] * 5


def test_threads_other_weights_and_little_memory_change_nothing(tmp_path, monkeypatch):
    rng, model = random.Random(0), random_phrase_model(4)
    lines = [" ".join(random_words(rng, 0, 30)) for _ in range(60)] + ["a b c " * 500]

    def results(engine):
        return [(nbest.texts, nbest.scores) for nbest in engine.decode_many(lines, 3)]

    expected = results(model.engine(tmp_path, "-dl", 6, "-s", 20))
    monkeypatch.setattr(worker, "ARENA_BYTES", 256)
    monkeypatch.setattr(worker, "STORE_BYTES", 256)
    engine = model.engine(tmp_path, "-dl", 6, "-s", 20, threads=3)
    assert results(engine.with_weights({"W": [5.0]})) != expected
    assert results(engine) == expected


def test_an_input_that_needs_too_much_memory_is_refused_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "ARENA_BYTES", 1 << 20)
    monkeypatch.setattr(worker, "MOST_BYTES", 1 << 21)
    engine = random_phrase_model(4).engine(tmp_path, *NO_PRUNING)
    with pytest.raises(UserError, match="line 1: decoding this input needs more than"):
        decode(engine, "a b c d " * 10)
    assert np.isfinite(decode(engine, "a b").scores[0])


def test_a_word_that_the_lm_rules_out_still_gets_a_translation(tmp_path):
    model = random_phrase_model(1)
    model.lms, model.weights["L0"] = [random_lm(random.Random(0)) | {("<unk>",): (-np.inf, 0)}], [0.5]
    model.weights.pop("L1", None)
    assert next(model.engine(tmp_path).decode_many(["z"])).texts == ["z"]
