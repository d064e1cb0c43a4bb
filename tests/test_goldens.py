"""The recorded output of the real Moses, case by case. The command runs in this process, so Numba starts once."""

import math
import shutil
import sys
from pathlib import Path

import pytest

from semdecode.cli import main

CASES = Path(__file__).resolve().parents[2] / "shared" / "moses-goldens" / "decoding" / "cases"
SIDE_FILES = ("nbest", "alignment", "unknowns")


def same_field(expected, found):
    try:
        return expected == found or math.isclose(float(expected), float(found), abs_tol=2e-3)
    except ValueError:
        return False


def assert_same_text(expected, found):
    """Words and blanks must be equal, and numbers as close as Moses's 32 bits allow."""
    assert found.count("\n") == expected.count("\n")
    for want, got in zip(expected.split("\n"), found.split("\n"), strict=True):
        if want.count(" ") != got.count(" ") or not all(map(same_field, want.split(" "), got.split(" "))):
            assert got == want


@pytest.mark.parametrize("name", sorted(case.name for case in CASES.glob("*")) or ["absent"])
def test_matches_moses(name, shared, tmp_path, monkeypatch, capsysbinary):
    case, folder = CASES / name, tmp_path / "cases" / name
    folder.mkdir(parents=True)
    (tmp_path / "models").symlink_to(CASES.parent / "models")
    shutil.copyfile(case / "input", folder / "input")
    monkeypatch.chdir(folder)
    with (folder / "input").open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        status = main((case / "args").read_text("utf-8").splitlines())
    stdout, stderr = capsysbinary.readouterr()
    assert status == 0, stderr
    assert_same_text((case / "stdout").read_text("utf-8"), stdout.decode())
    for side_file in SIDE_FILES:
        if (case / side_file).exists():
            assert_same_text((case / side_file).read_text("utf-8"), (folder / side_file).read_text("utf-8"))
