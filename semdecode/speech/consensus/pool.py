"""The candidates of a batch of utterances, as arrays."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from semdecode.speech.candidates import Candidates, Scored
from semdecode.speech.consensus.ngrams import Indices
from semdecode.speech.plain import plain_text
from semdecode.text.corpus import Corpus, corpus_from_lines

Vector: TypeAlias = NDArray[np.float64]

VIEWS = {"posterior": (1.0, 1.0), "flat": (0.4, 0.35), "sharp": (1.0, 4.0), "best_path": (100.0, 1.0)}
"""Ways to spread belief over the candidates: the scales of the recogniser's scores and of the translator's."""

_ASR_GAP, _MT_GAP = 0.35, 0.12  # what scores are scaled to, as the median lead of a list's best over its second


class Scales(NamedTuple):
    """Factors that make the scores of any recogniser and any translator alike."""

    asr: float
    mt: float


class Pool(NamedTuple):
    """An entry is one translation of one hypothesis. The entries of an utterance with equal plain text share a row."""

    rows: Corpus
    row_starts: Indices  # of each utterance, and the end
    entry_rows: Indices
    entry_starts: Indices  # of each hypothesis
    hypothesis_starts: Indices  # of each utterance
    asr_scores: Vector  # of each hypothesis, less the best of its utterance
    mt_scores: Vector  # of each entry, less the best of its hypothesis
    source_lengths: Indices  # of each utterance's best hypothesis

    def hypothesis_posteriors(self, scale: float) -> Vector:
        return _softmax(scale * self.asr_scores, self.hypothesis_starts)

    def entry_posteriors(self, scales: Scales, view: str = "posterior") -> Vector:
        """p(hypothesis) p(translation | hypothesis).

        The translator's scores are never compared across hypotheses, which may have gone to different models.
        """
        asr, mt = VIEWS[view]
        given = np.repeat(self.hypothesis_posteriors(asr * scales.asr), np.diff(self.entry_starts))
        return given * _softmax(mt * scales.mt * self.mt_scores, self.entry_starts)

    def row_posteriors(self, scales: Scales) -> NDArray[np.float32]:
        """A column for each view."""
        columns = [np.bincount(self.entry_rows, self.entry_posteriors(scales, view)) for view in VIEWS]
        return np.column_stack(columns).astype(np.float32)


def gather(batch: Sequence[Candidates]) -> tuple[Pool, list[list[str]]]:
    """The pool, and the text of each utterance's rows."""
    texts: list[list[str]] = []
    entry_rows: list[int] = []
    first_row = 0
    for *_, lists in batch:
        rows: dict[str, int] = {}
        entry_rows += [rows.setdefault(plain_text(each.text), first_row + len(rows)) for own in lists for each in own]
        texts.append(list(rows))
        first_row += len(rows)
    hypotheses = [candidates.utterance.hypotheses for candidates in batch]
    translations = [own for candidates in batch for own in candidates.translations]
    pool = Pool(
        rows=corpus_from_lines(text for own in texts for text in own),
        row_starts=starts_of(texts),
        entry_rows=np.array(entry_rows),
        entry_starts=starts_of(translations),
        hypothesis_starts=starts_of(hypotheses),
        asr_scores=_lags(hypotheses),
        mt_scores=_lags(translations),
        source_lengths=np.array([len(own[0].words) for own in hypotheses]),
    )
    return pool, texts


def measure_scales(pools: Sequence[Pool]) -> Scales:
    asr = _median_lead((pool.asr_scores, pool.hypothesis_starts) for pool in pools)
    mt = _median_lead((pool.mt_scores, pool.entry_starts) for pool in pools)
    return Scales(_ASR_GAP / asr, _MT_GAP / mt)


def starts_of(lists: Iterable[Sequence[object]]) -> Indices:
    return np.cumsum([0, *map(len, lists)])


def best_of_each(values: NDArray[np.floating], starts: Indices) -> Indices:
    """The position of the first highest value in each stretch, of which none is empty."""
    highest = np.flatnonzero(values == np.repeat(np.maximum.reduceat(values, starts[:-1]), np.diff(starts)))
    return highest[np.searchsorted(highest, starts[:-1])]


def _lags(lists: Sequence[Sequence[Scored]]) -> Vector:
    """Each score less the first of its list. What a decoder could not translate has -inf."""
    scores, starts = np.nan_to_num([each.score for own in lists for each in own], neginf=-1e30), starts_of(lists)
    return np.asarray(scores - np.repeat(scores[starts[:-1]], np.diff(starts)))


def _median_lead(lists: Iterable[tuple[Vector, Indices]]) -> float:
    leads = np.concatenate([-scores[starts[:-1][np.diff(starts) > 1] + 1] for scores, starts in lists])
    leads = leads[leads > 1e-9]
    return float(np.median(leads)) if len(leads) else 1.0


def _softmax(scores: Vector, starts: Indices) -> Vector:
    """Within each stretch, whose highest score is 0."""
    weights = np.exp(np.minimum(scores, 0.0))
    return np.asarray(weights / np.repeat(np.add.reduceat(weights, starts[:-1]), np.diff(starts)))
