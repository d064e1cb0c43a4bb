import io
import random

import numpy as np
import pytest

from semdecode.lm.arpa import read_arpa
from semdecode.lm.load import load_lm
from semdecode.lm.probing import extend_left
from semdecode.lm.probing_writer import write_probing
from semdecode.lm.query import score_words
from semdecode.lm.scratch import Scratch
from tests.lm.reference import DATA, format_arpa, log10_prob, parse_arpa, probes, sentence_scores


def test_the_file_is_the_one_that_build_binary_writes(tmp_path):
    scratch, file = Scratch(tmp_path, 0), io.BytesIO()
    spellings = "".join(f"{ngram[0]}\0" for ngram in parse_arpa(DATA / "lmplz.arpa") if len(ngram) == 1).encode()
    write_probing(read_arpa(DATA / "lmplz.arpa", scratch), file, scratch, spellings=spellings)
    theirs = load_lm(DATA / "probing.binary")
    expected = bytearray(theirs.data)
    expected[theirs.ngrams[0].offset + 8 + 3] |= 0x80  # KenLM misses that nothing ends in <s> when its logarithm is +0
    assert file.getvalue() == expected


def pruned_model(rng, order):
    """Random n-grams of a few sentences, most of which lack their context or suffix."""
    sentences = [rng.choices("abcdef", k=12) for _ in range(8)]
    ngrams = [(word,) for word in ["<unk>", "<s>", "</s>", *"abcdef"]]
    for words in sentences:
        marked = ("<s>", *words, "</s>")
        for length in range(2, order + 1):
            starts = range(len(marked) - length + 1)
            ngrams += [marked[at : at + length] for at in starts if rng.random() < (0.8 if length == order else 0.05)]
    model = {ngram: (-rng.randrange(64) / 16, -rng.randrange(3) / 4 * (len(ngram) < order)) for ngram in ngrams}
    return model, [" ".join(words) for words in sentences]


def stored_weights(model, order):
    """Probabilities and back-offs by key, decoded without the product's queries."""
    offset, count, size = model.ngrams[order - 1]
    records = model.data[offset : offset + count * size].reshape(count, size)
    if order == 1:
        return dict(enumerate(records[:-1].copy().view("<f4")))
    keys = records[:, :8].copy().view("<u8").ravel().tolist()
    return {key: weights for key, weights in zip(keys, records[:, 8:].copy().view("<f4"), strict=True) if key}


def key_of(ids):
    return ids[0] if len(ids) == 1 else extend_left(key_of(ids[1:]), ids[0]) % 2**64


@pytest.mark.parametrize("order", [2, 3, 4, 6, 9])
def test_a_pruned_model_is_completed_and_flagged(tmp_path, order):
    reference, sentences = pruned_model(random.Random(order), order)
    (tmp_path / "lm.arpa").write_text(format_arpa(reference))
    model = load_lm(tmp_path / "lm.arpa")
    for words in probes(sentences):
        assert score_words(model, words)[0].tolist() == sentence_scores(reference, words)

    ids = {ngram[0]: number for number, ngram in enumerate(reference) if len(ngram) == 1}
    complete = {ngram[start:stop] for ngram in reference for stop in range(1, len(ngram) + 1) for start in range(stop)}
    suffixes, contexts = {ngram[1:] for ngram in complete}, {ngram[:-1] for ngram in complete}
    for length in range(1, order + 1):
        stored = stored_weights(model, length)
        for ngram in (ngram for ngram in complete if len(ngram) == length):
            prob, *backoff = stored.pop(key_of([ids[word] for word in ngram]))
            assert (-abs(prob), np.signbit(prob)) == (log10_prob(reference, ngram), ngram not in suffixes)
            assert backoff != [0] or np.signbit(backoff[0]) == (ngram not in contexts)
        assert not stored
