"""Asking the chains about many words at once.

The time goes in waiting for the hash tables. So a batch of words climbs a chain together, level by level, and all the
loads of a level are started before the first is needed.
"""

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
    Chains,
    earlier_symbol,
    find_slot,
    prefetch_slot,
    unpack_context,
    unpack_share,
)
from semdecode.lm.context.opinions import FIRST_CHAIN, LOG_SCALE, Opinions

_BATCH = 128
_ROW, _CONTEXT_KEY, _SYMBOL_KEY = range(3)  # the columns of a batch. The last is 0 once the symbol is not found


class Questions(NamedTuple):
    """A row for each row of the opinions."""

    places: NDArray[np.int32]  # of the word in the text
    topics: NDArray[np.int32]  # the most probable upper state
    emissions: NDArray[np.float64]  # [row, chain]: the word's probability given the symbol that the chain predicts


@kernel
def ask_chains(chains: Chains, words: NDArray[np.int32], questions: Questions, opinions: Opinions) -> None:
    batch = np.empty((_BATCH, 3), np.int64)
    for first in range(0, len(questions.places), _BATCH):
        size = min(_BATCH, len(questions.places) - first)
        for chain in range(len(chains.spans)):
            for at in range(size):
                batch[at, _ROW], batch[at, _CONTEXT_KEY], batch[at, _SYMBOL_KEY] = first + at, EMPTY_KEY, 1
            count = size
            for level in range(chains.spans[chain, FIRST_LEVEL], chains.spans[chain, END_LEVEL]):
                _start_level(borrow(chains), chain, level, borrow(words), borrow(questions), borrow(batch)[:count])
                count = _read_level(borrow(chains), chain, level, borrow(questions), borrow(batch)[:count], opinions)


@inline
def _start_level(
    chains: Chains, chain: int, level: int, words: NDArray[np.int32], questions: Questions, batch: NDArray[np.int64]
) -> None:
    """Lengthen the keys by the level's symbol, and start loading their slots."""
    factors, spans, levels, slots = chains
    factor, lag, start, end = (
        levels[level, FACTOR],
        levels[level, LAG],
        spans[chain, FIRST_SLOT],
        spans[chain, END_SLOT],
    )
    for at in range(len(batch)):
        row, key = batch[at, _ROW], batch[at, _CONTEXT_KEY]
        place = questions.places[row]
        if level > spans[chain, FIRST_LEVEL]:
            earlier = questions.topics[row] if factor == TOPIC else earlier_symbol(factors, words, place, factor, lag)
            key = batch[at, _CONTEXT_KEY] = extend_key(key, earlier)
        prefetch_slot(slots, start, end, key)
        if batch[at, _SYMBOL_KEY]:  # what a context has not seen, no longer one has
            batch[at, _SYMBOL_KEY] = extend_key(key, ~factors[words[place], spans[chain, PREDICTED]])
            prefetch_slot(slots, start, end, batch[at, _SYMBOL_KEY])


@inline
def _read_level(
    chains: Chains, chain: int, level: int, questions: Questions, batch: NDArray[np.int64], opinions: Opinions
) -> int:
    """Move the rows whose context is known to the front of the batch, and return their number.

    The first level includes the uniform distribution, so the priors give the chain's own interpolated model.
    """
    probabilities, priors, cues, _ = borrow(opinions)
    spans, slots, expert, kept = chains.spans, chains.slots, FIRST_CHAIN + level, 0
    first, start, end = spans[chain, FIRST_LEVEL], spans[chain, FIRST_SLOT], spans[chain, END_SLOT]
    for at in range(len(batch)):
        row, key, symbol_key = batch[at, _ROW], batch[at, _CONTEXT_KEY], batch[at, _SYMBOL_KEY]
        context = slots[find_slot(slots, start, end, key), 1]
        if not context:
            continue
        backoff, log_customers = unpack_context(context)
        share = unpack_share(slots[find_slot(slots, start, end, symbol_key), 1]) if symbol_key else 0.0
        probability = share if level > first else (1 - backoff) * share + backoff / spans[chain, SYMBOLS]
        probabilities[row, expert] = questions.emissions[row, chain] * probability
        priors[row, expert] = 1 - backoff if level > first else 1
        for shorter in range(FIRST_CHAIN + first, expert):
            priors[row, shorter] *= backoff
        cues[row, expert, 0], cues[row, expert, 1], cues[row, expert, 2] = 1, LOG_SCALE * log_customers, backoff
        batch[kept, _ROW], batch[kept, _CONTEXT_KEY], batch[kept, _SYMBOL_KEY] = row, key, symbol_key if share else 0
        kept += 1
    return kept
