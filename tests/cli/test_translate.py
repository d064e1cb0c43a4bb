import json
import os
import subprocess

import pytest

import semdecode
from semdecode.cli import main
from tests.toy_corpus import UNSEEN
from tests.toy_model import COMMAND


def run(arguments, text):
    return subprocess.run([*COMMAND, *arguments], input=text, capture_output=True, env=os.environ | {"LC_ALL": "C"})


def test_one_line_out_for_each_line_in(trained_system, tmp_path):
    lines = [f"\ufeff{UNSEEN[0]}\r".encode(), b"", b" \t", b"ni\xf1o", b"pan " * 10_001, b"Es\rpan.", b"<b>|[x]"]
    flags = ["--path", "phrase", "--genre", "none", "--no-context-lm", "--explain", tmp_path / "why"]
    done = run(["translate", trained_system, *flags], b"\n".join(lines))
    *plain, reserved, end = done.stdout.decode().split("\n")
    assert (plain, end) == ([UNSEEN[1], "", "", "", "", "It's bread."], "")
    assert sorted(reserved.replace(" ", "").lower()) == sorted("<b>|[x]")
    assert done.returncode == 1
    assert [line.split(": ")[1] for line in done.stderr.decode().splitlines()] == ["<stdin>:4", "<stdin>:5"]
    explained = list(map(json.loads, (tmp_path / "why").read_text().splitlines()))
    assert [(row["path"], row["genre"]) for row in explained] == [("phrase", None)] * len(lines)
    assert explained[0]["score"] == pytest.approx(
        semdecode.load(trained_system, path="phrase").translate(UNSEEN[0]).score
    )
    assert explained[3]["score"] is None


def test_a_line_is_answered_while_the_input_stays_open(trained_system):
    command = [*COMMAND, "translate", trained_system, "--threads", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        for _ in range(2):
            print(UNSEEN[0], file=process.stdin, flush=True)
            assert process.stdout.readline() == f"{UNSEEN[1]}\n"
    assert process.returncode == 0


@pytest.mark.parametrize(("path", "has_distortion"), [("phrase", True), ("chart", False)])
def test_the_drop_in_takes_a_system_and_tokens(trained_system, path, has_distortion):
    flags = ["--path", path, "--genre=none", "--no-context-lm", "-n-best-list", "-", "1"]
    _, text, features, _ = run(["-f", trained_system, *flags], b"Es pan .\n").stdout.decode().split("|||")
    assert (text.strip(), "Distortion0" in features) == ("It &apos;s bread .", has_distortion)


@pytest.mark.parametrize("command", ["translate", "-f"])
@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--parser stanza", "no router that was trained on parses"),
        ("--path tree", "no path"),
        ("--genre 2", "no genres"),
        ("--context-lm", "no context"),
    ],
)
def test_parts_that_the_system_lacks_are_refused(trained_system, capsys, command, flags, message):
    assert main([command, str(trained_system), *flags.split()]) == 1
    assert message in capsys.readouterr().err
