"""What the aligner believes about one language, and how that follows from expected counts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from semdecode.text.corpus import Corpus
from semdecode.training.alignment.expectation import Side

_PRIOR_LINKS = 1e-4  # for each pair of forms, on average; so few that translations stay sparse
_PRIOR_JUMPS = 50.0
_UNLINKED_ODDS = 0.1
_WORDS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class Parameters:
    corpus: Corpus
    forms: NDArray[np.int32]  # by word
    occurrences: NDArray[np.float64]  # by form, like `links`
    links: NDArray[np.float64]
    jumps: NDArray[np.float64]  # a distribution, with the jump of 0 in the middle

    def with_counts(self, links: NDArray[np.float64], jump_counts: NDArray[np.float64]) -> Self:
        jumps = jump_counts + _PRIOR_JUMPS * _short_jumps(len(jump_counts))
        return replace(self, links=links, jumps=jumps / jumps.sum())

    def side(self) -> Side:
        unlinked = np.maximum(self.occurrences - self.links, 0) + 0.01
        prior_links = _PRIOR_LINKS * len(self.occurrences)
        return Side(
            words=self.corpus.words,
            offsets=self.corpus.offsets,
            forms=self.forms,
            prior=prior_links * self.occurrences[self.forms] / self.occurrences.sum(),
            scale=1 / (self.links[self.forms] + prior_links),
            unlinked=_UNLINKED_ODDS * unlinked[self.forms] / unlinked.sum(),
        )


def initial_parameters(corpus: Corpus, forms: NDArray[np.int32], form_count: int, longest: int) -> Parameters:
    """No links yet, so that all translations are equally likely. `longest` bounds the length of a sentence."""
    occurrences = np.zeros(form_count)
    for start in range(0, len(corpus.words), _WORDS_AT_ONCE):
        occurrences += np.bincount(forms[corpus.words[start : start + _WORDS_AT_ONCE]], minlength=form_count)
    return Parameters(corpus, forms, occurrences, np.zeros_like(occurrences), _short_jumps(2 * longest + 3))


def _short_jumps(width: int) -> NDArray[np.float64]:
    """A distribution that peaks at one word forward."""
    weights: NDArray[np.float64] = 1 / (2 + np.abs(np.arange(width) - (width // 2 + 1))) ** 2
    return weights / float(weights.sum())
