from itertools import chain, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semdecode.storage.atomic import write_lines
from semdecode.text.corpus import corpus_from_lines, load_corpus, read_corpus


def sentences(corpus):
    words = list(corpus.vocabulary)
    return [[words[word] for word in corpus.words[start:stop]] for start, stop in pairwise(corpus.offsets)]


@given(st.lists(st.lists(st.text("abñ\x0b\xa0", min_size=1, max_size=10), max_size=5)), st.sampled_from(" \t\r\0"))
def test_words_are_split_at_blanks_only_and_numbered_as_they_appear(text, blank):
    corpus = corpus_from_lines(f" {blank.join(words)}{blank}" for words in text)
    assert sentences(corpus) == text
    assert list(corpus.vocabulary) == list(dict.fromkeys(chain.from_iterable(text)))


@pytest.mark.parametrize("size", [0, 60_000])
def test_a_file_is_streamed_to_a_folder_and_mapped(tmp_path, size):
    text = [[f"word-{line}", "and", f"word-{line // 2}"] for line in range(size)]
    write_lines(tmp_path / "text.gz", map(" ".join, text))
    assert sentences(read_corpus(tmp_path / "text.gz", tmp_path / "corpus")) == text
    assert sentences(load_corpus(tmp_path / "corpus")) == text
