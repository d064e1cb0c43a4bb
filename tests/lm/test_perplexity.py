import pytest

from semdecode.lm.load import load_lm
from semdecode.lm.perplexity import perplexity
from semdecode.text.corpus import corpus_from_lines
from tests.lm.reference import DATA, parse_arpa, probes, sentence_scores


def test_unknown_words_are_counted_and_left_out():
    reference, sentences = parse_arpa(DATA / "lmplz.arpa"), probes()
    scored = [pair for words in sentences for pair in zip([*words, ""], sentence_scores(reference, words), strict=True)]
    known = [score for word, score in scored if word != "zebra"]
    copies = 150  # more than one batch
    found = perplexity(load_lm(DATA / "probing.binary"), corpus_from_lines([*map(" ".join, sentences)] * copies))
    assert found.perplexity == pytest.approx(10 ** (-sum(known) / len(known)))
    assert (found.unknown, found.tokens) == (copies * (len(scored) - len(known)), copies * len(scored))


def test_literal_markers_are_unknown_words():
    model = load_lm(DATA / "probing.binary")
    found = perplexity(model, corpus_from_lines(["rain </s> <s> the <unk>"]))
    assert found == perplexity(model, corpus_from_lines(["rain zebra zebra the zebra"]))
