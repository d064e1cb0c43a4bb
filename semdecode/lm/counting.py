"""Count the n-grams of a text, one order after another, in linear time.

We keep the text's positions sorted by the n words that end there, read from right to left. Moving each position one
word on, and dealing them out in turn by that word, sorts them for n + 1. N-grams are numbered in that order, which is
the order in which KenLM's lmplz lists them.
"""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.kernels.jit import kernel
from semdecode.lm.markers import END_WORD, MARKERS, START_WORD, UNKNOWN_WORD
from semdecode.lm.ngrams import batch_slices
from semdecode.lm.scratch import Scratch
from semdecode.text.corpus import Corpus
from semdecode.text.interning import VocabularyBuilder
from semdecode.text.vocabulary import Vocabulary

UNKNOWN_ID, START_ID, END_ID = range(3)
MAX_TOKENS = 2**31 - 1

_NONE = -1

_log = logging.getLogger(__name__)


class MarkedText(NamedTuple):
    """One <unk>, so that every word id occurs, and then each sentence between <s> and </s>."""

    words: NDArray[np.int32]
    vocabulary: Vocabulary


class CountedOrder(NamedTuple):
    """Arrays by n-gram. Contexts and suffixes are numbers in the order below; for unigrams they are 0."""

    ends: NDArray[np.int32]  # a place in the text where it ends
    contexts: NDArray[np.int32]
    suffixes: NDArray[np.int32]
    counts: NDArray[np.int32]  # adjusted: how many different words precede it, unless it is longest or starts with <s>


def mark_sentences(corpora: Sequence[Corpus], scratch: Scratch) -> MarkedText:
    """Join corpora, numbering the words that they use by first appearance and leaving out literal markers."""
    size = 1 + sum(len(corpus.words) + 2 * len(corpus) for corpus in corpora)
    if size > MAX_TOKENS:
        raise UserError(f"the text has {size:,} words and sentence markers, and the limit is {MAX_TOKENS:,}; use less")
    builder = VocabularyBuilder()
    builder.intern_words([UNKNOWN_WORD, START_WORD, END_WORD])
    words, filled = scratch.zeros(size, np.int32), 1
    for corpus in corpora:
        filled = _copy_sentences(corpus.words, corpus.offsets, _intern_used_words(corpus, builder), words, filled)
    if filled < size:
        _log.warning("left out %d literal <s>, </s> or <unk> from the language model's text", size - filled)
    return MarkedText(words[:filled], builder.vocabulary())


def _intern_used_words(corpus: Corpus, builder: VocabularyBuilder) -> NDArray[np.int32]:
    """The builder's id for each word of the corpus's vocabulary, or _NONE."""
    vocabulary = corpus.vocabulary
    first_places = np.full(len(vocabulary), MAX_TOKENS, np.int64)
    for part in batch_slices(len(corpus.words)):
        np.minimum.at(first_places, corpus.words[part], np.arange(part.start, part.stop))
    used = np.flatnonzero((first_places < MAX_TOKENS) & ~np.isin(vocabulary.hashes, MARKERS))
    used = used[np.argsort(first_places[used])]
    ids = np.full(len(vocabulary), _NONE, np.int32)
    ids[used] = builder.intern(
        vocabulary.text, np.column_stack([vocabulary.offsets[used], vocabulary.offsets[used + 1]])
    )
    return ids


def count_ngrams(text: MarkedText, order: int, scratch: Scratch) -> tuple[list[CountedOrder], list[int]]:
    """The n-grams by order, and for each order the raw count of the n-gram in the last place, or 0 if none is."""
    positions, moved, numbers, contexts = (scratch.zeros(len(text.words), np.int32) for _ in range(4))
    frequencies = np.zeros(len(text.vocabulary), np.int64)
    for part in batch_slices(len(positions)):
        positions[part] = np.arange(part.start, part.stop)
        np.add.at(frequencies, text.words[part], 1)
    bounds = np.append(0, frequencies.cumsum())  # of the places where each word comes last
    orders: list[CountedOrder] = []
    last_counts, lower_counts = [], np.zeros(1, np.int32)
    for length in range(1, order + 1):
        lowest_word = UNKNOWN_ID if length == 1 else END_ID
        heads, latest = bounds.copy(), np.full(len(bounds), _NONE, np.int32)
        size = _move_on(text.words, positions, numbers, lowest_word, heads, latest, moved, contexts)
        positions, moved = moved, positions
        orders.append(CountedOrder(*(scratch.zeros(size, np.int32) for _ in CountedOrder._fields)))
        _number(bounds, positions, contexts, numbers, orders[-1], lower_counts)
        lower_counts = orders[-1].counts
        last_counts.append(0 if numbers[-1] == _NONE else int(lower_counts[-1]))
    orders[0].counts[[UNKNOWN_ID, START_ID]] = 0
    return orders, last_counts


@kernel
def _copy_sentences(
    words: NDArray[np.int32], offsets: NDArray[np.int64], ids: NDArray[np.int32], text: NDArray[np.int32], filled: int
) -> int:
    for sentence in range(len(offsets) - 1):
        text[filled] = START_ID
        filled += 1
        for at in range(offsets[sentence], offsets[sentence + 1]):
            if ids[words[at]] != _NONE:
                text[filled] = ids[words[at]]
                filled += 1
        text[filled] = END_ID
        filled += 1
    return filled


@kernel
def _move_on(
    text: NDArray[np.int32],
    positions: NDArray[np.int32],
    numbers: NDArray[np.int32],
    lowest_word: int,
    heads: NDArray[np.int64],
    latest: NDArray[np.int32],
    moved: NDArray[np.int32],
    contexts: NDArray[np.int32],
) -> int:
    """Sort for one more word, into `moved` and `contexts`. Returns the number of different n-grams.

    `numbers` has the shorter n-gram at each sorted place, or _NONE where it would reach back past <s>. By word,
    `heads` has the next free place and `latest` the context last seen.
    """
    size = 0
    for place in range(len(positions)):
        position = positions[place] + 1 if positions[place] + 1 < len(text) else 0
        word = text[position]
        context = numbers[place] if word >= lowest_word else _NONE
        moved[heads[word]], contexts[heads[word]] = position, context
        heads[word] += 1
        size += (context != _NONE) & (context != latest[word])
        latest[word] = context
    return size


@kernel
def _number(
    bounds: NDArray[np.int64],
    positions: NDArray[np.int32],
    contexts: NDArray[np.int32],
    numbers: NDArray[np.int32],
    ngrams: CountedOrder,
    lower_counts: NDArray[np.int32],
) -> None:
    """Fill `ngrams` with raw counts, adjust the counts of the order below, and bring `numbers` up to this order.

    The places of an n-gram lie among those of its suffix, since each sort refines the one before.
    """
    ngram = _NONE
    for word in range(len(bounds) - 1):
        for place in range(bounds[word], bounds[word + 1]):
            if contexts[place] == _NONE:
                numbers[place] = _NONE
                continue
            if place == bounds[word] or contexts[place] != contexts[place - 1]:
                suffix = numbers[place]
                is_first = ngram == _NONE or ngrams.suffixes[ngram] != suffix
                lower_counts[suffix] = 1 if is_first else lower_counts[suffix] + 1
                ngram += 1
                ngrams.ends[ngram] = positions[place]
                ngrams.contexts[ngram] = contexts[place]
                ngrams.suffixes[ngram] = suffix
            ngrams.counts[ngram] += 1
            numbers[place] = ngram
