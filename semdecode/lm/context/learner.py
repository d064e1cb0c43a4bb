"""Learning all the experts of a form from a text that arrives in two parts."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.hashing import EMPTY_KEY
from semdecode.lm.context.chain_training import join_chains, train_chain
from semdecode.lm.context.chains import SKIPPED, WORD
from semdecode.lm.context.classes import first_classes, gather_evidence, improve_classes, word_shapes
from semdecode.lm.context.experts import Experts, Topics
from semdecode.lm.context.forms import Form
from semdecode.lm.context.numbering import extend_keys, number_keys
from semdecode.lm.context.priors import resample_priors
from semdecode.lm.context.restaurants import serve
from semdecode.lm.context.sampler import Distribution, Sampler
from semdecode.lm.context.text import BOUNDARY, Text, select, sentence_numbers
from semdecode.parallel import ordered_map

T = TypeVar("T")
R = TypeVar("R")

_FIRST_PASSES, _LATER_PASSES = 10, 1  # over the vocabulary, to find classes
_LATER_SWEEPS = 1
_TOPIC_SWEEPS = 4
_FREQUENT_WORDS = 60
_MOST_THREADS = 4  # each holds the restaurants of a chain


class Learner:
    """Parts of the text are given as a flag for each token but the first boundary."""

    def __init__(
        self, text: Text, form: Form, rng: np.random.Generator, threads: int, advance: Callable[[int], object]
    ) -> None:
        self._words, self._shapes, self._form = text.words, word_shapes(text.spellings), form
        self._rng, self._threads, self._advance = rng, min(threads, _MOST_THREADS), advance
        frequencies = np.bincount(text.words)
        ranks = np.argsort(np.argsort(-frequencies, kind="stable"))
        ids = np.arange(len(ranks), dtype=np.int32)
        self._frequent = np.where((ranks < _FREQUENT_WORDS) | (ids == BOUNDARY), ids, SKIPPED)

    @staticmethod
    def steps(form: Form) -> int:
        """How far `start` and `extend` advance together."""
        return 2 * (len(form.class_counts) + len(form.chains)) + form.hmm_sweeps + _LATER_SWEEPS

    def start(self, part: NDArray[np.bool_]) -> Experts:
        evidence = gather_evidence(select(self._words, part), self._shapes)
        starts = [first_classes(evidence, count, self._rng) for count in self._form.class_counts]
        self._classes = self._map(lambda classes: improve_classes(evidence, classes, _FIRST_PASSES), starts)
        self._sampler = self._first_sampler()
        self._sampler.add(part)
        return self._finish(part, self._form.hmm_sweeps)

    def extend(self, rest: NDArray[np.bool_]) -> Experts:
        """Classes and states keep their meaning, so mixture weights for the first experts suit these too."""
        evidence = gather_evidence(self._words, self._shapes)
        self._classes = self._map(lambda classes: improve_classes(evidence, classes, _LATER_PASSES), self._classes)
        self._sampler.redraw(rest)
        self._sampler.add(rest)
        return self._finish(np.ones_like(rest), _LATER_SWEEPS)

    def _first_sampler(self) -> Sampler:
        """Topics start as equal stretches of the text, since neighbouring sentences tend to share one."""
        form, words = self._form, self._words
        if form.topical:
            starts = np.flatnonzero(words == BOUNDARY)[sentence_numbers(words)]
            upper = np.append(0, starts * form.upper_states // len(words)).astype(np.int32)
        else:
            upper = self._rng.integers(form.upper_states, size=len(words), dtype=np.int32)
        lower = self._classes[-1][words] % form.block_width
        blocks = np.zeros_like(self._shapes) if form.block_factor is None else self._classes[form.block_factor - 1]
        return Sampler(words, blocks, (form.upper_states, form.block_width), (upper, lower), form.topical, self._rng)

    def _finish(self, part: NDArray[np.bool_], sweeps: int) -> Experts:
        for _ in range(sweeps):
            self._sampler.sweep()
            self._advance(1)
        form, words, upper = self._form, select(self._words, part), select(self._sampler.upper, part)
        factors = np.column_stack([np.arange(len(self._shapes), dtype=np.int32), *self._classes, self._frequent])
        tables = self._map(
            lambda job: train_chain(job[0], words, upper, factors, form.chain_sweeps, job[1]),
            zip(form.chains, self._rng.spawn(len(form.chains)), strict=True),
        )
        topics = _learn_topics(words, upper, form.upper_states, factors[:, :-1], self._rng)
        return Experts(self._sampler.frozen(), topics, join_chains(form.chains, tables, factors))

    def _map(self, function: Callable[[T], R], jobs: Iterable[T]) -> list[R]:
        results = []
        for result in ordered_map(function, jobs, self._threads):
            results.append(result)
            self._advance(1)
        return results


def _learn_topics(
    words: NDArray[np.int32],
    upper: NDArray[np.int32],
    states: int,
    factors: NDArray[np.int32],
    rng: np.random.Generator,
) -> Topics:
    """As in Kneser-Ney, a word counts once for each word that it follows, since n-grams predict the familiar pairs."""
    events = number_keys(extend_keys(extend_keys(extend_keys(EMPTY_KEY, upper[1:]), words[:-1]), words[1:])).firsts + 1
    shape = len(factors), states
    word, state = np.indices(shape, sparse=True)
    unigrams = Distribution.of(shape, [0 * state, state], word, np.full(len(factors), 1 / len(factors)), len(events))
    for sweep in range(_TOPIC_SWEEPS):
        serve(unigrams.franchise, unigrams.orders[words[events], upper[events]], sweep > 0, True, rng)
        resample_priors(unigrams.franchise, rng)
    probabilities = unigrams.frozen()
    sums = np.zeros((factors.shape[1], factors[:, WORD + 1 :].max() + 1, states))
    for factor in range(WORD + 1, len(sums)):
        np.add.at(sums[factor], factors[:, factor], probabilities)
    return Topics(probabilities, sums.astype(np.float32))
