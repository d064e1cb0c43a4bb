"""Text as the context LM sees it: one array of word ids, with a boundary before and after every sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.lm.counting import START_ID, mark_sentences
from semdecode.lm.scratch import Scratch
from semdecode.text.corpus import Corpus

UNKNOWN, BOUNDARY = 0, 1  # the boundary is predicted as </s>, and is <s> to what follows it
RUN = 200  # sentences that are kept or left out together, so that documents mostly stay whole


class Text(NamedTuple):
    words: NDArray[np.int32]
    spellings: list[str]  # by id
    hashes: NDArray[np.int64]  # by id


def thin_corpora(corpora: Sequence[Corpus], most_tokens: int) -> list[Corpus]:
    """Share out about so many tokens equally. A corpus within its share stays whole, and leaves the rest to others."""
    thinned = list(corpora)
    for done, at in enumerate(np.argsort([count_tokens(corpus) for corpus in corpora], kind="stable")):
        share = most_tokens // (len(corpora) - done)
        if count_tokens(corpora[at]) > share:
            thinned[at] = _thin(corpora[at], share / count_tokens(corpora[at]))
        most_tokens -= count_tokens(thinned[at])
    return thinned


def count_tokens(corpus: Corpus) -> int:
    return len(corpus.words) + len(corpus)


def _thin(corpus: Corpus, fraction: float) -> Corpus:
    """Evenly spaced runs of sentences."""
    starts = np.arange(0, len(corpus), RUN / max(fraction, RUN / len(corpus))).astype(np.int64)
    runs = [corpus.offsets[start : start + RUN + 1] for start in starts]
    words = np.concatenate([corpus.words[run[0] : run[-1]] for run in runs])
    return Corpus(words, np.concatenate([[0], *map(np.diff, runs)]).cumsum(), corpus.vocabulary)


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
    return values.compress(np.append(True, chosen))
