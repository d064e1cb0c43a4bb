import pytest
from hypothesis import given
from hypothesis import strategies as st

from semdecode.combination.network import least_risky, network, slots
from semdecode.evaluation.ter import align

texts = st.lists(st.sampled_from("abcde"), max_size=9).map(" ".join)


def test_a_block_is_shifted_to_where_the_backbone_has_it():
    found = align(["at", "night", "the", "big", "cat", "eats", "fish"], ["the", "cat", "eats", "meat", "at", "night"])
    assert found == (["the", "cat", "eats", "fish", "at", "night"], [[], ["big"], [], [], [], [], []])


@given(st.lists(texts, min_size=2, max_size=4))
def test_a_network_holds_every_hypothesis_and_the_backbone_in_order(hypotheses):
    found = list(slots(hypotheses, 1))
    assert all(any(slot) for slot in found)
    paths = [[slot[system] for slot in found if slot[system]] for system in range(len(hypotheses))]
    assert paths[1] == hypotheses[1].split()
    assert [*map(sorted, paths)] == [sorted(hypothesis.split()) for hypothesis in hypotheses]


def test_posteriors_are_the_normalised_weights_of_the_voters():
    first, second = (line.split() for line in network(["a b", "a", "a b"], [2, 1, 1], 1).split("\n"))
    assert first == ["a", "1", "1", "1", "1", "1"]
    assert (second[0], second[6]) == ("b", "*EPS*")
    dissent = pytest.approx(0.3679, abs=1e-4)
    assert [*map(float, second[1:6] + second[7:])] == [0.75, dissent, 1, dissent, 1, 0.25, 1, dissent, 1, dissent]


def test_the_backbone_is_closest_to_the_others_unless_weights_say_otherwise():
    hypotheses = ["a b c d x", "a b c d e", "y b c d e"]
    assert least_risky(hypotheses, [1, 1, 1]) == 1
    assert least_risky(hypotheses, [1, 1, 9]) == 2


def test_a_long_repetitive_sentence_is_aligned():
    assert align(["a", "b"] * 500, ["a", "a", "b", "b"] * 250).placed.count(None) < 300
