"""Tuning the genres and rescoring of each path, measuring what each is worth on dev, and deciding which to use."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.engine import Engine
from semdecode.assembly.fitting import TOLERANCE, Fitter
from semdecode.assembly.genre_fitting import GenreFitter
from semdecode.assembly.recipe import Form
from semdecode.assembly.rescoring import rescoring_weights_step
from semdecode.folder.description import format_gains
from semdecode.folder.manifest import (
    CONTEXT_LM,
    GAINS,
    GENRES,
    RESCORING_LM,
    SearchPath,
    genres_step,
    model_step,
    rescoring_step,
)
from semdecode.folder.parts import Facts, Part
from semdecode.folder.scorers import load_scorers, rescored
from semdecode.storage.arrays import load_array

_SCORERS = {CONTEXT_LM: "context LM", RESCORING_LM: "rescoring LM"}

_log = logging.getLogger(__name__)


class Verdict:
    """A part is used if it gains in cross-validation. The paper's form uses all.

    The first of `paths` is the default. Chart search is slower, so it must be ahead by more than TOLERANCE.
    """

    def __init__(self, fitter: Fitter, scores: Mapping[SearchPath, float], form: Form) -> None:
        """`scores` has the dev BLEU of each path that is to be judged."""
        self.fitter, self._form, self._parts = fitter, form, fitter.workshop.parts
        self._rows: list[dict[str, Any]] = []
        self._scores = dict(scores)
        for path, bleu in scores.items():
            self._judge(path, bleu)
        self.paths = sorted(scores, key=lambda path: self.bleu(path) - TOLERANCE * (path == "chart"), reverse=True)

    def bleu(self, path: SearchPath) -> float:
        """On dev, with the parts that are used."""
        return self._scores[path]

    def add(self, step: str, label: str, before: float, gain: float, path: SearchPath | None = None) -> None:
        used = self._form == "paper" or gain > 0
        row = {"part": label, "step": step, "path": path, "dev_bleu": before + gain, "gain": gain, "used": used}
        self._rows.append(row)

    def keep_others(self, paths: list[SearchPath], earlier: Facts) -> None:
        """Leave the order of paths, the router and the paths that were not judged as they were."""
        self._rows = [row for row in earlier.get("gains", []) if row["path"] not in self.paths] + self._rows
        self.paths = paths

    def used_parts(self, path: SearchPath) -> list[Part]:
        """The model that the path translates with by default, and then any weights that rescore its lists."""
        by_genre = self._uses(genres_step(path))
        model, rescoring = genres_step(path) if by_genre else model_step(path), rescoring_step(path, by_genre)
        return [self._parts[model], self._parts[rescoring]] if self._uses(rescoring) else [self._parts[model]]

    def engine(self, path: SearchPath, lines: Sequence[str]) -> Engine:
        """Of `used_parts`, for these lines."""
        engine = self._search(path, self._uses(genres_step(path)), lines)
        for weights in self.used_parts(path)[1:]:
            engine = rescored(engine, load_scorers(self._parts, self._parts.__getitem__), weights)
        return engine

    def dev_counts(self, path: SearchPath) -> NDArray[np.int32]:
        """Of `used_parts`."""
        last = self.used_parts(path)[-1]
        return _counts(self.fitter.measure(path) if last is self._parts[model_step(path)] else last)

    def publish(self) -> None:
        facts = {"form": self._form, "gains": self._rows}
        if any(row["step"] for row in self._rows):
            self.fitter.workshop.step(GAINS, facts, lambda _: facts)
            _log.info("what each part is worth:\n%s", "\n".join(format_gains(self._rows)))
        self.fitter.workshop.publish(self.paths, [row["step"] for row in self._rows if row["used"] and row["step"]])

    def _judge(self, path: SearchPath, plain: float) -> None:
        self._rows.append({"part": path, "step": None, "path": path, "dev_bleu": plain, "gain": 0.0, "used": True})
        models = {False: (str(path), plain, self._parts[model_step(path)])}
        if GENRES in self._parts:
            part = GenreFitter(self.fitter, path).fit(_counts(self.fitter.measure(path)))
            self.add(genres_step(path), f"{path} + genres", plain, part.facts["gain"], path)
            models[True] = f"{path} + genres", plain + part.facts["gain"], part
        scorers = [name for step, name in _SCORERS.items() if step in self._parts]
        for by_genre, (label, bleu, model) in models.items() if scorers else ():
            step = rescoring_step(path, by_genre)
            open_dev = partial(self._search, path, by_genre, self.fitter.dev.lines)
            part = rescoring_weights_step(self.fitter, step, model, open_dev)
            self.add(step, " + ".join([label, *scorers]), bleu, part.facts["gain"], path)
        self._scores[path] = plain + sum(part.facts.get("gain", 0) for part in self.used_parts(path))

    def _uses(self, step: str) -> bool:
        return any(row["step"] == step and row["used"] for row in self._rows)

    def _search(self, path: SearchPath, by_genre: bool, lines: Sequence[str]) -> Engine:
        if by_genre:
            return GenreFitter(self.fitter, path).engine(self._parts[genres_step(path)], lines)
        return self.fitter.open(self._parts[model_step(path)].ini, lines)


def _counts(part: Part) -> NDArray[np.int32]:
    return load_array(part.folder, "dev_counts")
