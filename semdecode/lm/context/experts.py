"""What each part of the model predicts for the words of a text, and what it knows of their histories.

An expert is a distribution over the vocabulary given the sentence so far: the HMM, the topics' unigrams, two caches,
and each level of each chain without its back-off. Sentences that start alike share the work for those words.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.jit import inline, kernel
from semdecode.lm.context.borrowing import borrow
from semdecode.lm.context.chains import (
    END_LEVEL,
    END_SLOT,
    FACTOR,
    FIRST_LEVEL,
    FIRST_SLOT,
    LAG,
    PREDICTED,
    SYMBOLS,
    TOPIC,
    WINDOW,
    WORD,
    Chains,
    earlier_symbol,
    find_slot,
    unpack_context,
    unpack_share,
)
from semdecode.lm.context.hmm import Hmm, advance, first_belief
from semdecode.lm.context.numbering import number_keys
from semdecode.lm.context.text import BOUNDARY, UNKNOWN

HMM, TOPICS, WORD_CACHE, PAIR_CACHE, FIRST_CHAIN = range(5)
CUES = 3  # per expert: 1 if it knows the history, how much it has seen, and how unsure it is

_LOG_SCALE = 0.2  # brings the logs of counts near 1


class Topics(NamedTuple):
    """Unigrams for each upper state. They share out a class's probability among its words."""

    words: NDArray[np.float32]  # [word, upper state]
    classes: NDArray[np.float32]  # [factor, class, upper state]: the sums over each class


class Experts(NamedTuple):
    hmm: Hmm
    topics: Topics
    chains: Chains


class Opinions(NamedTuple):
    """A row per distinct prefix, about its last word. All but `probabilities` depend on the earlier words alone."""

    probabilities: NDArray[np.float32]  # [prefix, expert]
    priors: NDArray[np.float32]  # [prefix, expert]: its weight within its chain; 0 if it does not know the history
    cues: NDArray[np.float32]  # [prefix, expert, cue]
    recent: NDArray[np.int32]  # [prefix, 2]: the two words before


def consult(experts: Experts, words: NDArray[np.int32]) -> tuple[Opinions, NDArray[np.int32]]:
    """The opinions, and the row for each token but the first boundary."""
    keys = np.empty(len(words) - 1, np.int64)
    _prefix_keys(words, keys)
    rows, firsts = number_keys(keys)
    shape = len(firsts), FIRST_CHAIN + len(experts.chains.levels)
    probabilities, priors, cues = (np.zeros(size, np.float32) for size in (shape, shape, (*shape, CUES)))
    opinions = Opinions(probabilities, priors, cues, np.empty((len(firsts), 2), np.int32))
    start = first_belief(experts.hmm)
    beliefs = np.zeros((len(firsts) + 2, *start.shape), np.float32)  # then scratch, and the start
    beliefs[-1] = start
    _consult(*experts, words, rows, firsts, beliefs, np.empty(len(start), np.float32), opinions)
    return opinions, rows


@kernel
def _prefix_keys(words: NDArray[np.int32], keys: NDArray[np.int64]) -> None:
    for at in range(len(keys)):
        keys[at] = extend_key(EMPTY_KEY if words[at] == BOUNDARY else keys[at - 1], words[at + 1])


@kernel
def _consult(
    hmm: Hmm,
    topics: Topics,
    chains: Chains,
    words: NDArray[np.int32],
    rows: NDArray[np.int32],
    firsts: NDArray[np.int32],
    beliefs: NDArray[np.float32],
    shares: NDArray[np.float32],
    opinions: Opinions,
) -> None:
    hmm, topics, words, beliefs, shares = borrow((hmm, topics, words, beliefs, shares))
    probabilities, priors, cues, recent = borrow(opinions)
    factors, spans, levels, slots = borrow(chains)
    for row in range(len(firsts)):
        at = firsts[row] + 1
        word, previous = words[at], words[at - 1]
        belief = beliefs[-1 if previous == BOUNDARY else rows[at - 2]]
        lower = hmm.lower[-1 if previous == BOUNDARY else hmm.blocks[previous], hmm.blocks[word]]
        probabilities[row, HMM] = advance(hmm.upper[0], lower, hmm.emissions[word], belief, beliefs[-2], beliefs[row])
        topic = _topic_shares(belief, shares)
        unigram = probabilities[row, TOPICS] = _dot(shares, topics.words[word])
        priors[row, HMM] = priors[row, TOPICS] = cues[row, HMM, 0] = 1
        cues[row, TOPICS, 2] = 1 - shares[topic]
        recent[row, 0], recent[row, 1] = previous, earlier_symbol(factors, words, at, WORD, 2)
        _ask_caches(words, at, probabilities[row], priors[row], cues[row])
        for chain in range(len(spans)):
            factor = spans[chain, PREDICTED]
            emission = 1.0 if factor == WORD else unigram / _dot(shares, topics.classes[factor, factors[word, factor]])
            _ask_chain(
                factors, spans, levels, slots, chain, words, at, topic, emission, probabilities, priors, cues, row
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
            cues[expert, 0], cues[expert, 1] = 1, _LOG_SCALE * math.log(total)


@inline
def _ask_chain(
    factors: NDArray[np.int32],
    spans: NDArray[np.int64],
    levels: NDArray[np.int32],
    slots: NDArray[np.int32],
    chain: int,
    words: NDArray[np.int32],
    at: int,
    topic: int,
    emission: float,
    probabilities: NDArray[np.float32],
    priors: NDArray[np.float32],
    cues: NDArray[np.float32],
    row: int,
) -> None:
    """The first level includes the uniform distribution, so the priors give the chain's own interpolated model."""
    first, start, end = spans[chain, FIRST_LEVEL], spans[chain, FIRST_SLOT], spans[chain, END_SLOT]
    key, symbol = EMPTY_KEY, factors[words[at], spans[chain, PREDICTED]]
    share = 1.0
    for level in range(first, spans[chain, END_LEVEL]):
        factor, expert = levels[level, FACTOR], FIRST_CHAIN + level
        if level > first:
            earlier = topic if factor == TOPIC else earlier_symbol(factors, words, at, factor, levels[level, LAG])
            key = extend_key(key, earlier)
        context = slots[find_slot(slots, start, end, key), 1]
        if not context:
            break
        backoff, log_customers = unpack_context(context)
        if share:  # what a context has not seen, no longer one has
            share = unpack_share(slots[find_slot(slots, start, end, extend_key(key, ~symbol)), 1])
        probability = share if level > first else (1 - backoff) * share + backoff / spans[chain, SYMBOLS]
        probabilities[row, expert] = emission * probability
        priors[row, expert] = 1 - backoff if level > first else 1
        for shorter in range(FIRST_CHAIN + first, expert):
            priors[row, shorter] *= backoff
        cues[row, expert, 0], cues[row, expert, 1], cues[row, expert, 2] = 1, _LOG_SCALE * log_customers, backoff
