import json
import shutil
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from moses_wrappers.errors import UserError
from semdecode.text.syntax import LONGEST_PIECE, ROOT, Parse, load_parser
from tests.toy_parser import parser_folder  # noqa: F401

SEA = Parse((ROOT, 2, 0), ("root", "case", "obl"), ("VERB", "ADP", "NOUN"))


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    tried = []
    monkeypatch.setattr(socket.socket, "connect", lambda *arguments: tried.append(arguments))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **options: tried.append(arguments) or [])
    yield
    assert not tried


@pytest.fixture
def folder(parser_folder, tmp_path):  # noqa: F811
    return shutil.copytree(parser_folder, tmp_path / "modelos ñ")


def roots(parse):
    return [at for at, head in enumerate(parse.heads) if head == ROOT]


def test_there_is_one_head_per_token_of_ours(folder):
    lines = ["", "voy al mar", "", "la casa es pequeña .", "&quot; a &#124; # _ " + "x" * 100_000]
    parses = load_parser(folder, "es-MX").parse_many(line.split() for line in lines)
    assert [len(parse) for parse in parses] == [0, 3, 0, 5, 6]
    assert parses[1] == SEA
    assert parses[3].heads == (1, 3, 3, ROOT, 3)


def test_nothing_to_parse(folder):
    parser = load_parser(folder, "es")
    assert parser.parse_many([]) == []
    assert parser.parse_many([[]]) == [Parse((), (), ())]


def test_long_lines_are_cut_at_marks_or_anywhere(folder):
    unmarked, marked = load_parser(folder, "es").parse_many([["mar"] * 700, (["mar"] * 99 + ["."]) * 3])
    for parse, size, length in ((unmarked, LONGEST_PIECE, 700), (marked, 100, 300)):
        assert len(parse) == len(parse.tags) == len(parse.relations) == length
        assert [root // size for root in roots(parse)] == list(range(-(-length // size)))
        assert all(head == ROOT or head // size == at // size for at, head in enumerate(parse.heads))


def test_threads_share_a_parser(folder):
    parser = load_parser(folder, "es")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parser.parse_many, [[["voy", "al", "mar"]]] * 8)) == [[SEA]] * 8


def test_stanzas_own_folder_is_read_through_its_index(folder, monkeypatch):
    models = {"tokenize": "toy", "pos": "toy", "lemma": "identity", "depparse": "toy"}
    index = {"es": {"packages": {"default": models}} | {name: {model: {}} for name, model in models.items()}}
    (folder / "resources.json").write_text(json.dumps(index))
    (folder / "es/pos/other.pt").touch()
    monkeypatch.setattr("stanza.resources.common.DEFAULT_MODEL_DIR", str(folder))
    assert load_parser("stanza", "es").parse_many([["voy", "al", "mar"]]) == [SEA]
    with pytest.raises(UserError, match=r"stanza\.download\('fr'\)"):
        load_parser("stanza", "fr")
    (folder / "es/depparse/toy.pt").unlink()
    with pytest.raises(UserError, match=r"are missing.*stanza\.download\('es'\)"):
        load_parser("stanza", "es")


@pytest.mark.parametrize(
    ("name", "cause"), [("toy.pt", "cannot load"), ("second.pt", "several models"), (None, "are missing")]
)
def test_one_line_names_the_download_step(folder, name, cause):
    if name:
        (folder / "es/pos" / name).write_bytes(b"half a model")
    with pytest.raises(UserError, match=rf"{cause}.*stanza\.download\('es', model_dir=") as caught:
        load_parser(folder if name else folder / "absent", "es")
    assert "\n" not in str(caught.value)


def test_without_stanza_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza.resources.common", None)
    with pytest.raises(UserError, match=r"semdecode\[parse\]"):
        load_parser("stanza", "es")
