"""Training by expectation maximisation, and the final links.

Batches depend on the text alone and their counts are added in order, so the number of threads changes nothing.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.parallel import ordered_map
from semdecode.progress import progress
from semdecode.text.corpus import Corpus
from semdecode.training.alignment.expectation import Batch, Model, Tally, add_links, apply_model
from semdecode.training.alignment.forms import form_ids
from semdecode.training.alignment.pair_counts import PairCounts, empty_pair_counts
from semdecode.training.alignment.parameters import Parameters, initial_parameters
from semdecode.training.alignment.symmetrisation import check_heuristic, symmetrise
from semdecode.training.alignment.trellis import new_trellis
from semdecode.training.links import Alignments, join_alignments

T = TypeVar("T")

DEFAULT_HEURISTIC = "grow-diag-final-and"
LONGEST_SENTENCE = 1000

_SCHEDULE = (False, False, True, True, True)  # whether each round uses the HMM rather than Model 1
_CELLS_PER_BATCH = 1 << 18
_FEWEST_PAIRS = 1 << 18


def align(
    source: Corpus,
    target: Corpus,
    heuristic: str = DEFAULT_HEURISTIC,
    *,
    threads: int = 1,
    memory: int = 2 << 30,
    folder: Path | None = None,
) -> Alignments:
    """Link the words of each sentence pair. The two tables of counts take at most a quarter of `memory` bytes.

    With a `folder`, the links are streamed there and mapped.
    """
    check_heuristic(heuristic)
    longest, batches = _plan(source, target)
    capacity = max(_FEWEST_PAIRS, min(max(len(source.words), len(target.words)), memory // 64))
    source_forms, target_forms = form_ids(source.vocabulary, target.vocabulary)
    form_count = 1 + int(max(source_forms.max(initial=0), target_forms.max(initial=0)))
    aligner = _Aligner(
        initial_parameters(source, source_forms, form_count, longest),
        initial_parameters(target, target_forms, form_count, longest),
        empty_pair_counts(1),
        longest,
    )
    with progress("aligning words", (len(_SCHEDULE) + 1) * len(source), "pairs") as advance:

        def run(work: Callable[[range], T]) -> Iterator[T]:
            for pairs, result in zip(batches, ordered_map(work, batches, threads), strict=True):
                yield result
                advance(len(pairs))

        for chained in _SCHEDULE:
            aligner = aligner.retrained(run(aligner.expectation(chained)), capacity)
        return join_alignments(run(aligner.linker(heuristic)), folder)


def _plan(source: Corpus, target: Corpus) -> tuple[int, list[range]]:
    """The length of the longest sentence, and batches of about equal work."""
    if len(source) != len(target):
        raise UserError(f"{len(source):,} source sentences cannot be aligned with {len(target):,} target sentences")
    source_lengths, target_lengths = np.diff(source.offsets), np.diff(target.offsets)
    longest = int(max(source_lengths.max(initial=0), target_lengths.max(initial=0)))
    if longest > LONGEST_SENTENCE:
        raise UserError(f"a sentence has {longest:,} words; split or drop those with over {LONGEST_SENTENCE:,}")
    batch_of_pair = np.cumsum((source_lengths + 1) * (target_lengths + 1)) // _CELLS_PER_BATCH
    firsts = np.flatnonzero(np.diff(batch_of_pair, prepend=-1)).tolist()
    return longest, [range(*bounds) for bounds in pairwise([*firsts, len(source)])]


@dataclass(frozen=True)
class _Result:
    batch: Batch
    source_jumps: NDArray[np.float64]
    target_jumps: NDArray[np.float64]


@dataclass(frozen=True)
class _Aligner:
    source: Parameters
    target: Parameters
    counts: PairCounts
    longest: int

    def expectation(self, chained: bool) -> Callable[[range], _Result]:
        model = self._model(chained)

        def expect(pairs: range) -> _Result:
            source_lengths, target_lengths = self._lengths(pairs)
            source_words, target_words = np.empty((2, source_lengths @ target_lengths), np.int32)
            weights = np.empty(len(source_words), np.float32)
            return self._apply(model, pairs, source_words=source_words, target_words=target_words, weights=weights)

        return expect

    def retrained(self, results: Iterator[_Result], capacity: int) -> "_Aligner":
        counts = empty_pair_counts(capacity)
        source_links, source_jumps = np.zeros_like(self.source.links), np.zeros_like(self.source.jumps)
        target_links, target_jumps = np.zeros_like(self.target.links), np.zeros_like(self.target.jumps)
        tally = Tally(
            counts=counts,
            source_forms=self.source.forms,
            target_forms=self.target.forms,
            source_links=source_links,
            target_links=target_links,
        )
        for result in results:
            add_links(tally, result.batch)
            source_jumps += result.source_jumps
            target_jumps += result.target_jumps
        source = self.source.with_counts(source_links, source_jumps)
        return _Aligner(source, self.target.with_counts(target_links, target_jumps), counts, self.longest)

    def linker(self, heuristic: str) -> Callable[[range], Alignments]:
        model = self._model(chained=True)

        def link(pairs: range) -> Alignments:
            source_lengths, target_lengths = self._lengths(pairs)
            source_of_target = np.full(target_lengths.sum(), -1, np.int32)
            target_of_source = np.full(source_lengths.sum(), -1, np.int32)
            self._apply(model, pairs, source_of_target=source_of_target, target_of_source=target_of_source)
            return symmetrise(source_of_target, target_of_source, source_lengths, target_lengths, heuristic)

        return link

    def _model(self, chained: bool) -> Model:
        return Model(source=self.source.side(), target=self.target.side(), counts=self.counts, chained=chained)

    def _lengths(self, pairs: range) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        bounds = slice(pairs.start, pairs.stop + 1)
        return np.diff(self.source.corpus.offsets[bounds]), np.diff(self.target.corpus.offsets[bounds])

    def _apply(self, model: Model, pairs: range, **outputs: NDArray[Any]) -> _Result:
        source_jumps, target_jumps = np.zeros_like(self.source.jumps), np.zeros_like(self.target.jumps)
        batch = Batch(
            first=pairs.start,
            stop=pairs.stop,
            to_target=new_trellis(self.longest, self.source.jumps, source_jumps),
            to_source=new_trellis(self.longest, self.target.jumps, target_jumps),
            keys=np.empty(self.longest**2, np.int64),
            **outputs,
        )
        apply_model(model, batch)
        return _Result(batch, source_jumps, target_jumps)
