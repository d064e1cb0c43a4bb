"""The candidates of a batch of utterances, as arrays."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from semdecode.speech.candidates import Candidates, Scored
from semdecode.speech.consensus.ngrams import Indices
from semdecode.speech.plain import plain_tokens
from semdecode.text.corpus import Corpus, corpus_from_lines

Vector: TypeAlias = NDArray[np.float64]


class View(NamedTuple):
    """A way to spread belief over the candidates, as p(hypothesis) p(translation | hypothesis)."""

    asr: float  # the weight of the recogniser's score in the first
    best_mt: float  # and of the score of the hypothesis's best translation
    mt: float  # the weight of the translator's score in the second


VIEWS = {
    "posterior": View(1.0, 0.0, 1.0),
    "flat": View(0.4, 0.0, 0.35),
    "sharp": View(1.0, 0.0, 4.0),
    "best_path": View(100.0, 0.0, 1.0),
    "joint": View(1.0, 0.8, 1.0),
    "translator": View(0.3, 2.0, 2.0),
}
"""Most compare no scores across hypotheses, which a system may have given to different models."""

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
    asr_scores: Vector
    mt_scores: Vector  # of each entry
    source_lengths: Indices  # of each utterance's best hypothesis

    def hypothesis_posteriors(self, scales: Scales, view: View = VIEWS["posterior"]) -> Vector:
        best_mt = self.mt_scores[self.entry_starts[:-1]]
        scores = view.asr * scales.asr * self.asr_scores + view.best_mt * scales.mt * best_mt
        return _softmax(scores, self.hypothesis_starts)

    def entry_posteriors(self, scales: Scales, view: View = VIEWS["posterior"]) -> Vector:
        given = np.repeat(self.hypothesis_posteriors(scales, view), np.diff(self.entry_starts))
        return given * _softmax(view.mt * scales.mt * self.mt_scores, self.entry_starts)

    def row_posteriors(self, scales: Scales) -> NDArray[np.float32]:
        """A column for each view."""
        columns = [np.bincount(self.entry_rows, self.entry_posteriors(scales, view)) for view in VIEWS.values()]
        return np.column_stack(columns).astype(np.float32)


def gather(batch: Sequence[Candidates]) -> tuple[Pool, list[list[str]]]:
    """The pool, and the text of each utterance's rows."""
    texts: list[list[str]] = []
    entry_rows: list[int] = []
    first_row = 0
    for *_, lists in batch:
        rows: dict[str, int] = {}
        entry_rows += [rows.setdefault(plain_tokens(each.text), first_row + len(rows)) for own in lists for each in own]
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
        asr_scores=_scores(hypotheses),
        mt_scores=_scores(translations),
        source_lengths=np.array([len(own[0].words) for own in hypotheses]),
    )
    return pool, texts


def measure_scales(pools: Sequence[Pool]) -> Scales:
    asr = _median_lead((pool.asr_scores, pool.hypothesis_starts) for pool in pools)
    mt = _median_lead((pool.mt_scores, pool.entry_starts) for pool in pools)
    return Scales(_ASR_GAP / asr, _MT_GAP / mt)


def starts_of(lists: Iterable[Sequence[object]]) -> Indices:
    return np.cumsum([0, *map(len, lists)])


def best_of_each(values: Vector, starts: Indices) -> Indices:
    """The position of the first highest value in each stretch, of which none is empty."""
    highest = np.flatnonzero(values == _spread(np.maximum, values, starts))
    return highest[np.searchsorted(highest, starts[:-1])]


def _scores(lists: Sequence[Sequence[Scored]]) -> Vector:
    """What a decoder could not translate has -inf."""
    return np.array([each.score for own in lists for each in own], np.float64).clip(min=-1e30)


def _median_lead(lists: Iterable[tuple[Vector, Indices]]) -> float:
    leads = np.concatenate([-np.diff(scores)[starts[:-1][np.diff(starts) > 1]] for scores, starts in lists])
    leads = leads[leads > 1e-9]
    return float(np.median(leads)) if len(leads) else 1.0


def _softmax(scores: Vector, starts: Indices) -> Vector:
    """Within each stretch."""
    weights = np.exp(scores - _spread(np.maximum, scores, starts))
    return np.asarray(weights / _spread(np.add, weights, starts))


def _spread(combine: np.ufunc, values: Vector, starts: Indices) -> Vector:
    """In place of each value, all those of its stretch combined."""
    return np.repeat(combine.reduceat(values, starts[:-1]), np.diff(starts))
