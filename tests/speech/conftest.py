import shutil

import pytest

from semdecode.cli import main
from semdecode.demo import SAMPLE
from tests.toy_corpus import train


@pytest.fixture(scope="session")
def text_system(tmp_path_factory, private_cache):
    """A plain phrase-based system of the package's sample."""
    folder = tmp_path_factory.mktemp("speech") / "text"
    assert train(SAMPLE, folder, "--paths", "phrase", "--genres", "none", "--no-context-lm") == 0
    return folder


@pytest.fixture(scope="session")
def speech_system(text_system):
    """The same with the default reranker."""
    folder = shutil.copytree(text_system, text_system.with_name("speech año"))
    files = ["--asr", SAMPLE / "dev.asr.jsonl", "--reference", SAMPLE / "dev.en", "--docs", SAMPLE / "dev.doc"]
    assert main(list(map(str, ["speech", "train", folder, *files, "--nbest", 8]))) == 0
    return folder
