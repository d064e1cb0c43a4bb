import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moses_wrappers.errors import UserError
from semdecode.speech.formats import paths
from semdecode.speech.formats.graph import Arc, graph_utterance


@st.composite
def graphs(draw):
    last = draw(st.integers(1, 6))
    spans = [(node, node + 1) for node in range(last)]
    spans += draw(
        st.lists(st.lists(st.integers(0, last), min_size=2, max_size=2, unique=True).map(sorted), max_size=12)
    )
    words, scores = st.sampled_from(["a", "b", "cc", ""]), st.integers(-12, 2).map(lambda quarters: quarters / 4)
    return draw(st.permutations([Arc(start, end, draw(words), draw(scores)) for start, end in spans])), last


def all_paths(arcs, node, last):
    if node == last:
        return [[]]
    return [[arc, *rest] for arc in arcs if arc.start == node for rest in all_paths(arcs, arc.end, last)]


def said(path):
    return tuple(arc.word for arc in path if arc.word)


def total(path):
    return sum(arc.score for arc in path)


@given(graphs(), st.integers(1, 12))
def test_the_best_distinct_paths_are_those_of_brute_force(graph, k):
    arcs, last = graph
    best = {said(path): total(path) for path in sorted(all_paths(arcs, 0, last), key=total)}
    found = graph_utterance("u", arcs, 0, last, k).hypotheses
    assert [hypothesis.score for hypothesis in found] == sorted(best.values(), reverse=True)[:k]
    assert all(best[hypothesis.words] == hypothesis.score for hypothesis in found)
    assert len({hypothesis.words for hypothesis in found}) == len(found)


@given(graphs())
def test_a_confidence_lies_between_the_mass_of_its_path_and_of_all_paths_with_its_word(graph):
    arcs, last = graph
    every = all_paths(arcs, 0, last)
    whole = sum(math.exp(total(path)) for path in every)
    for hypothesis in graph_utterance("u", arcs, 0, last, 5).hypotheses:
        for word, confidence in zip(hypothesis.words, hypothesis.confidences, strict=True):
            most = sum(math.exp(total(path)) for path in every if word in said(path)) / whole
            assert math.exp(hypothesis.score) / whole - 1e-9 <= confidence <= most + 1e-9


def test_a_word_on_parallel_branches_gets_their_summed_mass():
    arcs = [Arc(0, 1, "la", math.log(0.5)), Arc(0, 2, "la", math.log(0.3)), Arc(0, 3, "una", math.log(0.2))]
    arcs += [Arc(1, 4, "casa", 0), Arc(2, 4, "caza", 0), Arc(3, 4, "casa", 0)]
    found = graph_utterance("u", arcs, 0, 4, 3).hypotheses
    assert [hypothesis.confidences for hypothesis in found] == [
        pytest.approx(pair) for pair in [(0.8, 0.7), (0.8, 0.3), (0.2, 0.7)]
    ]


def test_countless_paths_that_spell_few_sentences():
    arcs = [Arc(node, node + 1, "no", -copy / 1000) for node in range(300) for copy in range(5)]
    arcs += [Arc(0, 300, "sí", -500.0)]
    found = graph_utterance("u", arcs, 0, 300, 100).hypotheses
    assert [(hypothesis.words, hypothesis.score) for hypothesis in found] == [(("no",) * 300, 0), (("sí",), -500)]


def test_countless_distinct_paths():
    arcs = [Arc(node, node + 1, word, score) for node in range(200) for word, score in (("a", 0), ("b", -1))]
    found = graph_utterance("u", arcs, 0, 200, 1000).hypotheses
    assert [hypothesis.words.count("b") for hypothesis in found] == [0] + [1] * 200 + [2] * 799


def test_too_many_nodes_for_k_are_refused(monkeypatch):
    monkeypatch.setattr(paths, "MAX_PREFIXES", 10)
    with pytest.raises(UserError, match="2 nodes allows a k of 5"):
        graph_utterance("u", [Arc(0, 1, "a", 0)], 0, 1, 6)
