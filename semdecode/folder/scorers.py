"""The parts of a system that rescore n-best lists."""

from collections.abc import Callable, Container, Mapping

from moses_wrappers.engine import Engine
from semdecode.decoder.rescoring import RescoredEngine, Scorer
from semdecode.folder.manifest import CONTEXT_FILE, CONTEXT_LM, RESCORING_FILE, RESCORING_LM
from semdecode.folder.parts import Part


def load_scorers(steps: Container[str], part: Callable[[str], Part]) -> dict[str, Scorer]:
    """By the name of their feature."""
    scorers: dict[str, Scorer] = {}
    if CONTEXT_LM in steps:
        from semdecode.lm.context.model import load_context_lm

        scorers["ContextLM0"] = load_context_lm(part(CONTEXT_LM).folder / CONTEXT_FILE)
    if RESCORING_LM in steps:
        from semdecode.lm.outside import load_kenlm

        scorers["RescoringLM0"] = load_kenlm(part(RESCORING_LM).folder / RESCORING_FILE)
    return scorers


def rescored(engine: Engine, scorers: Mapping[str, Scorer], weights: Part) -> RescoredEngine:
    return RescoredEngine(engine, scorers, weights.facts["reweighted"], weights.facts["weights"])
