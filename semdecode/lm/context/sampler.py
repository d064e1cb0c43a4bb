"""Blocked sampling of the hidden layers.

A batch of sentences leaves the restaurants, and what remains is frozen as an ordinary HMM. Each sentence draws its
whole lower sequence given the upper one, and then the reverse, before the batch is seated again. This is approximate:
the sentences of a batch do not see each other, and there is no Metropolis-Hastings test.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.hashing import EMPTY_KEY
from semdecode.kernels.jit import kernel
from semdecode.lm.context.hmm import Hmm
from semdecode.lm.context.numbering import extend_keys
from semdecode.lm.context.priors import resample_priors
from semdecode.lm.context.restaurants import Franchise, open_franchise, predict, serve
from semdecode.lm.context.text import BOUNDARY, sentence_numbers

_BATCHES = 8
_SWEEPS_PER_PRIOR = 3

Index = tuple[NDArray[np.integer], ...]


class Distribution(NamedTuple):
    """An array of conditional probabilities, each of which is a dish."""

    franchise: Franchise
    orders: NDArray[np.int32]

    @classmethod
    def of(
        cls,
        shape: tuple[int, ...],
        contexts: Sequence[NDArray[np.integer]],
        symbols: NDArray[np.integer],
        base: NDArray[np.float64],
        customers: int,
    ) -> "Distribution":
        """Each depth adds one of the `contexts` to those before it. They and the symbols broadcast to the shape."""
        *columns, flat_symbols = (np.broadcast_to(values, shape).ravel() for values in (*contexts, symbols))
        keys = accumulate(columns[1:], extend_keys, initial=extend_keys(EMPTY_KEY, columns[0]))
        menu = open_franchise(keys, flat_symbols, base, customers)
        return cls(menu.franchise, menu.orders.reshape(shape))

    def frozen(self) -> NDArray[np.float32]:
        return predict(self.franchise)[self.orders]


class Sampler:
    """Holds a state of each layer for every token of a text. Only the sentences that were added have a say."""

    def __init__(
        self,
        words: NDArray[np.int32],
        blocks: NDArray[np.int32],
        shape: tuple[int, int],
        states: tuple[NDArray[np.int32], NDArray[np.int32]],
        topical: bool,
        rng: np.random.Generator,
    ) -> None:
        """`shape` is the number of upper states and the width of a block. If `topical`, words depend on both layers."""
        self._words, self._blocks, self._rng = words, blocks, rng
        self.upper, self.lower = states
        self._start_block = int(blocks.max()) + 1
        self._distributions = (
            _upper_transitions(shape[0], len(words)),
            _lower_transitions(self._start_block, *shape, len(words)),
            _emissions(blocks, shape[0] if topical else 1, shape[1], len(words)),
        )
        self._is_seated = np.zeros(len(words) - 1, np.bool_)
        self._batches = sentence_numbers(words) % _BATCHES
        self._sweeps = 0

    def add(self, chosen: NDArray[np.bool_]) -> None:
        """Seat more sentences with the states that they have. There is a flag for each token but the first."""
        self._serve(chosen, enter=True)
        self._is_seated |= chosen

    def sweep(self) -> None:
        for batch in range(_BATCHES):
            chosen = self._is_seated & (self._batches == batch)
            self._serve(chosen, enter=False)
            self.redraw(chosen)
            self._serve(chosen, enter=True)
        if self._sweeps % _SWEEPS_PER_PRIOR == 0:
            for distribution in self._distributions:
                resample_priors(distribution.franchise, self._rng)
        self._sweeps += 1

    def frozen(self) -> Hmm:
        return Hmm(self._blocks, *(distribution.frozen() for distribution in self._distributions))

    def _events(self, places: NDArray[np.intp]) -> tuple[Index, Index, Index]:
        """The cell of each distribution that the tokens use."""
        words, previous = self._words[places], self._words[places - 1]
        upper, lower, is_first = self.upper[places], self.lower[places], previous == BOUNDARY
        previous_block = np.where(is_first, self._start_block, self._blocks[previous])
        return (
            (is_first.view(np.int8), self.upper[places - 1] * ~is_first, upper),
            (previous_block, self._blocks[words], upper, self.lower[places - 1] * ~is_first, lower),
            (words, np.minimum(upper, self._distributions[2].orders.shape[1] - 1), lower),
        )

    def _serve(self, chosen: NDArray[np.bool_], enter: bool) -> None:
        places = np.flatnonzero(chosen) + 1
        for (franchise, orders), cells in zip(self._distributions, self._events(places), strict=True):
            serve(franchise, orders[cells], not enter, enter, self._rng)

    def redraw(self, chosen: NDArray[np.bool_]) -> None:
        """Draw new states for sentences that are not seated."""
        hmm, places = self.frozen(), np.flatnonzero(chosen) + 1
        (is_first, _, _), (previous_block, block, upper, _, _), (words, emitter, _) = self._events(places)
        matrices = np.ravel_multi_index((previous_block, block, upper), hmm.lower.shape[:3])
        transitions = hmm.lower.reshape(math.prod(hmm.lower.shape[:3]), *hmm.lower.shape[3:])
        self.lower[places] = draw_paths(transitions, matrices, hmm.emissions[words, emitter], is_first, self._rng)
        source, lower = self.lower[places - 1] * (1 - is_first), self.lower[places]
        likelihoods = hmm.lower[previous_block, block, :, source, lower] * hmm.emissions[words, :, lower]
        self.upper[places] = draw_paths(hmm.upper, is_first.astype(np.intp), likelihoods, is_first, self._rng)


def _upper_transitions(states: int, customers: int) -> Distribution:
    shape = 2, states, states
    is_first, previous, state = np.indices(shape, sparse=True)
    contexts = [0 * state, is_first * states + previous]
    return Distribution.of(shape, contexts, state, np.full(states, 1 / states), customers)


def _lower_transitions(blocks: int, states: int, width: int, customers: int) -> Distribution:
    shape = blocks + 1, blocks, states, width, width
    previous_block, block, upper, previous, state = np.indices(shape, np.int32, sparse=True)
    contexts = [0 * state, previous_block * width + previous, upper]
    base = np.full(blocks * width, 1 / (blocks * width))
    return Distribution.of(shape, contexts, block * width + state, base, customers)


def _emissions(blocks: NDArray[np.int32], states: int, width: int, customers: int) -> Distribution:
    shape = len(blocks), states, width
    word, upper, state = np.indices(shape, np.int32, sparse=True)
    contexts = [blocks[word], state, upper] if states > 1 else [blocks[word], state]
    return Distribution.of(shape, contexts, word, 1 / np.bincount(blocks)[blocks], customers)


def draw_paths(
    transitions: NDArray[np.float32],
    matrices: NDArray[np.intp],
    likelihoods: NDArray[np.float32],
    is_first: NDArray[np.integer],
    rng: np.random.Generator,
) -> NDArray[np.int32]:
    """Forward filtering and backward sampling of sentences that lie end to end.

    Token t moves by transitions[matrices[t]], from state 0 if it is first. `likelihoods` [token, state] is overwritten.
    """
    path, weights = np.empty(len(matrices), np.int32), np.empty(transitions.shape[1], np.float32)
    _draw(transitions, matrices, np.ascontiguousarray(likelihoods), is_first, rng.random(len(path)), weights, path)
    return path


@kernel
def _draw(
    transitions: NDArray[np.float32],
    matrices: NDArray[np.intp],
    forward: NDArray[np.float32],
    is_first: NDArray[np.integer],
    chances: NDArray[np.float64],
    weights: NDArray[np.float32],
    path: NDArray[np.int32],
) -> None:
    states = len(weights)
    for at in range(len(path)):
        matrix, total = matrices[at], 0.0
        for state in range(states):
            weights[state] = transitions[matrix, 0, state] if is_first[at] else 0
        for source in range(0 if is_first[at] else states):
            weight = forward[at - 1, source]
            for state in range(states):
                weights[state] += weight * transitions[matrix, source, state]
        for state in range(states):
            total += weights[state] * forward[at, state]
        scale = np.float32(1 / total)
        for state in range(states):
            forward[at, state] *= weights[state] * scale
    for at in range(len(path) - 1, -1, -1):
        is_last, total = at + 1 == len(path) or is_first[at + 1], 0.0
        for state in range(states):
            total += forward[at, state] * (1 if is_last else transitions[matrices[at + 1], state, path[at + 1]])
            weights[state] = total
        drawn = 0
        while drawn + 1 < states and weights[drawn] <= chances[at] * weights[-1]:
            drawn += 1
        path[at] = drawn
