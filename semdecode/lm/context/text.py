"""Text as the context LM sees it: one array of word ids, with a boundary before and after every sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.lm.counting import START_ID, mark_sentences
from semdecode.lm.scratch import Scratch
from semdecode.text.corpus import Corpus

UNKNOWN, BOUNDARY = 0, 1  # the boundary is predicted as </s>, and is <s> to what follows it


class Text(NamedTuple):
    words: NDArray[np.int32]
    spellings: list[str]  # by id
    hashes: NDArray[np.int64]  # by id


def join_corpora(corpora: Sequence[Corpus], scratch: Scratch) -> Text:
    """The vocabulary is that of an n-gram model, less <s>."""
    marked, vocabulary = mark_sentences(corpora, scratch)
    words = marked[marked != START_ID] - 1
    words[0] = BOUNDARY
    spellings = list(vocabulary)
    del spellings[START_ID]
    return Text(words, spellings, np.delete(vocabulary.hashes, START_ID))


def sentence_numbers(words: NDArray[np.int32]) -> NDArray[np.int32]:
    """For each token but the first boundary, the number of its sentence."""
    return np.cumsum(words[:-1] == BOUNDARY, dtype=np.int32) - 1


def select(values: NDArray[np.int32], chosen: NDArray[np.bool_]) -> NDArray[np.int32]:
    """The words or states of whole sentences. `chosen` has a flag for each token but the first boundary."""
    return values[np.append(True, chosen)]
