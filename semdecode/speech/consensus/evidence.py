"""The features from which the network judges whether a reference holds an n-gram."""

from collections.abc import Iterator
from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from semdecode.evaluation.bleu import ORDER
from semdecode.speech.consensus.ngrams import Ngrams, find_ngrams
from semdecode.speech.consensus.pool import VIEWS, Pool, Scales

Values: TypeAlias = NDArray[np.float32]

_USUAL_PRECISIONS = np.array([0.6, 0.35, 0.2, 0.12], np.float32)  # assumed of an n-gram with no record


class Evidence:
    """The n-grams of a pool, and what the pool says about them."""

    def __init__(self, pool: Pool, scales: Scales) -> None:
        self.ngrams, self.held = find_ngrams(pool.rows, pool.row_starts)
        self._views = dict(zip(VIEWS, (self.held.T @ pool.row_posteriors(scales)).T, strict=True))
        self.posteriors: Values = self._views["posterior"]
        self._certainty = pool.hypothesis_posteriors(scales)[pool.hypothesis_starts[:-1]]
        self._source_lengths = pool.source_lengths

    def features(self, record: Values) -> dict[str, Values]:
        """Named columns with a value for each n-gram. `record` holds their rows of a History."""
        columns = chain(self._of_pool(), self._of_context(), self._of_record(record))
        return {name: column.astype(np.float32) for name, column in columns}

    def _of_pool(self) -> Iterator[tuple[str, NDArray[np.generic]]]:
        ngrams = self.ngrams
        for order in range(ORDER):
            yield f"is_{order + 1}gram", ngrams.orders == order
        yield "repeat", np.minimum(ngrams.repeats, 3)
        for name, values in self._views.items():
            yield name, values
            yield f"{name}_logit", _logit(values)
        yield from _of_parts(ngrams, "posterior", self.posteriors)
        yield "posterior_of_words", _over_words(ngrams, self.posteriors, np.minimum)
        yield "source_length", np.log1p(self._source_lengths)[ngrams.lists]
        yield "asr_certainty", self._certainty[ngrams.lists]

    def _of_context(self) -> Iterator[tuple[str, NDArray[np.generic]]]:
        """How far the candidates agree on the words around an n-gram, and on the whole sentence."""
        ngrams, posteriors = self.ngrams, self.posteriors
        longer = ngrams.orders > 0
        per_posterior = (ngrams.orders < ORDER - 1) / (posteriors + 1e-6)
        for side, edge, parts in (("right", "end", ngrams.prefixes), ("left", "start", ngrams.suffixes)):
            likeliest = np.zeros_like(posteriors)
            np.maximum.at(likeliest, parts[longer], posteriors[longer])
            yield f"{side}_agreement", (likeliest * per_posterior).clip(max=1)
            continued = np.bincount(parts[longer], posteriors[longer], len(posteriors))
            yield f"at_{edge}", ((posteriors - continued) * per_posterior).clip(min=0)
        words = posteriors * ~longer
        agreement = np.bincount(ngrams.lists, words**2) / (np.bincount(ngrams.lists, words) + 1e-6)
        yield "list_agreement", agreement[ngrams.lists]

    def _of_record(self, record: Values) -> Iterator[tuple[str, NDArray[np.generic]]]:
        ngrams = self.ngrams
        expected, expected_right, offered, offered_right, wanted = record.clip(min=0).T
        usual = _USUAL_PRECISIONS[ngrams.orders]
        precision = _logit((expected_right + usual) / (expected + 1))
        shortage = np.log((wanted + 0.3) / (expected + 0.3))
        yield "expected", np.log(expected + 0.1)
        yield "offered", np.log1p(offered)
        yield "offered_precision", _logit((offered_right + usual / 2) / (offered + 1))
        for name, values in (("precision", precision), ("wanted", np.log(wanted + 0.1)), ("shortage", shortage)):
            yield name, values
            yield from _of_parts(ngrams, name, values)
        yield "precision_of_words", _over_words(ngrams, precision, np.minimum)
        yield "shortage_of_words", _over_words(ngrams, shortage, np.add) / 2**ngrams.orders


def _logit(probabilities: Values) -> Values:
    inside = probabilities.clip(1e-4, 0.999)
    return np.asarray(np.log(inside / (1 - inside)))


def _of_parts(ngrams: Ngrams, name: str, values: Values) -> Iterator[tuple[str, Values]]:
    """The lower and the higher value of the two n-grams that are a word shorter."""
    parts = values[ngrams.prefixes], values[ngrams.suffixes]
    yield f"{name}_of_lower_part", np.minimum(*parts)
    yield f"{name}_of_higher_part", np.maximum(*parts)


def _over_words(ngrams: Ngrams, values: Values, combine: np.ufunc) -> Values:
    """Pass the values of single words up through the orders."""
    values = values.copy()
    for order in range(1, ORDER):
        items = np.flatnonzero(ngrams.orders == order)
        values[items] = combine(values[ngrams.prefixes[items]], values[ngrams.suffixes[items]])
    return values
