"""Tuning the genres of a path."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from moses_wrappers.ini_writer import edited_ini, ini_with_weights
from moses_wrappers.model import Weights
from moses_wrappers.settings import read_settings
from semdecode.assembly.fitting import TUNING_POP_LIMITS, Fitter, write_ini
from semdecode.assembly.genre_inis import GenreInis
from semdecode.assembly.genres import GENRE_LMS, genres_of, tables_step
from semdecode.evaluation.bleu import corpus_bleu
from semdecode.folder.manifest import GENRES, SearchPath, genres_step, model_step
from semdecode.folder.parts import Facts, Part
from semdecode.genres.engine import PooledEngine
from semdecode.genres.topics import load_topics
from semdecode.genres.weights import Freedom, GenreFit, GenreJob, confirmed, tune_genre
from semdecode.storage.arrays import save_array
from semdecode.tuning.loop import as_vector, by_feature, measure_counts, tune

POOLED_ROUNDS = 4  # at most; they start from tuned weights
FEWEST_IN_PAPER = 200  # dev sentences; in the paper's form a genre with fewer gets the general model

_log = logging.getLogger(__name__)


class GenreFitter:
    def __init__(self, fitter: Fitter, path: SearchPath) -> None:
        self._fitter, self._path, self._dev, parts = fitter, path, fitter.dev, fitter.workshop.parts
        self._topics = load_topics(parts[GENRES].folder)
        self._genres = genres_of(self._topics, self._dev.lines)
        self._as_paper = parts[GENRES].facts["form"] == "paper"
        self._sources = parts[model_step(path)], parts[GENRE_LMS], parts.get(tables_step(path))

    def fit(self, plain: NDArray[np.int32]) -> Part:
        """Make the path's genres. `plain` has the dev counts of its general model, against which gains are measured."""
        general, lms, tables = self._sources
        inis = GenreInis(general.ini, lms, tables, self._as_paper)

        def build(folder: Path) -> Facts:
            part = Part(folder, {})
            for genre in range(len(self._topics)):
                is_general = self._as_paper and np.sum(self._genres == genre) < FEWEST_IN_PAPER
                write_ini(part.genre_ini(genre), edited_ini(general.ini, {}, str) if is_general else inis.text(genre))
            counts, facts = self._fit_as_paper(part, plain) if self._as_paper else self._fit_together(part)
            with closing(self.engine(part, self._dev.lines)) as engine:
                save_array(folder, "dev_counts", measure_counts(engine, self._dev.lines, self._dev.references))
            own = [self._genres == genre for genre in range(len(self._topics))]
            return facts | {
                "gain": _gain(counts, plain),
                "gain_by_genre": [_gain(counts[lines], plain[lines]) for lines in own],
                "dev_sentences": [int(lines.sum()) for lines in own],
            }

        inputs = self._fitter.tuning_inputs(parts=[part and part.name for part in self._sources])
        return self._fitter.workshop.step(genres_step(self._path), inputs, build)

    def refit(self, genres: Sequence[int]) -> float:
        """Tune finished genres again, each on the dev sentences that have it, and return the cross-validated BLEU."""
        before = self._fitter.workshop.parts[genres_step(self._path)]
        if not (present := [genre for genre in genres if genre in self._genres]):
            remedy = "`translate --explain` shows their genres"
            raise UserError(f"no sentence of the source has genre {genres[0]}; {remedy}")

        def build(folder: Path) -> Facts:
            part = Part(folder, {})
            for genre in range(len(self._topics)):
                write_ini(part.genre_ini(genre), edited_ini(before.genre_ini(genre), {}, str))
            counts = np.concatenate(list(self._tune_apart(part, present).values()))
            return {**before.facts, "retuned": present, "retuned_bleu": 100 * corpus_bleu(counts)}

        inputs = self._fitter.tuning_inputs(before=before.name, genres=present)
        return float(self._fitter.workshop.step(genres_step(self._path), inputs, build).facts["retuned_bleu"])

    def engine(self, part: Part, lines: Sequence[str], *flags: str) -> PooledEngine:
        """For these lines only."""
        genre_of = dict(zip(lines, genres_of(self._topics, lines).tolist(), strict=True))
        engines = {
            genre: self._fitter.open(part.genre_ini(genre), [line for line in lines if genre_of[line] == genre], *flags)
            for genre in sorted(set(genre_of.values()))
        }
        return PooledEngine(engines, genre_of.__getitem__)

    def _fit_together(self, part: Part) -> tuple[NDArray[np.int32], dict[str, object]]:
        """Tune one set of weights for all genres, and then fit each genre's to the lists that this left."""
        options = replace(self._fitter.options, rounds=min(self._fitter.options.rounds, POOLED_ROUNDS))
        with closing(self.engine(part, self._dev.lines, *self._tuning_flags())) as engine:
            report = partial(_log.info, "%s genres, %s", self._path)
            tuning = tune(engine, self._dev.lines, self._dev.references, options, report)
            untuned, shared = (as_vector(engine.features, each) for each in (engine.weights, tuning.best.weights))
            fit = GenreFit(tuning.pool, self._genres, Freedom.of(engine.features), options, self._fitter.workers)
            fitted = fit.weights(shared, np.ones(len(self._genres), np.bool_))
            for genre in range(len(self._topics)):
                weights = shared
                if genre in fitted:
                    own = self._dev.select(self._genres == genre)
                    weights = confirmed(engine, own.lines, own.references, shared, fitted[genre])
                _set_weights(part.genre_ini(genre), by_feature(engine.features, weights))
        return fit.validated_counts(untuned), {"bleu_by_round": [round_.bleu for round_ in tuning.curve]}

    def _fit_as_paper(self, part: Part, plain: NDArray[np.int32]) -> tuple[NDArray[np.int32], dict[str, object]]:
        counts, sizes = plain.copy(), np.bincount(self._genres)
        for genre, own in self._tune_apart(part, np.flatnonzero(sizes >= FEWEST_IN_PAPER).tolist()).items():
            counts[self._genres == genre] = own
        return counts, {}

    def _tune_apart(self, part: Part, genres: Sequence[int]) -> dict[int, NDArray[np.int32]]:
        """Run the whole loop for each genre, and return the cross-validated counts of its sentences."""
        options = replace(self._fitter.options, threads=1 if len(genres) > 1 else self._fitter.options.threads)
        jobs = []
        for genre in genres:
            dev = self._dev.select(self._genres == genre)
            ini = self._fitter.decodable(part.genre_ini(genre), dev.lines)
            jobs.append(GenreJob(["-f", str(ini), *self._tuning_flags()], dev.lines, dev.references))
        job = partial(tune_genre, options=options, moses=self._fitter.moses, shrinks=not self._as_paper)
        counts = {}
        for genre, (weights, counts[genre]) in zip(genres, self._fitter.workers.map(job, jobs), strict=True):
            _set_weights(part.genre_ini(genre), weights)
            _log.info("%s genre %d: tuned on %s sentences", self._path, genre, f"{len(counts[genre]):,}")
        return counts

    def _tuning_flags(self) -> tuple[str, str]:
        limit = read_settings(["-f", str(self._sources[0].ini)]).value("cube-pruning-pop-limit", 1000).integer()
        return "-cube-pruning-pop-limit", str(min(limit, TUNING_POP_LIMITS[self._path]))


def _set_weights(ini: Path, weights: Weights) -> None:
    rounded = {name: [float(f"{value:.6g}") for value in values] for name, values in weights.items()}
    write_ini(ini, ini_with_weights(ini, rounded))


def _gain(counts: NDArray[np.int32], plain: NDArray[np.int32]) -> float:
    return 100 * (corpus_bleu(counts) - corpus_bleu(plain))
