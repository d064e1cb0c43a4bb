import errno
import itertools
import os
import signal
import subprocess
import sys

import pytest

import semdecode
from semdecode.assembly import workshop
from semdecode.assembly.workshop import open_workshop
from semdecode.folder.description import describe
from tests.toy_corpus import TRAIN, UNSEEN, contents, train, train_command, write_pairs

KILLED_IN_A_STEP = """
import os, sys
from semdecode.assembly import workshop
from semdecode.cli import main

seal = workshop.seal_part
workshop.seal_part = lambda folder, facts: os.kill(os.getpid(), 9) if "phrase_pairs" in facts else seal(folder, facts)
main(sys.argv[1:])
"""


def test_a_killed_run_harms_nothing_and_resumes_to_the_same_system(own_system, toy_texts, tmp_path, caplog):
    write_pairs(toy_texts, "train", TRAIN[1:])
    before = contents(own_system)
    killed = subprocess.run([sys.executable, "-c", KILLED_IN_A_STEP, *train_command(toy_texts, own_system)])
    assert killed.returncode == -signal.SIGKILL
    assert any(".partial" in name for name in contents(own_system))
    assert before.items() <= contents(own_system).items()
    assert semdecode.load(own_system).translate(UNSEEN[0]).text == UNSEEN[1]

    assert train(toy_texts, own_system) == 0
    assert "alignment: up to date" in caplog.text
    assert train(toy_texts, tmp_path / "at once") == 0
    assert contents(own_system) == contents(tmp_path / "at once")


def test_a_disk_that_fills_in_any_step_leaves_the_earlier_system(own_system, toy_texts, monkeypatch, capsys):
    write_pairs(toy_texts, "train", TRAIN[1:])
    before, steps, seal = (
        contents(own_system),
        len(describe(own_system)["parts"].keys() - {"gains"}),
        workshop.seal_part,
    )

    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def seal_the_last_that_fits(folder, facts):
        seal(folder, facts)
        flushes = itertools.chain([fsync] * len(contents(folder)), itertools.repeat(full))
        if os.fsync is fsync:
            monkeypatch.setattr(os, "fsync", lambda descriptor: next(flushes)(descriptor))

    fsync = os.fsync
    monkeypatch.setattr(workshop, "seal_part", seal_the_last_that_fits)
    for _ in range(steps):  # each run gets one step further, and the last fails to write system.toml
        monkeypatch.setattr(os, "fsync", fsync)
        assert train(toy_texts, own_system) == 1
        [line] = capsys.readouterr().err.splitlines()
        assert "No space left" in line
        assert before.items() <= contents(own_system).items()
        assert not any(".partial" in name for name in contents(own_system))
    monkeypatch.undo()
    assert train(toy_texts, own_system) == 0
    assert describe(own_system)["parts"]["text"]["facts"]["pairs"] == len(TRAIN) - 1


def test_a_second_writer_is_refused(own_system, toy_texts, capsys):
    with open_workshop(own_system):
        assert train(toy_texts, own_system) == 1
        assert semdecode.load(own_system).translate(UNSEEN[0]).text == UNSEEN[1]
    assert "another semdecode is writing" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["notes.txt", "system.toml", "parts/lm-0123456789abcdef/mine"])
def test_a_folder_that_is_not_ours_is_left_alone(toy_texts, tmp_path, capsys, name):
    (file := tmp_path / "out" / name).parent.mkdir(parents=True)
    file.write_text("format = 1\n")
    before = sorted((tmp_path / "out").rglob("*"))
    for out in (tmp_path / "out", file):
        assert train(toy_texts, out) == 1
        assert "is not a semdecode system" in capsys.readouterr().err
    assert (sorted((tmp_path / "out").rglob("*")), file.read_text()) == (before, "format = 1\n")


def test_training_mends_damage_and_keeps_the_users_files(own_system, toy_texts):
    (own_system / "parts" / "notes.txt").write_text("mine")
    before = contents(own_system)
    next(own_system.glob("parts/lm-*/lm.binary")).write_bytes(b"cut")
    assert not describe(own_system)["parts"]["lm"]["intact"]
    (own_system / "system.toml").write_text("[")
    assert train(toy_texts, own_system) == 0
    assert contents(own_system) == before
