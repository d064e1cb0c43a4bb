"""Consulting every part of the model about the words of a text. Sentences that start alike share the work."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.jit import inline, kernel
from semdecode.lm.context.borrowing import borrow
from semdecode.lm.context.chain_queries import Questions, ask_chains
from semdecode.lm.context.chains import PREDICTED, WINDOW, WORD, Chains, earlier_symbol
from semdecode.lm.context.hmm import Hmm, advance, first_belief
from semdecode.lm.context.numbering import number_keys
from semdecode.lm.context.opinions import CUES, FIRST_CHAIN, HMM, LOG_SCALE, PAIR_CACHE, TOPICS, WORD_CACHE, Opinions
from semdecode.lm.context.text import BOUNDARY, UNKNOWN


class Topics(NamedTuple):
    """Unigrams for each upper state. They share out a class's probability among its words."""

    words: NDArray[np.float32]  # [word, upper state]
    classes: NDArray[np.float32]  # [factor, class, upper state]: the sums over each class


class Experts(NamedTuple):
    hmm: Hmm
    topics: Topics
    chains: Chains


def consult(experts: Experts, words: NDArray[np.int32]) -> tuple[Opinions, NDArray[np.int32]]:
    """The opinions, and the row for each token but the first boundary."""
    keys = np.empty(len(words) - 1, np.int64)
    _prefix_keys(words, keys)
    rows, firsts = number_keys(keys)
    shape = len(firsts), FIRST_CHAIN + len(experts.chains.levels)
    probabilities, priors, cues = (np.zeros(size, np.float32) for size in (shape, shape, (*shape, CUES)))
    opinions = Opinions(probabilities, priors, cues, np.empty((len(firsts), 2), np.int32))
    start = first_belief(experts.hmm)
    beliefs = np.empty((len(firsts) + 2, *start.shape), np.float32)  # then scratch, and the start
    beliefs[-1] = start
    questions = Questions(firsts + 1, np.empty_like(firsts), np.empty((len(firsts), len(experts.chains.spans))))
    _follow_sentences(*experts, words, rows, beliefs, np.empty(len(start), np.float32), questions, opinions)
    ask_chains(experts.chains, words, questions, opinions)
    return opinions, rows


@kernel
def _prefix_keys(words: NDArray[np.int32], keys: NDArray[np.int64]) -> None:
    for at in range(len(keys)):
        keys[at] = extend_key(EMPTY_KEY if words[at] == BOUNDARY else keys[at - 1], words[at + 1])


@kernel
def _follow_sentences(
    hmm: Hmm,
    topics: Topics,
    chains: Chains,
    words: NDArray[np.int32],
    rows: NDArray[np.int32],
    beliefs: NDArray[np.float32],
    shares: NDArray[np.float32],
    questions: Questions,
    opinions: Opinions,
) -> None:
    """Ask the experts that depend on the whole sentence so far, and complete the questions for the chains."""
    hmm, topics, words, beliefs, shares = borrow((hmm, topics, words, beliefs, shares))
    probabilities, priors, cues, recent = borrow(opinions)
    factors, spans, _, _ = borrow(chains)
    places, likeliest, emissions = borrow(questions)
    for row in range(len(places)):
        at = places[row]
        word, previous = words[at], words[at - 1]
        belief = beliefs[-1 if previous == BOUNDARY else rows[at - 2]]
        lower = hmm.lower[-1 if previous == BOUNDARY else hmm.blocks[previous], hmm.blocks[word]]
        probabilities[row, HMM] = advance(hmm.upper[0], lower, hmm.emissions[word], belief, beliefs[-2], beliefs[row])
        topic = likeliest[row] = _topic_shares(belief, shares)
        unigram = probabilities[row, TOPICS] = _dot(shares, topics.words[word])
        priors[row, HMM] = priors[row, TOPICS] = cues[row, HMM, 0] = 1
        cues[row, TOPICS, 2] = 1 - shares[topic]
        recent[row, 0], recent[row, 1] = previous, earlier_symbol(factors, words, at, WORD, 2)
        _ask_caches(words, at, probabilities[row], priors[row], cues[row])
        for chain in range(len(spans)):
            factor = spans[chain, PREDICTED]
            emissions[row, chain] = (
                1.0 if factor == WORD else unigram / _dot(shares, topics.classes[factor, factors[word, factor]])
            )


@inline
def _topic_shares(belief: NDArray[np.float32], shares: NDArray[np.float32]) -> int:
    """Fill in the distribution of the upper state, and return the most probable one."""
    best = 0
    for state in range(len(shares)):
        shares[state] = 0
        for lower in range(belief.shape[1]):
            shares[state] += belief[state, lower]
        if shares[state] > shares[best]:
            best = state
    return best


@inline
def _dot(left: NDArray[np.float32], right: NDArray[np.float32]) -> float:
    total = 0.0
    for at in range(len(left)):
        total += left[at] * right[at]
    return total


@inline
def _ask_caches(
    words: NDArray[np.int32],
    at: int,
    probabilities: NDArray[np.float32],
    priors: NDArray[np.float32],
    cues: NDArray[np.float32],
) -> None:
    """The known words of the sentence so far, and those that followed its latest word before."""
    seen = repeats = pairs = pair_repeats = 0
    place = at - 1
    while words[place] != BOUNDARY and at - place <= WINDOW:
        is_known, is_pair = words[place] != UNKNOWN, words[place - 1] == words[at - 1]
        is_repeat = is_known and words[place] == words[at]
        seen, repeats = seen + is_known, repeats + is_repeat
        pairs, pair_repeats = pairs + (is_known and is_pair), pair_repeats + (is_repeat and is_pair)
        place -= 1
    for expert, total, count in ((WORD_CACHE, seen, repeats), (PAIR_CACHE, pairs, pair_repeats)):
        if total:
            probabilities[expert], priors[expert] = count / total, 1
            cues[expert, 0], cues[expert, 1] = 1, LOG_SCALE * math.log(total)
