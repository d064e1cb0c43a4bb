"""What the aligner believes about one language, and how that follows from expected counts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from semdecode.text.corpus import Corpus
from semdecode.training.alignment.expectation import Side

_PRIOR_LINKS = 1.0  # spread over all translations of a form; so few that translations stay sparse
_PRIOR_JUMPS = 50.0
_UNLINKED_ODDS = 0.1
_FORMS_WITH_OWN_JUMPS = 100
_START_ROW, _SHARED_ROW, _FIRST_OWN_ROW = range(3)
_WORDS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class Parameters:
    corpus: Corpus
    forms: NDArray[np.int32]  # by word
    occurrences: NDArray[np.float64]  # by form, like the next two
    links: NDArray[np.float64]
    jump_rows: NDArray[np.int32]
    jumps: NDArray[np.float64]  # a distribution in each row, with the jump of 0 in the middle

    def with_counts(self, links: NDArray[np.float64], jump_counts: NDArray[np.float64]) -> Self:
        """Each row of jumps is smoothed towards all rows together, and those towards short jumps."""
        pooled = _smoothed(jump_counts[_SHARED_ROW:].sum(axis=0), _short_jumps(self.jumps.shape[1]))
        return replace(self, links=links, jumps=_smoothed(jump_counts, pooled))

    def side(self) -> Side:
        unlinked = np.maximum(self.occurrences - self.links, 0) + 0.01
        width = self.jumps.shape[1]
        return Side(
            words=self.corpus.words,
            offsets=self.corpus.offsets,
            forms=self.forms,
            prior=_PRIOR_LINKS * self.occurrences[self.forms] / self.occurrences.sum(),
            scale=1 / (self.links[self.forms] + _PRIOR_LINKS),
            unlinked=_UNLINKED_ODDS * unlinked[self.forms] / unlinked.sum(),
            jump_rows=self.jump_rows[self.forms] * width + width // 2,
        )


def initial_parameters(corpus: Corpus, forms: NDArray[np.int32], longest: int) -> Parameters:
    """No links yet, so that all translations are equally likely. `longest` bounds the length of a sentence."""
    occurrences = np.zeros(forms.max(initial=0) + 1)
    for start in range(0, len(corpus.words), _WORDS_AT_ONCE):
        occurrences += np.bincount(forms[corpus.words[start : start + _WORDS_AT_ONCE]], minlength=len(occurrences))
    commonest = np.argsort(-occurrences, kind="stable")[:_FORMS_WITH_OWN_JUMPS]
    jump_rows = np.full(len(occurrences), _SHARED_ROW, np.int32)
    jump_rows[commonest] = _FIRST_OWN_ROW + np.arange(len(commonest))
    jumps = np.tile(_short_jumps(2 * longest + 3), (_FIRST_OWN_ROW + len(commonest), 1))
    return Parameters(corpus, forms, occurrences, np.zeros_like(occurrences), jump_rows, jumps)


def _short_jumps(width: int) -> NDArray[np.float64]:
    """A distribution that peaks at one word forward."""
    weights: NDArray[np.float64] = 1 / (1 + np.abs(np.arange(width) - (width // 2 + 1))) ** 2
    return weights / float(weights.sum())


def _smoothed(counts: NDArray[np.float64], prior: NDArray[np.float64]) -> NDArray[np.float64]:
    weights = counts + _PRIOR_JUMPS * prior
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
