import gzip
import subprocess
from pathlib import Path

import pytest

import semdecode
from semdecode.cli import main
from semdecode.folder.layout import named_files
from tests.toy_corpus import ALL_PAIRS, UNSEEN
from tests.toy_model import our_command_as_moses

pytestmark = pytest.mark.parametrize("path", ["phrase", "chart"])


def export(system, out, path, *more):
    assert main(list(map(str, ["export", system, "--out", out, "--path", path, *more]))) == 0
    return out / "moses.ini"


def test_the_exported_model_scores_as_the_system_does(own_system, tmp_path, path):
    system = semdecode.load(own_system, path=path)
    ini = export(own_system, tmp_path / "model", path)
    own_system.rename(tmp_path / "gone")
    assert all(Path(name).is_absolute() and Path(name).is_file() for name in named_files(ini))
    exported = semdecode.load(ini)
    for source, _ in ALL_PAIRS:
        found = exported.translate(system.pipeline.prepare(source))
        assert found.score == pytest.approx(system.translate(source).score, abs=1e-3)


def test_filtering_keeps_what_the_raw_text_needs(trained_system, tmp_path, path):
    (tmp_path / "text").write_text(UNSEEN[0], "utf-8")
    ini = export(trained_system, tmp_path / "model", path, "--filter", tmp_path / "text")
    assert all(b"perro" not in gzip.decompress(table.read_bytes()) for table in ini.parent.glob("*.gz"))
    found = semdecode.load(ini).translate(ini.with_name("input.txt").read_text("utf-8"))
    assert found.score == pytest.approx(semdecode.load(trained_system, path=path).translate(UNSEEN[0]).score, abs=1e-3)


def test_a_used_folder_and_a_name_that_moses_cannot_read_are_refused(trained_system, tmp_path, capsys, path):
    for out, message in ((trained_system, "already exists"), (tmp_path / "a b", "blank")):
        assert main(["export", str(trained_system), "--out", str(out), "--path", path]) == 1
        assert message in capsys.readouterr().err
    assert not any(tmp_path.iterdir())


def test_a_child_process_decodes_a_system(trained_system, tmp_path, path):
    with semdecode.load(trained_system, path=path, moses=our_command_as_moses(tmp_path)) as system:
        assert system.translate(UNSEEN[0]).text == UNSEEN[1]


def test_the_real_moses_runs_it(trained_system, tmp_path, moses_bin, path):
    ini, system = export(trained_system, tmp_path / "model", path), semdecode.load(trained_system, path=path)
    lines = [system.pipeline.prepare(source) for source, _ in ALL_PAIRS]
    text = "".join(f"{line}\n" for line in lines)
    found = subprocess.run([moses_bin / "moses", "-f", ini], input=text, capture_output=True, encoding="utf-8")
    assert list(map(str.strip, found.stdout.splitlines())) == [n.texts[0] for n in system.engine.decode_many(lines)]
