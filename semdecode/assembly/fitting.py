"""Fitting a path to the dev set: its weights, and then its search limit."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from moses_wrappers.engine import Engine
from moses_wrappers.files import original_bytes
from moses_wrappers.ini_writer import edited_ini, ini_with_weights
from moses_wrappers.search_options import Algorithm
from semdecode.assembly.inputs import DevSet
from semdecode.assembly.recipe import File
from semdecode.assembly.workshop import Workshop
from semdecode.decoder.engine import open_engine
from semdecode.folder.export import staged_for_moses
from semdecode.folder.manifest import SearchPath, model_step
from semdecode.folder.parts import INI, Facts, Part
from semdecode.storage.arrays import save_array
from semdecode.tuning.loop import measure_bleu, measure_counts, tune
from semdecode.tuning.options import TuningOptions
from semdecode.workers import Workers

TUNING_POP_LIMITS = {"phrase": 200, "chart": 100}
POP_LIMITS = {"phrase": (50, 100, 200, 400, 1000, 2000, 5000), "chart": (25, 50, 100, 200, 400, 1000)}
"""The last is very wide. A chart has far more cells than a phrase search has stacks, and needs fewer pops in each."""
TOLERANCE = 0.05  # of BLEU

_ALGORITHMS = {"phrase": Algorithm.CUBE_PRUNING, "chart": Algorithm.CHART}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fitter:
    workshop: Workshop
    dev: DevSet
    options: TuningOptions
    moses: File | None
    workers: Workers

    def fit(self, path: SearchPath, ini_text: str) -> float:
        """Make the path's model from an untuned ini, and return its dev BLEU."""

        def build(folder: Path) -> Facts:
            write_ini(folder / INI, ini_text)
            _set_pop_limit(folder / INI, path, TUNING_POP_LIMITS[path])
            return self._tune(folder / INI, path)

        inputs = self.tuning_inputs(ini=ini_text, pop_limit=TUNING_POP_LIMITS[path])
        return self._choose_limit(path, self.workshop.step(f"{path}-weights", inputs, build))

    def refit(self, path: SearchPath, ini: Path) -> float:
        """Tune a finished model again. Its limit stays, so that the result is never worse on this dev set."""
        ini_text = edited_ini(ini, {}, str)

        def build(folder: Path) -> Facts:
            write_ini(folder / INI, ini_text)
            return self._tune(folder / INI, path)

        part = self.workshop.step(model_step(path), self.tuning_inputs(ini=ini_text), build)
        return float(part.facts["dev_bleu"])

    def measure(self, path: SearchPath) -> Part:
        """A part with the `dev_counts` of the path's finished model."""
        model = self.workshop.parts[model_step(path)]

        def build(folder: Path) -> Facts:
            with closing(self.open(model.ini, self.dev.lines)) as engine:
                save_array(folder, "dev_counts", measure_counts(engine, self.dev.lines, self.dev.references))
            return {}

        return self.workshop.step(f"{path}-dev", self._inputs(model=model.name), build)

    def open(self, ini: Path, lines: Sequence[str], *flags: str) -> Engine:
        """An engine that is good for these lines."""
        return self._engine(self.decodable(ini, lines), *flags)

    def decodable(self, ini: Path, lines: Sequence[str]) -> Path:
        return staged_for_moses(ini, self.options.threads, lines) if self.moses else ini

    def tuning_inputs(self, **others: object) -> dict[str, object]:
        """All that a step which tunes depends on."""
        settings = {name: value for name, value in asdict(self.options).items() if name != "threads"}
        return self._inputs(**others, **settings)

    def _tune(self, ini: Path, path: SearchPath) -> Facts:
        report = partial(_log.info, "%s %s", path)
        with closing(self.open(ini, self.dev.lines)) as engine:
            tuning = tune(engine, self.dev.lines, self.dev.references, self.options, report)
        write_ini(ini, ini_with_weights(ini, tuning.best.weights))
        return {
            "dev_bleu": tuning.best.bleu,
            "dev_sentences": len(self.dev.lines),
            "optimizer": self.options.optimizer,
            "seed": self.options.seed,
            "bleu_by_round": [round_.bleu for round_ in tuning.curve],
        }

    def _choose_limit(self, path: SearchPath, tuned: Part) -> float:
        """Take the lowest pop limit that comes within TOLERANCE of a very wide search."""

        def build(folder: Path) -> Facts:
            ini = self.decodable(tuned.ini, self.dev.lines)
            wide = POP_LIMITS[path][-1]
            scores = {wide: self._bleu(ini, wide)}
            for limit in POP_LIMITS[path]:
                if limit != wide:
                    scores[limit] = self._bleu(ini, limit)
                if scores[limit] >= scores[wide] - TOLERANCE:
                    break
            _log.info("%s pop limit %d: BLEU %.2f, against %.2f at %d", path, limit, scores[limit], scores[wide], wide)
            write_ini(folder / INI, edited_ini(tuned.ini, {}, str))
            _set_pop_limit(folder / INI, path, limit)
            return {"dev_bleu": scores[limit], "bleu_by_pop_limit": dict(sorted(scores.items()))}

        inputs = self._inputs(weights=tuned.name, limits=POP_LIMITS[path], tolerance=TOLERANCE)
        return float(self.workshop.step(model_step(path), inputs, build).facts["dev_bleu"])

    def _bleu(self, ini: Path, pop_limit: int) -> float:
        with closing(self._engine(ini, "-cube-pruning-pop-limit", str(pop_limit))) as engine:
            return measure_bleu(engine, self.dev.lines, self.dev.references)

    def _engine(self, ini: Path, *flags: str) -> Engine:
        return open_engine(["-f", str(ini), *flags], self.moses, self.options.threads, True, self.workers)

    def _inputs(self, **others: object) -> dict[str, object]:
        return {"dev": self.dev.digest, "moses": self.moses and Path(self.moses).name, **others}


def _set_pop_limit(ini: Path, path: SearchPath, limit: int) -> None:
    sections = {"search-algorithm": [str(_ALGORITHMS[path].value)], "cube-pruning-pop-limit": [str(limit)]}
    write_ini(ini, edited_ini(ini, sections, str))


def write_ini(ini: Path, text: str) -> None:
    ini.write_bytes(original_bytes(text))
