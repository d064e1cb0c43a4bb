import random

import pytest
from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

from semdecode.routing import multiwords
from semdecode.text.corpus import corpus_from_lines


def sentences(*planted):
    """Random words, and each planted string 20 times."""
    words, draw = [f"w{number}" for number in range(200)], random.Random(1)
    lines = [" ".join(draw.choices(words, k=8)) for _ in range(1000)]
    return [f"{line} {planted[at // 20]}" if at < 20 * len(planted) else line for at, line in enumerate(lines)]


def test_expressions_cross_neither_marks_nor_lines():
    lines = sentences("sin embargo", "a b c d e", "uno , dos 3 cuatro", "x &quot; y") + ["fin", "principio"] * 20
    parts = {"a b", "b c", "c d", "d e", "a b c", "b c d", "c d e", "a b c d", "b c d e"}
    assert set(multiwords.find_multiwords(corpus_from_lines(lines))) == {"sin embargo"} | parts


def test_pairs_agree_with_nltks_own_finder():
    draw = random.Random(2)
    words = [f"w{draw.randrange(300)}" for _ in range(9000)]
    for number in range(40):
        for at in draw.sample(range(0, 9000, 2), 2 + number // 4):
            words[at : at + 2] = f"w{number}", f"w{number + 100}"
    finder = BigramCollocationFinder.from_words(words)
    finder.apply_freq_filter(5)
    expected = {" ".join(pair) for pair in finder.above_score(BigramAssocMeasures.likelihood_ratio, 30)}
    assert 10 < len(expected) < 40
    assert set(multiwords.find_multiwords(corpus_from_lines([" ".join(words)]))) == expected


def test_a_large_corpus_is_sampled(monkeypatch):
    monkeypatch.setattr(multiwords, "_MOST_TOKENS", 5000)
    lines = sentences("sin embargo") + ["par uno", "impar dos"] * 20
    assert set(multiwords.find_multiwords(corpus_from_lines(lines))) == {"sin embargo", "par uno"}


@pytest.mark.parametrize("lines", [[], [""], ["a"], ["a " * 99], [". ,"] * 9])
def test_texts_without_expressions(lines):
    assert multiwords.find_multiwords(corpus_from_lines(lines)) == []
