"""Load an n-gram model from any file that KenLM reads."""

from pathlib import Path

from semdecode.lm.binary import open_binary, probing_model
from semdecode.lm.probing import ProbingModel


def load_lm(path: Path) -> ProbingModel:
    return probing_model(open_binary(path))
