"""The metrics that are reported, all in two steps: counts for each sentence, then a score from their sum."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.base import Metric as SacreMetric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.ter import TER

from semdecode import __version__
from semdecode.evaluation.error_rates import count_errors, error_rate, position_independent_errors, word_errors
from semdecode.evaluation.meteor import Meteor
from semdecode.evaluation.nist import Nist, corpus_nist
from semdecode.evaluation.words import split_words

Counts = NDArray[np.float64]
Count = Callable[[Sequence[str], Sequence[str]], Counts]


@dataclass(frozen=True)
class Metric:
    label: str
    signature: str
    count: Count  # from the translations and the references of one sentence to a row for each translation
    score: Callable[[Counts], float]  # from a row for each sentence
    decimals: int = 2
    higher_is_better: bool = True
    is_slow: bool = False  # so that starting other processes for it pays


@dataclass(frozen=True)
class Setting:
    """What a metric depends on besides the translations."""

    references: Sequence[Sequence[str]]  # those of each sentence
    lowercase: bool = False
    language: str | None = None

    @property
    def reference_count(self) -> int:
        """As sacreBLEU has it: -1 if it varies."""
        counts = set(map(len, self.references))
        return counts.pop() if len(counts) == 1 else -1

    def sign(self, settings: str | None = None) -> str:
        """A signature in sacreBLEU's manner for a metric of our own."""
        count = "var" if self.reference_count < 0 else self.reference_count
        settings = settings or f"case:{'lc' if self.lowercase else 'mixed'}|tok:13a"
        return f"nrefs:{count}|{settings}|semdecode:{__version__}"


def _sacrebleu(label: str, metric: SacreMetric, setting: Setting, **traits: Any) -> Metric:
    """sacreBLEU has no public way to its counts. These are the calls that its own significance tests make."""
    metric.num_refs = setting.reference_count

    def score(counts: Counts) -> float:
        return float(metric._compute_score_from_stats(counts.sum(axis=0).tolist()).score)

    return Metric(label, metric.get_signature().format(), partial(_sacrebleu_counts, metric), score, **traits)


def _sacrebleu_counts(metric: SacreMetric, translations: Sequence[str], references: Sequence[str]) -> Counts:
    (prepared,) = metric._cache_references([[reference] for reference in references])
    rows = [metric._compute_segment_statistics(metric._preprocess_segment(text), prepared) for text in translations]
    return np.array(rows, np.float64)


def _meteor(setting: Setting) -> Metric:
    meteor = Meteor(setting.language, (text for texts in setting.references for text in texts))
    return Metric("METEOR variant", setting.sign(meteor.signature), meteor.count, meteor.corpus_score, decimals=3)


def _nist(setting: Setting) -> Metric:
    return Metric("NIST", setting.sign(), Nist(setting.references, setting.lowercase).count, corpus_nist, decimals=3)


def _error_rate(label: str, errors: Callable[[list[str], list[str]], int], setting: Setting) -> Metric:
    count = partial(count_errors, errors, partial(split_words, lowercase=setting.lowercase))
    return Metric(label, setting.sign(), count, error_rate, higher_is_better=False)


def _ter(setting: Setting) -> Metric:
    """sacreBLEU's words and numbers. Our kernel counts the edits, since its own count takes most of an evaluation."""
    from semdecode.evaluation.ter import count_edits  # and Numba with it

    ter = TER()
    count = partial(count_errors, count_edits, lambda text: ter.tokenizer(text).split())
    return replace(_sacrebleu("TER", ter, setting, higher_is_better=False), count=count)


METRICS: dict[str, Callable[[Setting], Metric]] = {
    "bleu": lambda setting: _sacrebleu("BLEU", BLEU(lowercase=setting.lowercase), setting),
    "bleu_uncased": lambda setting: _sacrebleu("Uncased BLEU", BLEU(lowercase=True), setting),
    "chrf": lambda setting: _sacrebleu("chrF", CHRF(lowercase=setting.lowercase), setting, is_slow=True),
    "nist": _nist,
    "meteor": _meteor,
    "ter": _ter,
    "wer": partial(_error_rate, "WER", word_errors),
    "per": partial(_error_rate, "PER", position_independent_errors),
}
