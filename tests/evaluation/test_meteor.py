import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semdecode.evaluation.meteor import Meteor, align

sentences = st.lists(st.sampled_from(["a", "as", "b", "bs", "c"]), max_size=6)


def first_letter(word):
    return word[0]


def all_alignments(words, reference, at=0, taken=()):
    if at == len(words):
        yield {}
        return
    yield from all_alignments(words, reference, at + 1, taken)
    for to, word in enumerate(reference):
        if to not in taken and word[0] == words[at][0]:
            yield from ({at: to} | rest for rest in all_alignments(words, reference, at + 1, (*taken, to)))


def merit(links):
    return len(links), -sum(links.get(at - 1) != to - 1 for at, to in links.items())


def score(meteor, translation, *references):
    return meteor.sentence_scores(meteor.count([translation], references))[0]


@given(sentences, sentences)
def test_alignment_has_the_most_links_and_then_the_fewest_chunks(words, reference):
    links = align(words, reference, first_letter)
    assert len(set(links.values())) == len(links)
    assert all(words[at][0] == reference[to][0] for at, to in links.items())
    assert merit(links) == max(map(merit, all_alignments(words, reference)))


def test_an_exact_match_is_preferred_to_a_stem():
    assert align(["as"], ["a", "as"], first_letter) == {0: 1}
    assert align(["as", "b"], ["a", "b", "as", "b"], first_letter) == {0: 2, 1: 3}


def test_a_score_worked_by_hand():
    meteor = Meteor("en", ["the on"])
    matched = 0.25 + 0.6 * 0.75 + 0.25 + 0.75  # the, cats by its stem, on, mats
    precision, recall = matched / (2 * 0.25 + 3 * 0.75), matched / (3 * 0.25 + 3 * 0.75)
    expected = precision * recall / (0.85 * precision + 0.15 * recall) * (1 - 0.6 * (3 / 4) ** 0.2)
    assert score(meteor, "The cats lay on mats", "the cat sat on the mats") == pytest.approx(expected)


def test_the_best_reference_counts_and_case_and_spacing_do_not():
    assert score(Meteor("es"), "La casa .", "un perro", "la casa.") == 1


@pytest.mark.parametrize(("translation", "reference"), [("", "a"), ("a", ""), ("", ""), ("a", "b")])
def test_nothing_in_common_scores_zero(translation, reference):
    assert score(Meteor(), translation, reference) == 0


def test_other_languages_have_no_stems_and_say_so():
    assert score(Meteor("cs"), "cats", "cat") == 0 < score(Meteor("en"), "cats", "cat")
    assert "lang:other|match:exact|" in Meteor("cs").signature


def test_a_corpus_is_scored_by_its_summed_counts():
    meteor = Meteor()
    rows = np.concatenate([meteor.count(["a b c"], ["a b c"]), meteor.count(["d"], ["e"])])
    assert meteor.corpus_score(rows) == pytest.approx(0.75)


def test_one_word_repeated_many_times_is_aligned():
    assert score(Meteor(), "la " * 300, "la " * 300) == 1
