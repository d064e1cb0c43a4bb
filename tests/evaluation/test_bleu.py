import gzip
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU

from semdecode.evaluation.bleu import corpus_bleu, count_matches, sentence_bleu

texts = st.lists(st.sampled_from(["a", "b", "A", "ñandú", "internationalisation"]), max_size=12).map(" ".join)


def test_counts_equal_those_of_moses(shared):
    folder = shared / "moses-goldens/mert"
    references = (folder / "reference").read_text("utf-8").splitlines()
    rows = [line.split("|||") for line in gzip.decompress((folder / "nbest.gz").read_bytes()).decode().splitlines()]
    counts = [
        count_matches([row[1] for row in entries], [references[sentence]])
        for sentence, entries in itertools.groupby(rows, lambda row: int(row[0]))
    ]
    assert np.array_equal(np.concatenate(counts), np.loadtxt(folder / "bleu-stats.gz"))


@given(st.lists(texts, min_size=1, max_size=4), st.lists(texts, min_size=1, max_size=3))
def test_counts_and_sentence_scores_equal_sacrebleu(translations, references):
    counts = count_matches(translations, references)
    for translation, row, score in zip(translations, counts, sentence_bleu(counts), strict=True):
        plain = BLEU(tokenize="none").corpus_score([translation], [[text] for text in references])
        assert (list(row[:8:2]), list(row[1:8:2]), row[8]) == (plain.counts, plain.totals, plain.ref_len)
        smoothed = BLEU(tokenize="none", smooth_method="add-k", effective_order=True)
        assert 100 * score == pytest.approx(smoothed.sentence_score(translation, references).score)


@given(st.lists(st.tuples(texts, texts, texts), min_size=1, max_size=5))
def test_corpus_score_equals_sacrebleu(corpus):
    counts = np.concatenate([count_matches(row[:1], row[1:]) for row in corpus])
    translations, *references = zip(*corpus, strict=True)
    assert 100 * corpus_bleu(counts) == pytest.approx(
        BLEU(tokenize="none").corpus_score(translations, references).score
    )


def test_only_blanks_and_tabs_split_words():
    assert count_matches([" a \t b\xa0c "], ["a b c"]).tolist() == [[1, 2, 0, 1, 0, 0, 0, 0, 3]]


def test_no_translations_give_no_rows():
    assert count_matches([], ["a"]).shape == (0, 9)


@pytest.mark.parametrize(("translations", "references"), [(["a"], []), (["a\nb"], ["a"])])
def test_misuse_is_refused(translations, references):
    with pytest.raises(ValueError, match="BLEU takes"):
        count_matches(translations, references)
