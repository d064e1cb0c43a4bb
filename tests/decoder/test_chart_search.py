import math
import random

import pytest

from moses_wrappers.errors import UnsupportedError, UserError
from tests.decoder.brute_force import assert_lists_the_best, chart_derivations, distinct
from tests.decoder.random_model import NO_PRUNING, random_chart_model, random_phrase_model, random_words
from tests.decoder.test_phrase_search import decode


@pytest.mark.parametrize("seed", range(40))
def test_lists_what_brute_force_does(tmp_path, seed):
    rng, model = random.Random(seed), random_chart_model(seed)
    span = rng.choice([2, 3, 20])
    engine = model.engine(tmp_path, *NO_PRUNING, "-max-chart-span", span, "-n-best-factor", 10000)
    for _ in range(3):
        words = random_words(rng, 0, 4)
        expected, nbest = chart_derivations(model, words, span), decode(engine, " ".join(words), 40)
        assert_lists_the_best(nbest, expected, 40)
        assert_lists_the_best(decode(engine, " ".join(words), 10, True), distinct(expected), 10)
        for score, derivation in zip(nbest.scores, nbest.derivations, strict=True):
            assert derivation.alignment in [
                found[2] for found in expected if math.isclose(found[0], score, abs_tol=1e-4)
            ]


@pytest.mark.parametrize("seed", range(10))
def test_default_limits_find_the_best_of_short_sentences(tmp_path, seed):
    model, line = random_chart_model(seed), " ".join(random_words(random.Random(seed), 5, 5))
    best = decode(model.engine(tmp_path, *NO_PRUNING), line).scores
    assert decode(model.engine(tmp_path), line).scores == pytest.approx(best, abs=1e-4)


def test_the_rule_limit_keeps_one_match_per_span(tmp_path):
    model = random_chart_model(1)
    model.table_limit = 1
    lists = [decode(model.engine(tmp_path, *NO_PRUNING, "-rule-limit", limit), "a b c d", 50) for limit in (1, 0)]
    assert len(lists[0].texts) == 1 < len(lists[1].texts)


def test_a_sentence_longer_than_the_glue_span_is_translated(tmp_path):
    engine = random_chart_model(1).engine(tmp_path, "-cbp", 1, "-max-chart-span", 5)
    assert decode(engine, "a b c d z " * 300).texts[0].count("z") == 300


def test_sentence_markers_in_the_text_are_unknown_words(tmp_path):
    nbest = decode(random_chart_model(2).engine(tmp_path), "<s> </s>")
    assert sorted(nbest.unknown_words) == sorted(nbest.texts[0].split(" ")[at] for at in nbest.derivations[0].copied)
    assert sorted(nbest.unknown_words) == ["</s>", "<s>"]


@pytest.mark.parametrize("word", ["[X][X]", "[X][S]", "[X]", "[S]"])
def test_a_word_that_is_spelt_like_a_gap_or_label_is_unknown(tmp_path, word):
    engine = random_chart_model(2).engine(tmp_path)
    found, expected = (decode(engine, f"{unknown} a {unknown} b c {unknown}") for unknown in (word, "zz"))
    assert found.texts == [text.replace("zz", word) for text in expected.texts] and found.scores == expected.scores


def test_a_forced_translation_competes(tmp_path):
    model = random_chart_model(2)
    model.weights["U"] = [1]
    engine = model.engine(tmp_path, "-xml-input", "exclusive")
    assert "q r" in decode(engine, 'a <n translation="q r">z z</n> c').texts[0]


def test_no_parse_gives_no_translation(tmp_path):
    model = random_chart_model(3)
    model.tables[1] = model.tables[1][:2]
    engine = model.engine(tmp_path)
    assert [len(nbest.texts) for nbest in engine.decode_many(["a b", "", "c"])] == [0, 1, 0]


@pytest.mark.parametrize(
    ("rule", "error", "message"),
    [
        ((("a", "[X]"), ("u", "[NP]"), []), UnsupportedError, r"labels other than X and S, such as \[NP\]"),
        ((("a", "[X][X]", "[X]"), ("[X][X]", "[X]"), []), UserError, "table0:1: the alignment '' must pair each gap"),
        ((("a", "[X]"), ("[X][X]", "[X]"), [(0, 0)]), UserError, "table0:1: the alignment '0-0' must pair"),
        ((("a", "[X][X]", "[X]"), ("[S]", "u", "[X]"), [(1, 0)]), UserError, "table0:1: a label such as .X. can only"),
        ((("[X]", "a", "[X]"), ("[X][X]", "[X]"), [(0, 0)]), UserError, "table0:1: a label such as .X. can only"),
        ((("a", "[X]"), ("[X][X]|f", "[X]"), []), UserError, "table0:1: the alignment '' must pair each gap"),
        ((("a", "[X]"), ("u",), []), UserError, "table0:1: the source side ends in a label"),
    ],
)
def test_bad_rules_are_refused(tmp_path, rule, error, message):
    model = random_chart_model(3)
    model.tables[0].insert(0, (*rule[:2], [0.5, 0.5], rule[2]))
    with pytest.raises(error, match=message):
        model.engine(tmp_path)


def test_a_table_for_the_other_search_is_refused(tmp_path):
    chart, phrase = random_chart_model(3), random_phrase_model(3)
    chart.tables[0], phrase.tables[0] = phrase.tables[0], chart.tables[0]
    with pytest.raises(UserError, match="table0: chart search needs rules"):
        chart.engine(tmp_path)
    with pytest.raises(UserError, match="table0: this is a rule table"):
        phrase.engine(tmp_path)
