"""The steps that make the models which rescore n-best lists, and their weights."""

import shutil
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from moses_wrappers.engine import Engine
from semdecode.assembly.corpora import load_targets, target_inputs
from semdecode.assembly.fitting import Fitter
from semdecode.assembly.recipe import Form
from semdecode.assembly.workshop import Workshop
from semdecode.decoder.rescoring import RescoredEngine
from semdecode.folder.manifest import CONTEXT_FILE, CONTEXT_LM, RESCORING_FILE, RESCORING_LM
from semdecode.folder.parts import Facts, Part
from semdecode.folder.scorers import load_scorers
from semdecode.lm.context.train import train_context_lm
from semdecode.storage.arrays import save_array
from semdecode.storage.digests import content_digest
from semdecode.tuning.rescoring import tune_rescoring


def context_lm_step(workshop: Workshop, form: Form, threads: int) -> None:
    def build(folder: Path) -> Facts:
        return train_context_lm(load_targets(workshop), folder / CONTEXT_FILE, form, threads=threads)

    workshop.step(CONTEXT_LM, target_inputs(workshop) | {"form": form}, build)


def rescoring_lm_step(workshop: Workshop, file: Path) -> None:
    def build(folder: Path) -> Facts:
        shutil.copyfile(file, folder / RESCORING_FILE)
        return {}

    workshop.step(RESCORING_LM, {"file": content_digest(file)}, build)


def rescoring_weights_step(fitter: Fitter, step: str, model: Part, open_dev: Callable[[], Engine]) -> Part:
    """The features of the search are weighed anew beside the added ones, but the search keeps its weights."""
    parts = fitter.workshop.parts

    def build(folder: Path) -> Facts:
        with closing(open_dev()) as engine:
            names = [feature.name for feature in engine.features if all(feature.tuneable)]
            rescored = RescoredEngine(engine, load_scorers(parts, parts.__getitem__), names)
            tuned = tune_rescoring(rescored, fitter.dev.lines, fitter.dev.references, fitter.options)
        save_array(folder, "dev_counts", tuned.counts)
        return {"gain": tuned.gain, "reweighted": names, "weights": tuned.weights}

    scorers = [parts[name].name for name in (CONTEXT_LM, RESCORING_LM) if name in parts]
    return fitter.workshop.step(step, fitter.tuning_inputs(model=model.name, scorers=scorers), build)
