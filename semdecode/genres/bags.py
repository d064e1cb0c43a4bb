"""Text as bags of words."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from semdecode.genres.topics import END, numbered
from semdecode.text.corpus import Corpus


class Bags(NamedTuple):
    counts: csr_array  # a row per bag and a column per word
    words: dict[str, int]  # in lower case, with END

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        """A bag for each sentence."""
        spellings = [word.lower() for word in corpus.vocabulary]
        used = np.flatnonzero(np.bincount(corpus.words))
        words = numbered(list(dict.fromkeys([END, *(spellings[word] for word in used)])))
        ids = np.array([words.get(word, len(words)) for word in spellings], np.int32)
        tokens = np.insert(ids[corpus.words], corpus.offsets[1:], words[END])
        offsets = corpus.offsets + np.arange(len(corpus.offsets))
        counts = csr_array((np.ones(len(tokens), np.float32), tokens, offsets), (len(corpus), len(words) + 1))
        counts.sum_duplicates()
        return cls(counts[:, :-1], words)

    def pooled(self, groups: NDArray[np.integer]) -> "Bags":
        """Join the bags with the same number."""
        shape = int(groups.max()) + 1, len(groups)
        members = csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))), shape)
        return self._replace(counts=members @ self.counts)

    def by_cluster(self, clusters: NDArray[np.integer]) -> NDArray[np.float64]:
        """The counts of words, a row each, in clusters of bags."""
        return np.ascontiguousarray(self.pooled(clusters).counts.toarray().T, np.float64)
