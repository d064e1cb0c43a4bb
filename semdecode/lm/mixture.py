"""Linear mixtures of Kneser-Ney models, each made one back-off model as SRILM does it (Stolcke 2002).

Every n-gram that is kept gets the mixture's exact probability, and back-off weights then make each context sum to 1.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.lm.counting import START_ID, UNKNOWN_ID, count_ngrams, mark_sentences
from semdecode.lm.kneser_ney import estimate, log10_of
from semdecode.lm.ngrams import Ngrams, NgramStream, batch_slices
from semdecode.lm.scratch import Scratch
from semdecode.text.corpus import Corpus

EM_STEPS = 40
PRIOR_WORDS = 100.0  # how many words of evidence the prior weights count for

_LEAST_MASS = 1e-6  # left for backing off, whatever rounding says


class Sample(NamedTuple):
    """The words of some text that the models know, sentence ends included."""

    probs: NDArray[np.float32]  # (words, models)
    sentences: NDArray[np.int64]  # by word


class Components:
    """A model for each of some texts, and lastly one of them all, tabulated on the n-grams of them all.

    Each text is a list of corpora, and must have a word. All models also score the corpus `sample`.
    """

    def __init__(self, texts: Sequence[Sequence[Corpus]], order: int, sample: Corpus, scratch: Scratch) -> None:
        whole = [corpus for text in texts for corpus in text]
        self._text = mark_sentences(whole, scratch)
        self.vocabulary = self._text.vocabulary
        self._orders = count_ngrams(self._text, order, scratch)[0]
        self._keys = [self._key(self._text.words[ngrams.ends], ngrams.contexts) for ngrams in self._orders]
        size = len(texts) + 1
        self._probs = [scratch.zeros(size * len(keys), np.float32).reshape(size, -1) for keys in self._keys]
        self._owned: list[list[NDArray[np.int32]]] = []  # by model and order: the n-grams that its text has
        marked = mark_sentences([sample], scratch)
        found = self._find_all(self.vocabulary.find(marked.vocabulary.hashes)[marked.words])
        is_known = found[0] > START_ID
        probs = [self._tabulate(model, text, found, scratch)[is_known] for model, text in enumerate([*texts, whole])]
        self.sample = Sample(np.column_stack(probs), (np.cumsum(marked.words == START_ID) - 1)[is_known])

    def mixed(self, weights: NDArray[np.float64], whole_orders: int, sources: Sequence[int]) -> NgramStream:
        """A model with all n-grams of the first `whole_orders` orders, and the longer ones of the texts `sources`."""
        kept = [
            np.arange(len(keys)) if at < whole_orders else self._owned_by(sources, at)
            for at, keys in enumerate(self._keys)
        ]
        return NgramStream(tuple(map(len, kept)), self.vocabulary.hashes, self._batches(weights, kept))

    def _owned_by(self, models: Sequence[int], at: int) -> NDArray[np.int64]:
        is_owned = np.zeros(len(self._keys[at]), np.bool_)
        for model in models:
            is_owned[self._owned[model][at]] = True
        return np.flatnonzero(is_owned)

    def _batches(self, weights: NDArray[np.float64], kept: list[NDArray[np.int64]]) -> Iterator[Ngrams]:
        probs = self._mix(weights, 0, kept[0])
        for at, numbers in enumerate(kept):
            backoffs, longer = np.ones(len(probs)), probs
            if at + 1 < len(kept):
                ngrams, longer = self._orders[at + 1], self._mix(weights, at + 1, kept[at + 1])
                contexts, suffixes = ngrams.contexts[kept[at + 1]], ngrams.suffixes[kept[at + 1]]
                left, left_below = (
                    np.maximum(1 - np.bincount(contexts, taken, len(probs)), _LEAST_MASS)
                    for taken in (longer[kept[at + 1]], probs[suffixes])
                )
                backoffs = left / left_below
            windows = np.lib.stride_tricks.sliding_window_view(self._text.words, at + 1)
            for part in map(numbers.__getitem__, batch_slices(len(numbers))):
                words = windows[self._orders[at].ends[part] - at]
                yield Ngrams(words, log10_of(probs[part]), np.log10(backoffs[part]).astype(np.float32))
            probs = longer

    def _mix(self, weights: NDArray[np.float64], at: int, numbers: NDArray[np.int64]) -> NDArray[np.float64]:
        """By n-gram; 0 for those that are not among `numbers`."""
        probs = np.zeros(len(self._keys[at]))
        probs[numbers] = sum(weight * row[numbers] for weight, row in zip(weights, self._probs[at], strict=True))
        return probs

    def _tabulate(
        self, model: int, text: Sequence[Corpus], found: list[NDArray[np.int64]], scratch: Scratch
    ) -> NDArray[np.float32]:
        """Fill in one model, and return its probability of each word of the sample."""
        marked = mark_sentences(text, scratch)
        ids = self.vocabulary.find(marked.vocabulary.hashes)
        rows = [probs[model] for probs in self._probs]
        backoffs = [np.ones(len(row), np.float32) for row in rows]
        owned: list[list[NDArray[np.int64]]] = [[np.empty(0, np.int64)] for _ in rows]
        for ngrams in estimate(marked, len(rows), scratch, quiet=True).batches:
            at, numbers = ngrams.order - 1, self._numbers(ids[ngrams.words])
            rows[at][numbers], backoffs[at][numbers] = 10**ngrams.log10_probs, 10**ngrams.log10_backoffs
            owned[at].append(numbers)
        self._owned.append([np.concatenate(parts).astype(np.int32) for parts in owned])
        is_unknown = rows[0] == 0
        is_unknown[UNKNOWN_ID] = True
        rows[0][is_unknown] = rows[0][UNKNOWN_ID] / is_unknown.sum()  # the words that this text lacks share <unk>
        probs = rows[0][found[0]]
        for at, order in list(enumerate(self._orders))[1:]:
            backed_off = backoffs[at - 1][order.contexts] * rows[at - 1][order.suffixes]
            np.copyto(rows[at], backed_off, where=rows[at] == 0)
            contexts = np.roll(found[at - 1], 1)
            probs[contexts >= 0] *= backoffs[at - 1][contexts[contexts >= 0]]
            probs[found[at] >= 0] = rows[at][found[at][found[at] >= 0]]
        return np.asarray(probs)

    def _numbers(self, words: NDArray[np.int64]) -> NDArray[np.int64]:
        """Of n-grams that the whole text has, a row of words each."""
        numbers = words[:, 0]
        for at in range(1, words.shape[1]):
            numbers = self._keys[at].searchsorted(self._key(words[:, at], numbers))
        return numbers

    def _find_all(self, words: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        """By order, the n-gram that ends at each place of a text, or -1."""
        found = [words]
        for keys in self._keys[1:]:
            wanted = self._key(words, np.roll(found[-1], 1))
            numbers = keys.searchsorted(wanted)
            found.append(np.where(np.append(keys, 0)[numbers] == wanted, numbers, -1))
        return found

    @staticmethod
    def _key(last_words: NDArray[np.integer], contexts: NDArray[np.integer]) -> NDArray[np.int64]:
        """Rises with the n-gram's number. It is negative if either argument is."""
        return last_words.astype(np.int64) << 32 | contexts


def fit_weights(probs: NDArray[np.float32], prior: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mixture weights under which words with these probabilities, a row each, are likeliest, by EM."""
    weights = prior
    for _ in range(EM_STEPS):
        shares = np.einsum("wm,w->m", probs, 1 / np.einsum("wm,m->w", probs, weights))
        weights = (weights * shares + PRIOR_WORDS * prior) / (len(probs) + PRIOR_WORDS)
    return weights
