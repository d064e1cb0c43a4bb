"""Scoring several systems on one test set, and comparing them with a baseline."""

import logging
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from moses_wrappers.errors import UserError
from semdecode.evaluation.metrics import METRICS, Count, Counts, Metric, Setting
from semdecode.evaluation.significance import DRAWS, LEVEL, Comparison, paired_bootstrap
from semdecode.progress import progress

MAX_CHARACTERS = 10_000  # in a sentence; TER's memory grows with the square of its length

_WORDS_WORTH_PROCESSES = 200_000
_TOKENIZED_LINES = 100  # as for sacreBLEU's warning
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    """One system's output and, by the name of the metric, its scores."""

    name: str
    lines: Sequence[str]
    counts: dict[str, Counts]  # a row per sentence
    scores: dict[str, float]
    comparisons: dict[str, Comparison]  # with the baseline, for which it is empty


@dataclass(frozen=True)
class Evaluation:
    setting: Setting
    metrics: dict[str, Metric]
    results: list[Result]
    baseline: str

    def as_json(self) -> list[dict[str, Any]]:
        """One object per system, with a key for each metric."""
        signatures = {name: metric.signature for name, metric in self.metrics.items()}
        return [
            {
                "system": result.name,
                **result.scores,
                "sentences": len(result.lines),
                "baseline": self.baseline,
                "significance": {name: found._asdict() for name, found in result.comparisons.items()},
                "signatures": signatures,
            }
            for result in self.results
        ]

    def as_text(self) -> str:
        """A table for the terminal, with the tests of its first metric and the signatures below it."""
        rows = [["System", *(f"{metric.label} " for metric in self.metrics.values())]]
        for result in self.results:
            rows.append([result.name])
            for name, metric in self.metrics.items():
                wins = name in result.comparisons and result.comparisons[name].p < LEVEL
                rows[-1].append(f"{result.scores[name]:.{metric.decimals}f}{'*' if wins else ' '}")
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        table = ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip() for name, *cells in rows]
        signatures = [f"{metric.label}: {metric.signature}" for metric in self.metrics.values()]
        return "\n".join([*table, "", *self._tests(), *signatures])

    def _tests(self) -> list[str]:
        name, metric = next(iter(self.metrics.items()))
        shape = f"+.{metric.decimals}f"
        lines = [
            f"{result.name}: {found.difference:{shape}} {metric.label}, "
            f"95% interval {found.low:{shape}} to {found.high:{shape}}, p = {found.p:.3f}"
            for result in self.results
            if (found := result.comparisons.get(name))
        ]
        return lines and [f"* better than {self.baseline}, p < {LEVEL} (paired bootstrap, {DRAWS:,} draws)", *lines, ""]


def evaluate(
    outputs: Mapping[str, Sequence[str]],
    references: Sequence[Sequence[str]],
    *,
    metrics: Iterable[str] = tuple(METRICS),
    lowercase: bool = False,
    language: str | None = None,
    baseline: str | None = None,
    threads: int = 1,
    seed: int = 0,
) -> Evaluation:
    """Score the raw lines of each named system, and test it against `baseline`, by default the first.

    `references` has a list for each sentence, as `text.documents.references.References.sentences` does. `language`
    picks METEOR's parameters and stems. With several `threads`, chrF on a long text runs in that many processes.
    """
    _check(outputs, references)
    setting = Setting(references, lowercase, language)
    chosen = {name: _metric(name, setting) for name in metrics}
    baseline = next(iter(outputs)) if baseline is None else baseline
    counts = {name: _count(metric, outputs, references, threads) for name, metric in chosen.items()}
    results = []
    for system, lines in outputs.items():
        own = {name: counts[name][system] for name in chosen}
        comparisons = {
            name: paired_bootstrap(
                counts[name][baseline], own[name], metric.score, higher_is_better=metric.higher_is_better, seed=seed
            )
            for name, metric in chosen.items()
            if system != baseline
        }
        scores = {name: metric.score(own[name]) for name, metric in chosen.items()}
        results.append(Result(system, lines, own, scores, comparisons))
    return Evaluation(setting, chosen, results, baseline)


def check_lines(name: str, lines: Sequence[str], expected: int) -> None:
    """Refuse a text of the wrong length, or with a line that is too long to be a sentence."""
    if len(lines) != expected:
        raise UserError(f"has {len(lines):,} sentences, but {expected:,} are expected", name)
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_CHARACTERS:
            raise UserError(f"has over {MAX_CHARACTERS:,} characters; give one sentence a line", name, number)


def _metric(name: str, setting: Setting) -> Metric:
    if name not in METRICS:
        raise UserError(f"there is no metric {name!r}; choose from {', '.join(METRICS)}")
    return METRICS[name](setting)


def _check(outputs: Mapping[str, Sequence[str]], references: Sequence[Sequence[str]]) -> None:
    if not outputs or not references or any(isinstance(texts, str) or not texts for texts in references):
        raise ValueError("expected at least one system, and a list of references for each sentence")
    for name, lines in [*outputs.items(), ("the reference", [max(texts, key=len) for texts in references])]:
        check_lines(name, lines, len(references))
        if sum(line.endswith(" .") for line in lines) >= _TOKENIZED_LINES:
            _log.warning("%s looks tokenised; detokenise it for scores that others can compare", name)
        if not all(unicodedata.is_normalized("NFC", line) for line in lines):
            _log.warning("%s is not all in Unicode's NFC; as in sacreBLEU, the forms of a letter do not match", name)


def _count(
    metric: Metric, outputs: Mapping[str, Sequence[str]], references: Sequence[Sequence[str]], threads: int
) -> dict[str, Counts]:
    sentences = list(zip(zip(*outputs.values(), strict=True), references, strict=True))
    found: Iterable[Counts] = (_count_sentence(metric.count, *sentence) for sentence in sentences)
    words = sum(line.count(" ") for lines in outputs.values() for line in lines)
    if metric.is_slow and threads > 1 and words > _WORDS_WORTH_PROCESSES:
        from joblib import Parallel, delayed

        jobs = (delayed(_count_sentence)(metric.count, *sentence) for sentence in sentences)
        found = Parallel(min(threads, 1 + words // _WORDS_WORTH_PROCESSES), return_as="generator")(jobs)
    rows = []
    with progress(metric.label, len(sentences), "sentences") as advance:
        for counts in found:
            rows.append(counts)
            advance(1)
    return dict(zip(outputs, np.stack(rows, axis=1), strict=True))


def _count_sentence(count: Count, translations: Sequence[str], references: Sequence[str]) -> Counts:
    """Systems often agree, and each different translation is counted once."""
    distinct = list(dict.fromkeys(translations))
    return count(distinct, references)[[distinct.index(text) for text in translations]]
