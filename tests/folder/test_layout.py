import re
import shutil
import subprocess
from pathlib import Path

import pytest

import semdecode
from semdecode.folder.description import describe
from semdecode.folder.export import export_system
from semdecode.speech.formats import Hypothesis, Utterance
from semdecode.speech.translator import load_speech
from tests.toy_corpus import UNSEEN

FORMAT_1 = Path(__file__).with_name("format-1")


@pytest.mark.parametrize("path", ["phrase", "chart"])
def test_a_system_of_format_1_opens(path, tmp_path):
    """Every release must pass this with the folder as it is. Never train it again. Its text is model-written."""
    assert semdecode.load(FORMAT_1, path=path).translate("El gato come pan.").text == "The cat eats bread."
    assert all(part["intact"] for part in describe(FORMAT_1)["parts"].values())
    exported = semdecode.load(export_system(FORMAT_1, tmp_path / "model", path))
    assert exported.translate("el gato come pan .").text == "the cat eats bread ."


def test_genres_a_router_a_context_lm_and_rerankers_of_format_1_open(tmp_path):
    """Likewise for this archive: two systems that differ in their speech reranker."""
    subprocess.run(["tar", "-xf", FORMAT_1.with_name("format-1-all-parts.tar.xz")], cwd=tmp_path, check=True)
    for path, score in ("route", 0.1597), ("chart", 0.3688):
        system = semdecode.load(tmp_path / "best", path=path, genre="infer", context_lm=True)
        found = system.translate("banco hoy flor rama.")
        assert (found.text, found.genre) == ("bench today flower branch.", 1)
        assert (found.score, found.features["ContextLM0"][0]) == pytest.approx((score, -14.0212), abs=1e-3)
    heard = Hypothesis(("xyz", "flor", "rama"), 0.0), Hypothesis(("banco", "hoy", "flor", "rama"), -1.0)
    for learner, text in ("best", "Xyz flower branch."), ("pairwise", "Banco today flower branch."):
        assert all(part["intact"] for part in describe(tmp_path / learner)["parts"].values())
        assert [each.text for each in load_speech(tmp_path / learner).translate_many([Utterance("u", heard)])] == [text]


def test_a_moved_or_linked_system_works_from_anywhere(own_system, tmp_path, monkeypatch):
    moved = own_system.rename(tmp_path / "año 1 #2")
    (tmp_path / "link").symlink_to(moved)
    monkeypatch.chdir(next(moved.glob("parts/lm-*")))
    for name in (moved, tmp_path / "link", "../../system.toml"):
        assert semdecode.load(name).translate(UNSEEN[0]).text == UNSEEN[1]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("system.toml", "semdecode_format = 1", "semdecode_format = 2", "format 2, .* upgrade"),
        ("system.toml", r"\[parts\]", "router = 1\n[parts]", "'router', .* upgrade"),
        ("system.toml", r"\[parts\]", "[parts", "damaged"),
        ("system.toml", "phrase-model =", "other =", "damaged"),
        ("system.toml", '"text-', '"../../text-', "not a folder directly inside"),
        ("system.toml", '"text-', '"lost-', "missing or damaged"),
        ("parts/phrase-model-*/moses.ini", "path=../lm", "path=../../../lm", "outside the system"),
        ("parts/phrase-model-*/moses.ini", "path=../lm", "path=/lm", "outside the system"),
    ],
)
def test_a_changed_system_is_refused(own_system, file, old, new, message):
    [path] = own_system.glob(file)
    path.write_text(re.sub(old, new, path.read_text()))
    with pytest.raises(semdecode.UserError, match=message):
        semdecode.load(own_system, path="phrase")


@pytest.mark.parametrize("name", ["lm-*/lm.binary", "phrase-tables-*/phrase-table/scores.npy", "text-*"])
def test_a_link_cannot_lead_outside(own_system, tmp_path, name):
    [path] = (own_system / "parts").glob(name)
    path.symlink_to(shutil.move(path, tmp_path / "outside"))
    with pytest.raises(semdecode.UserError, match="outside the system"):
        semdecode.load(own_system, path="phrase")


def test_an_unfinished_folder_is_not_a_system(tmp_path):
    with pytest.raises(semdecode.UserError, match="not a finished system"):
        semdecode.load(tmp_path)
