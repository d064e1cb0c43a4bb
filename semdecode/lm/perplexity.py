"""How well a language model predicts a text."""

import dataclasses
from typing import NamedTuple

import numpy as np

from semdecode.lm.context.model import ContextLm
from semdecode.lm.markers import MARKERS, UNKNOWN_WORDS
from semdecode.lm.probing import ProbingModel
from semdecode.lm.query import WordScores, score_corpus
from semdecode.text.corpus import Corpus

_SENTENCES_PER_BATCH = 1 << 12


class Perplexity(NamedTuple):
    perplexity: float  # per known token
    unknown: int
    tokens: int  # the words, known or not, and one </s> per sentence


def perplexity(model: ProbingModel | ContextLm, corpus: Corpus) -> Perplexity:
    """KenLM's "perplexity excluding OOVs" of at least one sentence. Literal <s> and </s> count as unknown words."""
    hashes = np.where(np.isin(corpus.vocabulary.hashes, MARKERS), UNKNOWN_WORDS[0], corpus.vocabulary.hashes)
    vocabulary = dataclasses.replace(corpus.vocabulary, hashes=hashes)
    log10_prob, unknown = np.float64(0), 0
    for first in range(0, len(corpus), _SENTENCES_PER_BATCH):
        offsets = corpus.offsets[first : first + _SENTENCES_PER_BATCH + 1]
        batch = Corpus(corpus.words[offsets[0] : offsets[-1]], offsets - offsets[0], vocabulary)
        log10_probs, is_unknown = _score(model, batch)
        log10_prob += log10_probs[~is_unknown].sum()
        unknown += int(is_unknown.sum())
    tokens = len(corpus.words) + len(corpus)
    return Perplexity(float(10 ** (-log10_prob / (tokens - unknown))), unknown, tokens)


def _score(model: ProbingModel | ContextLm, corpus: Corpus) -> WordScores:
    if isinstance(model, ProbingModel):
        return score_corpus(model, corpus)
    log_probs, is_unknown = model.score_tokens(corpus)
    return log_probs[:, 0] / np.log(10), is_unknown
