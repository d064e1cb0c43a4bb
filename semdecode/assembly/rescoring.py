"""The steps that make the models which rescore n-best lists, and their weights."""

import shutil
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from moses_wrappers.engine import Engine
from moses_wrappers.model import Feature, LanguageModel
from semdecode.assembly.corpora import load_targets, target_inputs
from semdecode.assembly.fitting import Fitter
from semdecode.assembly.inputs import file_digest
from semdecode.assembly.recipe import Form
from semdecode.assembly.workshop import Workshop
from semdecode.decoder.rescoring import RescoredEngine
from semdecode.folder.manifest import CONTEXT_FILE, CONTEXT_LM, RESCORING_FILE, RESCORING_LM
from semdecode.folder.parts import Facts, Part
from semdecode.folder.scorers import load_scorers
from semdecode.genres.weights import is_word_penalty
from semdecode.lm.context.train import train_context_lm
from semdecode.storage.arrays import save_array
from semdecode.text.corpus import Corpus
from semdecode.tuning.rescoring import tune_rescoring

MOST_WORDS = 10_000_000  # that the context LM learns from; it costs far more a word than the n-gram model


def context_lm_step(workshop: Workshop, form: Form, threads: int) -> None:
    def build(folder: Path) -> Facts:
        corpora = load_targets(workshop)
        share = MOST_WORDS / sum(len(corpus.words) for corpus in corpora)
        return train_context_lm(
            [_thinned(corpus, share) for corpus in corpora], folder / CONTEXT_FILE, form, threads=threads
        )

    workshop.step(CONTEXT_LM, target_inputs(workshop) | {"form": form}, build)


def rescoring_lm_step(workshop: Workshop, file: Path) -> None:
    def build(folder: Path) -> Facts:
        shutil.copyfile(file, folder / RESCORING_FILE)
        return {}

    workshop.step(RESCORING_LM, {"file": file_digest(file)}, build)


def rescoring_weights_step(fitter: Fitter, step: str, model: Part, open_dev: Callable[[], Engine], form: Form) -> Part:
    """The paper weighs all features anew. Only the LMs and the length need it, and fewer weights overfit less."""
    parts = fitter.workshop.parts

    def build(folder: Path) -> Facts:
        with closing(open_dev()) as engine:
            names = [
                each.name for each in engine.features if all(each.tuneable) and (form == "paper" or _overlaps(each))
            ]
            rescored = RescoredEngine(engine, load_scorers(parts, parts.__getitem__), names)
            tuned = tune_rescoring(rescored, fitter.dev.lines, fitter.dev.references, fitter.options)
        save_array(folder, "dev_counts", tuned.counts)
        return {"gain": tuned.gain, "reweighted": names, "weights": tuned.weights}

    scorers = [parts[name].name for name in (CONTEXT_LM, RESCORING_LM) if name in parts]
    return fitter.workshop.step(step, fitter.tuning_inputs(model=model.name, scorers=scorers, form=form), build)


def _overlaps(feature: Feature) -> bool:
    return isinstance(feature, LanguageModel) or "LM" in feature.name or is_word_penalty(feature)


def _thinned(corpus: Corpus, share: float) -> Corpus:
    return corpus if share >= 1 else corpus.select(np.random.default_rng(0).random(len(corpus)) < share)
