import signal
import subprocess
import sys
from pathlib import Path

import pytest

from semdecode.cli import main
from tests.toy_model import COMMAND, LATTICE_FLAGS, our_command_as_moses, write_model, write_program

PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    write_model(tmp_path / "model")
    monkeypatch.chdir(tmp_path)

    def run(data, *flags):
        Path("input").write_bytes(data)
        return main(["-f", "model/moses.ini", "-i", "input", *map(str, flags)]), *capfd.readouterr()

    return run


def test_empty_lines_and_a_missing_newline_keep_every_file_aligned(run):
    flags = ["-alignment-output-file", "links", "-n-best-list", "nbest", 1, "-output-unknowns", "unknown", "-th", 2]
    assert run(b"casa verde\r\n\n  \nla gata", *flags)[:2] == (0, "green house \n\n\nthe gata \n")
    assert Path("links").read_text() == "0-1 1-0 \n\n\n0-0 1-1 \n"
    assert Path("unknown").read_text() == "\n\n\ngata \n"
    assert [line[0] for line in Path("nbest").read_text().splitlines()] == list("0123")


def test_list_on_stdout_replaces_the_translations(run):
    status, out, _ = run(b"verde\n", "-n-best-list", "-", 5, "-start-translation-id", 8)
    assert (status, out) == (0, "8 ||| green  ||| Distortion0= 0 LM= -4.60517 WordPenalty0= -1 TM= 0 0 ||| -1.80259\n")


def test_mbr_prints_no_id(run):
    assert run(b"la casa\n", "-mbr", "-print-id", "-t")[:2] == (0, "the |0-0| house |1-1| \n")


@pytest.mark.parametrize(
    ("good", "bad", "flags"),
    [(b"casa", b"ni\xf1o", []), (b"((('casa',1,1),),)", b"((('casa',1,1)", [*LATTICE_FLAGS, "-inputtype", 2])],
)
def test_bad_line_gets_one_message_and_costs_no_other(run, caplog, good, bad, flags):
    assert run(b"\n".join([good, bad, good]), *flags)[:2] == (1, "house \n\nhouse \n")
    assert [message[:9] for message in caplog.messages] == ["input:2: "]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_disk(run):
    status, _, err = run(b"casa\n", "-n-best-list", "/dev/full", 1)
    assert (status, err) == (1, "semdecode: /dev/full: No space left on device\n")


def test_child_gets_the_flags_and_finds_the_files_beside_the_ini(run, tmp_path):
    assert run(b"casa\nla", "--moses", our_command_as_moses(tmp_path), "-t")[:2] == (0, "house |0-0| \nthe |0-0| \n")


@pytest.mark.parametrize("name", ["moses", "moses_chart", "moses2"])
def test_real_moses(run, moses_bin, name):
    status, out, _ = run(b"casa verde\nla", "--moses", moses_bin / name)
    assert (status, out.split()) == (0, ["green", "house", "the"])


@pytest.mark.parametrize(
    ("script", "message"), [("read a; echo a; cat > /dev/null", "before it answered line 2"), ("sleep 60", "no answer")]
)
def test_failing_child(run, tmp_path, monkeypatch, script, message):
    monkeypatch.setenv("SEMDECODE_MOSES_TIMEOUT", "0.3" if "sleep" in script else "30")
    status, _, err = run(b"a\nb\n", f"--moses={write_program(tmp_path / 'moses', script)}")
    assert (status, err.count("\n")) == (1, 1)
    assert message in err


@pytest.mark.parametrize("threads", ["1", "2"])
def test_open_pipe_is_answered_until_an_interrupt(tmp_path, threads):
    def allow_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    arguments = [*COMMAND, "-f", write_model(tmp_path), "-threads", threads]
    with subprocess.Popen(arguments, bufsize=0, preexec_fn=allow_interrupts, **PIPES) as command:
        for line, answer in [(b"casa\n", b"house \n"), (b"la\n", b"the \n")]:
            command.stdin.write(line)
            assert command.stdout.readline() == answer
        command.send_signal(signal.SIGINT)
        assert (command.wait(), command.stderr.read()) == (130, b"semdecode: interrupted\n")


def test_closed_pipe_ends_quietly(tmp_path):
    with subprocess.Popen([*COMMAND, "-f", write_model(tmp_path)], bufsize=0, **PIPES) as command:
        command.stdout.close()
        command.stdin.write(b"casa\n")
        assert (command.wait(), command.stderr.read()) == (141, b"")


@pytest.mark.parametrize(
    ("flags", "shown"), [(["--help"], "usage:"), (["-f", "moses.ini", "-show-weights"], "TM= 1.0")]
)
def test_quick_commands_import_no_numpy(tmp_path, flags, shown):
    write_model(tmp_path)
    (tmp_path / "table").unlink()
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], *flags], cwd=tmp_path, capture_output=True)
    assert shown.encode() in done.stdout
    assert b"numpy" not in done.stderr


def test_cache_is_shown_and_cleared(run, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("SEMDECODE_CACHE", str(tmp_path / "cache"))
    run(b"casa\n")
    for action, listed in [("show", True), ("clear", False), ("show", False)]:
        assert main(["cache", action]) == 0
        assert ("lm.arpa" in capfd.readouterr().out) == listed


def test_a_parser_is_refused_for_a_bare_ini(tmp_path, capsys):
    assert main(["-f", str(tmp_path / "moses.ini"), "--parser", "stanza"]) == 1
    assert "--parser serves the router" in capsys.readouterr().err
