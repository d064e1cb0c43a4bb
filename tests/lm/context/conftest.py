import numpy as np
import pytest

from semdecode.lm.context.model import load_context_lm
from semdecode.lm.context.train import train_context_lm
from semdecode.text.corpus import corpus_from_lines
from tests.lm.context.grammar import sentences


@pytest.fixture(scope="session", params=["best", "paper"])
def folder(request, tmp_path_factory):
    out = tmp_path_factory.mktemp("context") / request.param
    train_context_lm([corpus_from_lines(sentences(600, seed=0))], out, request.param)
    return out


@pytest.fixture(scope="session")
def model(folder):
    return load_context_lm(folder)


@pytest.fixture
def rng():
    return np.random.default_rng(0)
