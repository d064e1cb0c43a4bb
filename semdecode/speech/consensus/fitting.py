"""Training the consensus ranker.

An utterance sees only the history of other groups, as a new one will. Each network leaves out a fold of the groups,
on which the worth of a word is chosen and the gain is measured; the ranker then takes the mean of all the networks.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from semdecode.evaluation.bleu import corpus_bleu, count_matches
from semdecode.parallel import ordered_map
from semdecode.speech.candidates import Candidates
from semdecode.speech.consensus.evidence import Evidence, Values
from semdecode.speech.consensus.history import COLUMNS, History
from semdecode.speech.consensus.network import Network, fit_network
from semdecode.speech.consensus.ngrams import Indices, find_ngrams
from semdecode.speech.consensus.pool import Pool, Vector, best_of_each, gather, measure_scales, starts_of
from semdecode.speech.consensus.ranker import ConsensusRanker, LinearBleu
from semdecode.speech.plain import plain_tokens
from semdecode.text.corpus import corpus_from_lines

FOLDS = 4
LEAST_POSTERIOR = 0.003  # of the n-grams that enter the history
WORD_VALUES = np.linspace(-0.5, 1.5, 81)


class Lesson(NamedTuple):
    """A batch of utterances from one group."""

    group: int
    pool: Pool
    counts: NDArray[np.int32]  # BLEU's, for each row
    right: Indices  # the names of the references' n-grams
    wanted: History  # of the references alone

    @classmethod
    def of(cls, group: int, batch: Sequence[Candidates], references: Sequence[Sequence[str]]) -> "Lesson":
        pool, texts = gather(batch)
        references = [list(map(plain_tokens, own)) for own in references]
        ngrams, held = find_ngrams(corpus_from_lines(text for own in references for text in own), starts_of(references))
        rows = np.zeros((len(ngrams.keys), len(COLUMNS)), np.float32)
        rows[:, -1] = held.sum(axis=0) / len(references[0])
        counts = np.concatenate(list(map(count_matches, texts, references)))
        return cls(group, pool, counts, ngrams.names, History.of([(ngrams.keys, rows)]))

    def labels(self, evidence: Evidence) -> NDArray[np.bool_]:
        return np.isin(evidence.ngrams.names, self.right)


class Fit(NamedTuple):
    ranker: ConsensusRanker
    baseline: NDArray[np.int32]  # BLEU's counts for each utterance, of its first candidate
    held_out: NDArray[np.int32]  # and of the choice by a network that did not see its group


def fit_consensus(lessons: Sequence[Lesson], seed: int, threads: int) -> Fit:
    """Groups are numbered from 0, and there are at least two. Threads change no result."""
    school = _School(lessons, threads)
    folds = min(FOLDS, len(school.histories))
    generators = np.random.default_rng(seed).spawn(len(lessons))
    samples = list(ordered_map(lambda pair: school.sample(*pair), zip(lessons, generators, strict=True), threads))
    networks = []
    for fold in range(folds):
        taken = [sample for sample, lesson in zip(samples, lessons, strict=True) if lesson.group % folds != fold]
        features, labels = map(np.concatenate, zip(*taken, strict=True))
        networks.append(fit_network(features, labels, int(generators[0].integers(1 << 31))))
    baseline = np.concatenate([lesson.counts[lesson.pool.row_starts[:-1]] for lesson in lessons])
    bleu = LinearBleu.at(baseline.sum(axis=0))
    gains = ordered_map(lambda lesson: school.gains(lesson, networks[lesson.group % folds], bleu), lessons, threads)
    word, held_out = _choose_word_value(lessons, gains)
    names = list(school.features(lessons[0])[1])
    ranker = ConsensusRanker(school.scales, school.history, names, networks, replace(bleu, word=word))
    return Fit(ranker, baseline, held_out)


class _School:
    """Evidence is worked out anew for each pass, since it takes some forty times the memory of its pool."""

    def __init__(self, lessons: Sequence[Lesson], threads: int) -> None:
        self.scales = measure_scales([lesson.pool for lesson in lessons])
        parts: dict[int, list[History]] = {}
        for lesson, part in zip(lessons, ordered_map(self._history, lessons, threads), strict=True):
            parts.setdefault(lesson.group, []).append(part)
        self.histories = {group: History.of(own) for group, own in parts.items()}
        self.history = History.of(list(self.histories.values()))

    def features(self, lesson: Lesson) -> tuple[Evidence, dict[str, Values]]:
        evidence = Evidence(lesson.pool, self.scales)
        keys = evidence.ngrams.keys
        return evidence, evidence.features(self.history.look_up(keys) - self.histories[lesson.group].look_up(keys))

    def sample(self, lesson: Lesson, rng: np.random.Generator) -> tuple[Values, NDArray[np.bool_]]:
        """Features and labels. Most n-grams are too unlikely to matter, and few of those are taken."""
        evidence, columns = self.features(lesson)
        taken = rng.random(len(evidence.posteriors)) ** 2 < 2 * evidence.posteriors
        return np.column_stack([column[taken] for column in columns.values()]), lesson.labels(evidence)[taken]

    def gains(self, lesson: Lesson, network: Network, bleu: LinearBleu) -> Vector:
        evidence, columns = self.features(lesson)
        return bleu.gains(lesson.pool, evidence, network.probabilities(np.array(list(columns.values())).T))

    def _history(self, lesson: Lesson) -> History:
        evidence = Evidence(lesson.pool, self.scales)
        mass, right = evidence.posteriors, lesson.labels(evidence)
        rows = np.column_stack([mass, mass * right, np.ones_like(mass), right, np.zeros_like(mass)])
        likely = mass >= LEAST_POSTERIOR
        return History.of([(evidence.ngrams.keys[likely], rows[likely]), lesson.wanted])


def _choose_word_value(lessons: Sequence[Lesson], gains: Iterable[Vector]) -> tuple[float, NDArray[np.int32]]:
    """The top of the smoothed curve of BLEU, and the counts of the choices there."""
    chosen = []
    for lesson, own in zip(lessons, gains, strict=True):
        lengths, starts = np.diff(lesson.pool.rows.offsets), lesson.pool.row_starts
        chosen.append(lesson.counts[[best_of_each(own + value * lengths, starts) for value in WORD_VALUES]])
    counts = np.concatenate(chosen, axis=1)
    best = np.argmax(gaussian_filter1d(list(map(corpus_bleu, counts)), 1.5, mode="nearest"))
    return float(WORD_VALUES[best]), counts[best]
