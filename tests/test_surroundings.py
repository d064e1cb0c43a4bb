"""The whole command, on machines and with files that are not as tidy as ours."""

import gzip
import os
import random
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import semdecode
from semdecode.cli import main
from tests.toy_corpus import UNSEEN, contents, train, train_command
from tests.toy_model import COMMAND, INI, LM, TABLE, TOY, write_model

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
BASELINE = ["--paths", "phrase", "--genres", "none", "--no-context-lm"]
SAVED = {
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "marks of joined files": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\n\xef\xbb\xbf"),
    "no final newline": bytes.rstrip,
    "stray blanks": lambda data: b" " + data.replace(b" ", b" \t ").replace(b"\n", b" \t\n "),
    "gzip": gzip.compress,
}


def command(arguments, text=b"", **variables):
    return subprocess.run([*COMMAND, *arguments], input=text, capture_output=True, env=os.environ | variables)


def scored(folder, capfd, *flags):
    assert main(["-f", str(folder / "moses.ini"), "-i", str(folder / "input"), "-n-best-list", "-", "9", *flags]) == 0
    return capfd.readouterr().out


@pytest.mark.parametrize("way", SAVED)
def test_a_whole_model_and_its_input_as_users_save_them(tmp_path, capfd, way):
    ini = INI.replace("Distortion\n", "Distortion\nLexicalReordering type=msd-backward-fe output-factor=0 path=moves\n")
    files = {"moses.ini": ini, "table": TABLE, "lm.arpa": LM, "moves": "la ||| the ||| 0.6 0.3 0.1\n"}
    files["input"] = "la casa\nla casa verde niño\n"
    for folder, save in (tmp_path / "clean", bytes), (tmp_path / "año 2 #b", SAVED[way]):
        folder.mkdir()
        for name, text in files.items():
            (folder / name).write_bytes(save(text.encode()).removesuffix(b" "))
    assert scored(tmp_path / "año 2 #b", capfd) == scored(tmp_path / "clean", capfd) != ""


def test_accented_paths_and_words_in_an_ascii_locale(tmp_path):
    ini = write_model(tmp_path / "señal", INI.replace("path=table", "path=año"))
    ini.with_name("table").rename(ini.with_name("año"))
    done = command(["-f", ini, "-mark-unknown", "-unknown-word-prefix", "¿"], "la niña\n".encode(), **ASCII)
    assert (done.stdout.decode(), done.stderr) == ("the ¿niña \n", b"")


def test_training_needs_no_other_program_and_no_locale(toy_texts, tmp_path):
    bare = ASCII | {"PATH": ""}
    assert command(train_command(toy_texts, tmp_path / "niño", *BASELINE), **bare).returncode == 0
    assert command(["translate", tmp_path / "niño"], UNSEEN[0].encode(), **bare).stdout.decode() == f"{UNSEEN[1]}\n"
    assert train(toy_texts, tmp_path / "usual", *BASELINE) == 0
    assert contents(tmp_path / "niño") == contents(tmp_path / "usual")


def test_language_models_load_without_kenlm():
    binary = Path(__file__).with_name("lm") / "data" / "trie.binary"
    program = f"""
import sys
sys.modules["kenlm"] = None
import semdecode
for lm in {[str(TOY / "lm.arpa"), str(binary)]}:
    system = semdecode.load({str(TOY / "moses.ini")!r}, options=["-feature-overwrite", "LM path=" + lm])
    print(system.translate("la").text)
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout == b"the\nthe\n"


def test_unclosed_markup_is_named_and_later_lines_stay_aligned(tmp_path, capfd, caplog):
    (tmp_path / "input").write_text('3 < 5 & 7 > 2\n<n translation="x">casa\nla casa\n')
    assert main(["-f", str(TOY / "moses.ini"), "-i", str(tmp_path / "input"), "-xml-input", "exclusive"]) == 0
    assert capfd.readouterr().out.split(" \n") == ["3 < 5 & 7 > 2", '<n translation="x">casa', "the house", ""]
    assert [message.split(": ")[0] for message in caplog.messages] == [f"{tmp_path / 'input'}:2"]


@pytest.mark.parametrize("path", ["phrase", "chart"])
def test_a_line_of_1500_words_is_translated(trained_system, path):
    text = semdecode.load(trained_system, path=path).translate(" ".join(["El gato come pan."] * 300)).text
    assert text.count("cat") == text.count("bread") == 300


def test_any_damaged_byte_in_the_cache_changes_no_result(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("SEMDECODE_CACHE", str(tmp_path / "cache"))
    write_model(tmp_path)
    (tmp_path / "input").write_text("la casa verde\n")
    expected, rng = scored(tmp_path, capfd), random.Random(1)
    for file in sorted(tmp_path.glob("cache/entries/*/*")):
        data = bytearray(file.read_bytes())
        data[-rng.randint(1, min(len(data), 64))] ^= 0x40
        file.write_bytes(data)
        assert scored(tmp_path, capfd) == expected
        assert file.read_bytes() != data


def test_a_cache_with_no_room_names_the_remedy_and_keeps_nothing(tmp_path):
    ini, cache = write_model(tmp_path), tmp_path / "cache"
    assert command(["-f", ini], b"la\n").returncode == 0  # kernels are compiled while there is room

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    environment = os.environ | {"SEMDECODE_CACHE": str(cache)}
    done = subprocess.run(
        [*COMMAND, "-f", ini], input=b"", capture_output=True, env=environment, preexec_fn=fill_the_disk
    )
    [message] = done.stderr.decode().splitlines()
    assert (done.returncode, "cannot be written" in message, "SEMDECODE_CACHE" in message) == (1, True, True)
    assert not [path for path in cache.glob("entries/*") if path.is_dir()]


def test_an_install_with_nowhere_to_write(tmp_path):
    """A file where each folder is needed stops root too. Nothing compiled is kept, so the job is a small one."""
    for package in ("semdecode", "moses_wrappers"):
        shutil.copytree(TOY.parents[1] / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    for marker in list(tmp_path.rglob("__init__.py")):
        marker.with_name("__pycache__").touch()
    (blocked := tmp_path / "home").touch()
    (tmp_path / "text").write_text("the house\n")
    arguments = [*COMMAND, "lm", "perplexity", TOY / "lm.arpa", "--text", "text"]
    done = subprocess.run(arguments, cwd=tmp_path, env={"HOME": str(blocked)}, capture_output=True, text=True)
    assert done.stdout.startswith("perplexity 4.64,")
    assert (
        [line for line in done.stderr.splitlines() if "every start is slow; set" in line]
        == done.stderr.splitlines()
        != []
    )
