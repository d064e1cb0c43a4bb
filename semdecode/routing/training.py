"""Training a router on sentences that every path has translated, and that none has in its tables."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.evaluation.bleu import sentence_bleu
from semdecode.routing.comparison import Counts, compare_routes, stack_counts, switching_gains
from semdecode.routing.features import Lexicon, SourceFeatures
from semdecode.routing.fitting import Fit, Sample, make_sample
from semdecode.routing.multiwords import find_multiwords
from semdecode.routing.regressor import Regressor, fit_scaler, linear_regressor
from semdecode.routing.router import Router, save_router
from semdecode.routing.selection import Trial, best_proven, try_margins
from semdecode.routing.word_classes import WordLists, load_word_lists
from semdecode.text.corpus import Corpus
from semdecode.text.pipeline import split_tokens
from semdecode.text.syntax import Parse

FEWEST_LINES = 20  # with fewer, each path is predicted its mean and the first is always taken

_FIXED, _PAPER = "fixed", "svr-per-path"
_DIFFERENCES = {"difference-svr": Sample.fit_svr, "difference-ridge": Sample.fit_ridge}


class _Outcome(NamedTuple):
    quality: list[Regressor]
    margins: list[Regressor]
    method: str
    trials: dict[str, Trial]
    settings: list[dict[str, float]]


def train_router(
    folder: Path,
    *,
    corpus: Corpus,
    language: str | None,
    known_words: Mapping[str, Iterable[str]],
    lines: Sequence[str],
    statistics: Mapping[str, NDArray[Any]],
    parses: Sequence[Parse] | None = None,
    form: str = "best",
    seed: int = 0,
    threads: int = 1,
    word_lists: Path | None = None,
) -> dict[str, Any]:
    """Write a router into `folder`, and return the facts of its training.

    `corpus` and `lines` are prepared source text. `statistics` has each path's BLEU counts for `lines`, the better
    fixed path first. The form "paper" takes the path with the higher predicted BLEU. The form "best" takes the method
    that gains most in cross-validation, and keeps to the first path unless that gain is significant. BLEU in the facts
    is cross-validated.
    """
    if form not in ("best", "paper"):
        raise ValueError(f"expected the form best or paper, not {form!r}")
    if not lines:
        raise UserError("there is no held-out sentence to train the router on; give a dev set with some text")
    paths, counts = list(statistics), stack_counts(statistics, len(lines))
    lexicon = _lexicon(corpus, load_word_lists(language, word_lists), {path: known_words[path] for path in paths})
    features = SourceFeatures(lexicon, "surface" if parses is None else "parse")
    parsed = zip(lines, [None] * len(lines) if parses is None else parses, strict=True)
    values = np.array([features.values(split_tokens(line), parse) for line, parse in parsed], np.float64)
    scaler = fit_scaler(values)
    if len(lines) < FEWEST_LINES or len(paths) == 1:
        outcome = _means(counts, len(features.names))
    else:
        outcome = _learn(make_sample(scaler.apply(values), seed, threads), counts, form, seed)
    trial = outcome.trials.get(outcome.method)
    quality, margins = dict(zip(paths, outcome.quality, strict=True)), zip(paths[1:], outcome.margins, strict=False)
    folder.mkdir(parents=True, exist_ok=True)
    save_router(folder, Router(features, scaler, quality, dict(margins), trial.threshold if trial else None), lexicon)
    return {"form": form, "kind": features.kind, "multiwords": len(lexicon.multiwords)} | _facts(outcome, statistics)


def _lexicon(corpus: Corpus, word_lists: WordLists, known_words: Mapping[str, Iterable[str]]) -> Lexicon:
    counts = dict(zip(corpus.vocabulary, np.bincount(corpus.words).tolist(), strict=False))
    known = {path: sorted(words) for path, words in known_words.items()}
    return Lexicon(word_lists, find_multiwords(corpus), counts, known)


def _means(counts: Counts, width: int) -> _Outcome:
    quality = [linear_regressor(100 * float(sentence_bleu(rows).mean()), np.zeros(width)) for rows in counts]
    return _Outcome(quality, [], _FIXED, {}, [])


def _learn(sample: Sample, counts: Counts, form: str, seed: int) -> _Outcome:
    quality = [sample.fit_svr(100 * sentence_bleu(rows)) for rows in counts]
    predicted = np.array([fit.held_out for fit in quality])
    margins = {_PAPER: predicted[1:] - predicted[0]}
    differences: dict[str, list[Fit]] = {}
    if form == "best":
        gains = [switching_gains(counts[0], rows) for rows in counts[1:]]
        differences = {name: [fit(sample, labels) for labels in gains] for name, fit in _DIFFERENCES.items()}
        margins |= {name: np.array([fit.held_out for fit in fits]) for name, fits in differences.items()}
    trials = {name: try_margins(counts, rows, sample.folds, name != _PAPER, seed) for name, rows in margins.items()}
    method = _PAPER if form == "paper" else best_proven(trials) or _FIXED
    chosen = [fit.regressor for fit in differences.get(method, [])]
    return _Outcome([fit.regressor for fit in quality], chosen, method, trials, [fit.settings for fit in quality])


def _facts(outcome: _Outcome, statistics: Mapping[str, NDArray[Any]]) -> dict[str, Any]:
    paths, trial = list(statistics), outcome.trials.get(outcome.method)
    chosen = [paths[choice] for choice in trial.choices] if trial else paths[:1] * len(statistics[paths[0]])
    return {
        "method": outcome.method,
        "sentences": len(chosen),
        "gain": trial.gain if trial else 0.0,
        "comparison": compare_routes(statistics, chosen),
        "trials": {name: {"gain": tried.gain, "p": tried.p} for name, tried in outcome.trials.items()},
        "svr_settings": dict(zip(paths, outcome.settings, strict=False)),
    }
