"""Scoring whole sentences."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.arena import Arena, make_arena
from semdecode.kernels.hashing import hash_word
from semdecode.kernels.jit import inline, kernel
from semdecode.lm.composer import append_word, begin_sentence, new_composer
from semdecode.lm.lookup import UNKNOWN, Lm, bind_lm, prefetch_key, word_id
from semdecode.lm.probing import ProbingModel, extend_left
from semdecode.text.corpus import Corpus

WordScores = tuple[NDArray[np.float64], NDArray[np.bool_]]
"""For each word and each sentence's </s>: its log10 probability, and whether the model lacks it."""

_AHEAD = 4  # words between the start of a load and its use


def score_corpus(model: ProbingModel, corpus: Corpus) -> WordScores:
    return _score(model, corpus.vocabulary.hashes[corpus.words], np.array(corpus.offsets))


def score_words(model: ProbingModel, words: Sequence[str]) -> WordScores:
    hashes = np.array([_hash(word.encode()) for word in words], np.int64)
    return _score(model, hashes, np.array([0, len(words)], np.int64))


def _score(model: ProbingModel, hashes: NDArray[np.int64], offsets: NDArray[np.int64]) -> WordScores:
    size = len(hashes) + len(offsets) - 1
    log10_probs, unknown = np.empty(size), np.empty(size, np.bool_)
    _score_sentences(make_arena(1 << 16), bind_lm(model), hashes, offsets, log10_probs, unknown)
    return log10_probs, unknown


@kernel
def _hash(word: bytes) -> int:
    return hash_word(word, 0, len(word))


@kernel
def _score_sentences(
    arena: Arena,
    lm: Lm,
    hashes: NDArray[np.int64],
    offsets: NDArray[np.int64],
    log10_probs: NDArray[np.float64],
    unknown: NDArray[np.bool_],
) -> None:
    composer, words = new_composer(arena, lm), np.empty(len(hashes), np.int64)
    for at in range(len(hashes)):
        words[at] = word_id(lm, hashes[at])
    for sentence in range(len(offsets) - 1):
        begin_sentence(composer)
        stop = offsets[sentence + 1]
        for at in range(offsets[sentence], stop + 1):
            if at + _AHEAD < len(words):
                _prefetch_ngrams(lm, words, at + _AHEAD)
            word = words[at] if at < stop else composer.sentence_end
            composer.score = 0.0
            append_word(composer, word)
            log10_probs[at + sentence] = composer.score
            unknown[at + sentence] = word == UNKNOWN


@inline
def _prefetch_ngrams(lm: Lm, words: NDArray[np.int64], at: int) -> None:
    key = words[at]
    for earlier in range(1, min(lm.order, at + 1)):
        key = extend_left(key, words[at - earlier])
        prefetch_key(lm.ngrams[earlier], key)
