"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), as KenLM's lmplz does it."""

import logging
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from semdecode.lm.counting import START_ID, CountedOrder, MarkedText, count_ngrams
from semdecode.lm.ngrams import Ngrams, NgramStream, batch_slices
from semdecode.lm.scratch import Scratch

FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)
"""For the counts 0, 1, 2 and more, as with lmplz --discount_fallback."""

_log = logging.getLogger(__name__)


def estimate(text: MarkedText, order: int, scratch: Scratch, quiet: bool = False) -> NgramStream:
    """Count at once; probabilities are worked out as the stream is consumed."""
    orders, last_counts = count_ngrams(text, order, scratch)
    found = [
        _discounts(_counts_of_counts(ngrams.counts, last)) for ngrams, last in zip(orders, last_counts, strict=True)
    ]
    lacking = ", ".join(f"{length}-grams" for length, values in enumerate(found, start=1) if values is None)
    if lacking and not quiet:
        _log.info("using fixed discounts for %s: the text is too small or too regular to estimate them", lacking)
    discounts = [np.array(values or FALLBACK_DISCOUNTS) for values in found]
    counts = tuple(len(ngrams.counts) for ngrams in orders)
    return NgramStream(counts, text.vocabulary.hashes, _interpolate(text, orders, discounts, scratch))


def _counts_of_counts(counts: NDArray[np.int32], last_count: int) -> NDArray[np.int64]:
    """How many n-grams have the counts 0 to 4, and more. A quirk of lmplz: the last one enters by its raw count."""
    totals = np.zeros(6, np.int64)
    for part in batch_slices(len(counts)):
        totals += np.bincount(np.minimum(counts[part], 5), minlength=6)
    if last_count:
        totals[min(counts[-1], 5)] -= 1
        totals[min(last_count, 5)] += 1
    return totals


def _discounts(counts_of_counts: NDArray[np.int64]) -> tuple[float, ...] | None:
    """Chen and Goodman's equation 26, if it gives usable values. A discount of 0 could leave nothing to back off."""
    totals = counts_of_counts.astype(np.float32)
    if not totals[1:4].all():
        return None
    ratio = totals[1] / (totals[1] + 2 * totals[2])
    discounts = [float(count - (count + 1) * ratio * totals[count + 1] / totals[count]) for count in (1, 2, 3)]
    return (0.0, *discounts) if min(discounts) > 0 else None


class _Contexts:
    """For each context of an order's n-grams: the sum of their counts, and the sum of their discounts."""

    def __init__(self, size: int, ngrams: CountedOrder, discounts: NDArray[np.float64], scratch: Scratch) -> None:
        self._ngrams, self._discounts = ngrams, discounts
        self._totals, self._freed = scratch.zeros(size, np.int32), scratch.zeros(size, np.float64)
        for part in batch_slices(len(ngrams.counts)):
            np.add.at(self._totals, ngrams.contexts[part], ngrams.counts[part])
            np.add.at(self._freed, ngrams.contexts[part], self._discount(part))

    def probs(self, part: slice, lower_probs: NDArray[np.float32]) -> NDArray[np.float64]:
        """Of some of the n-grams."""
        contexts, kept = self._ngrams.contexts[part], self._ngrams.counts[part] - self._discount(part)
        shared = self._freed[contexts] * lower_probs[self._ngrams.suffixes[part]]
        return np.asarray((kept + shared) / self._totals[contexts])

    def backoffs(self, part: slice) -> NDArray[np.float64]:
        """Of some of the contexts; 1 for those that nothing follows."""
        totals = self._totals[part]
        return np.where(totals > 0, self._freed[part] / np.maximum(totals, 1), 1.0)

    def _discount(self, part: slice) -> NDArray[np.float64]:
        return self._discounts[np.minimum(self._ngrams.counts[part], 3)]


def _interpolate(
    text: MarkedText, orders: list[CountedOrder], discounts: list[NDArray[np.float64]], scratch: Scratch
) -> Iterator[Ngrams]:
    """Empties `orders` as it goes, to free their memory."""
    lower_probs = np.array([1 / (len(text.vocabulary) - 1)], np.float32)  # <s> is never predicted
    contexts = _Contexts(1, orders[0], discounts[0], scratch)
    for length in range(1, len(orders) + 1):
        ends = orders.pop(0).ends
        as_contexts = _Contexts(len(ends), orders[0], discounts[length], scratch) if orders else None
        probs = scratch.zeros(len(ends), np.float32)
        for part in batch_slices(len(ends)):
            probs[part] = contexts.probs(part, lower_probs)
            if length == 1:
                probs[START_ID] = 1.0
            backoffs = as_contexts.backoffs(part) if as_contexts else np.ones_like(probs[part])
            words = np.lib.stride_tricks.sliding_window_view(text.words, length)[ends[part] - (length - 1)]
            yield Ngrams(words, log10_of(probs[part]), log10_of(backoffs))
        contexts, lower_probs = as_contexts or contexts, probs


def log10_of(values: NDArray[np.floating]) -> NDArray[np.float32]:
    return np.asarray(np.log10(np.minimum(values, 1), dtype=np.float64), np.float32)
