"""A word-aligned parallel corpus, cut into batches for kernels."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.text.corpus import Corpus
from semdecode.training.links import Alignments


class Batch(NamedTuple):
    """Some sentence pairs, end to end. All positions count from the start of the batch."""

    source_words: NDArray[np.int32]
    target_words: NDArray[np.int32]
    source_offsets: NDArray[np.int64]
    target_offsets: NDArray[np.int64]
    link_sources: NDArray[np.int64]  # sorted by target position, then by source position
    link_targets: NDArray[np.int64]


class Bitext(NamedTuple):
    source: Corpus
    target: Corpus
    alignments: Alignments

    def batches(self, words: int = 1 << 13) -> Iterator[Batch]:
        """Yield all pairs, about so many target `words` at a time, having checked that their links lie inside them."""
        sizes = len(self.source), len(self.target), len(self.alignments)
        if len(set(sizes)) > 1:
            raise UserError("{:,} source sentences, {:,} target sentences and {:,} alignments differ".format(*sizes))
        offsets, start = self.target.offsets, 0
        while start < len(self.target):
            stop = min(int(offsets.searchsorted(offsets[start] + words)), len(self.target))
            yield self._batch(start, stop)
            start = stop

    def select(self, wanted: NDArray[np.bool_]) -> "Bitext":
        """Some of the pairs, in memory, with the same word ids."""
        return Bitext(self.source.select(wanted), self.target.select(wanted), self.alignments.select(wanted))

    def require_links(self) -> None:
        if not len(self.alignments.source):
            raise UserError("no words are aligned, so there are no phrases to learn; check the text and its alignment")

    def _batch(self, start: int, stop: int) -> Batch:
        link_offsets = self.alignments.offsets[start : stop + 1]
        pairs = np.repeat(np.arange(stop - start), np.diff(link_offsets))
        sides = []
        for corpus, positions in ((self.source, self.alignments.source), (self.target, self.alignments.target)):
            offsets = corpus.offsets[start : stop + 1] - corpus.offsets[start]
            links = offsets[pairs] + positions[link_offsets[0] : link_offsets[-1]]
            for pair in pairs[(links < offsets[pairs]) | (links >= offsets[pairs + 1])][:1]:
                raise UserError(f"a link lies outside sentence pair {start + pair + 1}; align the same tokens again")
            sides.append((corpus.words[corpus.offsets[start] : corpus.offsets[stop]], offsets, links))
        (source_words, source_offsets, sources), (target_words, target_offsets, targets) = sides
        return Batch(source_words, target_words, source_offsets, target_offsets, sources, targets)
