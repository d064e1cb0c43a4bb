"""Seating a text in the restaurants of a chain, and freezing them as a hash table."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.hashing import EMPTY_KEY
from semdecode.kernels.jit import kernel
from semdecode.lm.context.chains import (
    NOTHING,
    TOPIC,
    Chains,
    earlier_symbol,
    find_slot,
    key_check,
    pack_contexts,
    pack_shares,
)
from semdecode.lm.context.forms import Chain
from semdecode.lm.context.numbering import extend_keys
from semdecode.lm.context.priors import resample_priors
from semdecode.lm.context.restaurants import (
    CUSTOMERS,
    DEPTH,
    RESTAURANT,
    Menu,
    backoffs,
    open_franchise,
    predict,
    serve,
)

_SLOTS_PER_ENTRY = 1.5


def train_chain(
    chain: Chain,
    words: NDArray[np.int32],
    topics: NDArray[np.int32],
    factors: NDArray[np.int32],
    sweeps: int,
    rng: np.random.Generator,
) -> NDArray[np.int32]:
    """The chain's slots. A context's key extends that of the level before; a symbol's extends it by ~symbol."""
    symbols, size = factors[words[1:], chain.predicted], factors[:, chain.predicted].max() + 1
    columns = (_column(words, topics, factors, *step) for step in chain.context)
    keys = list(accumulate(columns, extend_keys, initial=np.full(len(symbols), EMPTY_KEY)))
    menu = open_franchise(keys, symbols, np.full(size, 1 / size), len(symbols))
    for sweep in range(sweeps):
        serve(menu.franchise, menu.orders, sweep > 0, True, rng)
        resample_priors(menu.franchise, rng)
    return _freeze(menu, keys, symbols, chain.least_customers)


def join_chains(chains: Sequence[Chain], tables: Sequence[NDArray[np.int32]], factors: NDArray[np.int32]) -> Chains:
    predicted = [chain.predicted for chain in chains]
    levels = np.cumsum([0, *(len(chain.context) + 1 for chain in chains)])
    slots = np.cumsum([0, *map(len, tables)])
    columns = [predicted, factors.max(axis=0)[predicted] + 1, levels[:-1], levels[1:], slots[:-1], slots[1:]]
    steps = [step for chain in chains for step in ((NOTHING, 0), *chain.context)]
    return Chains(factors, np.column_stack(columns).astype(np.int64), np.array(steps, np.int32), np.concatenate(tables))


def _column(
    words: NDArray[np.int32], topics: NDArray[np.int32], factors: NDArray[np.int32], factor: int, lag: int
) -> NDArray[np.int32]:
    if factor == TOPIC:
        return topics[1:]
    symbols = np.empty(len(words) - 1, np.int32)
    _fill_column(factors, words, factor, lag, symbols)
    return symbols


def _freeze(
    menu: Menu, keys: Sequence[NDArray[np.int64]], symbols: NDArray[np.int32], least_customers: int
) -> NDArray[np.int32]:
    """Rare contexts are left out. That keeps the model normalised, since a missing context defers to its parent."""
    franchise = menu.franchise
    homes, customers = franchise.dishes[:, RESTAURANT], franchise.restaurants[:, CUSTOMERS]
    depths, weights = franchise.restaurants[homes, DEPTH], backoffs(franchise)
    is_kept = (customers[homes] >= least_customers) | (depths == 0)
    own = predict(franchise, inherit=False)
    is_first = np.diff(np.maximum.accumulate(homes), prepend=-1) > 0
    slots = np.zeros((int(_SLOTS_PER_ENTRY * (is_kept.sum() + (is_kept & is_first).sum())) + 1, 2), np.int32)
    for depth, contexts in enumerate(keys):
        dishes = np.flatnonzero(is_kept & (depths == depth))
        events, shares = menu.examples[dishes], own[dishes] / (1 - weights[homes[dishes]])
        _insert(slots, extend_keys(contexts[events], ~symbols[events]), pack_shares(shares))
        dishes = dishes[is_first[dishes]]
        _insert(slots, contexts[menu.examples[dishes]], pack_contexts(weights[homes[dishes]], customers[homes[dishes]]))
    return slots


@kernel
def _fill_column(
    factors: NDArray[np.int32], words: NDArray[np.int32], factor: int, lag: int, symbols: NDArray[np.int32]
) -> None:
    for at in range(len(symbols)):
        symbols[at] = earlier_symbol(factors, words, at + 1, factor, lag)


@kernel
def _insert(slots: NDArray[np.int32], keys: NDArray[np.int64], values: NDArray[np.int32]) -> None:
    for at in range(len(keys)):
        slot = find_slot(slots, 0, len(slots), keys[at])
        slots[slot, 0], slots[slot, 1] = key_check(keys[at]), values[at]
