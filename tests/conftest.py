import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests import toy_genres
from tests.toy_corpus import train, write_corpus

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of recorded Moses output and real data that may lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared, with the recorded Moses output, is absent")
    return folder


@pytest.fixture(scope="session")
def moses_bin():
    if "MOSES_BIN" not in os.environ:
        pytest.skip("MOSES_BIN does not name a folder of real Moses programs")
    return Path(os.environ["MOSES_BIN"])


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEMDECODE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def trained_system(tmp_path_factory, private_cache):
    """A system trained on the toy corpus, for tests that do not change it."""
    texts = write_corpus(tmp_path_factory.mktemp("trained"))
    assert train(texts, texts / "system") == 0
    return texts / "system"


@pytest.fixture(scope="session")
def semantic_system(tmp_path_factory, private_cache):
    """A system with genres, a router and a context LM, for tests that do not change it. Its texts lie beside it."""
    texts = toy_genres.write_corpus(tmp_path_factory.mktemp("semantic"))
    assert train(texts, texts / "system", "--context-lm", "--docs", texts / "train.doc") == 0
    return texts / "system"


@pytest.fixture
def own_system(trained_system, tmp_path):
    return shutil.copytree(trained_system, tmp_path / "system")


@pytest.fixture
def toy_texts(tmp_path):
    return write_corpus(tmp_path / "texts")
