import os
import subprocess
from contextlib import closing

import numpy as np
import pytest

from moses_wrappers.errors import UserError
from moses_wrappers.nbest import tuneable_columns
from moses_wrappers.process import ProcessEngine
from semdecode.decoder.engine import open_engine
from tests.toy_model import COMMAND, INI, LATTICE_FLAGS, our_command_as_moses, write_model, write_program

LINES = ["la casa verde", "", "la gata", "casa"] * 3


@pytest.fixture
def flags(tmp_path):
    return ["-f", str(write_model(tmp_path / "mi modelo"))]


@pytest.fixture(params=["semdecode", "moses", "moses_chart", "moses2"])
def program(request, tmp_path):
    if request.param == "semdecode":
        return our_command_as_moses(tmp_path)
    return request.getfixturevalue("moses_bin") / request.param


def assert_same_lists(engine, ours, lines, size, details=True):
    columns = tuneable_columns(ours.features)
    for found, expected in zip(engine.decode_many(lines, size), ours.decode_many(lines, size), strict=True):
        assert found.texts == expected.texts
        np.testing.assert_allclose(found.scores, expected.scores, atol=2e-3)
        np.testing.assert_allclose(found.features[:, columns], expected.features[:, columns], atol=2e-3)
        if details:
            assert [list(map(list, d)) for d in found.derivations] == [list(map(list, d)) for d in expected.derivations]
            assert list(found.unknown_words) == list(expected.unknown_words)


def test_child_agrees_with_our_engine(program, flags):
    weights, lines = {"TM": [-1, 0.5]}, [line for line in LINES if line or program.name != "moses2"]
    with closing(ProcessEngine(program, [*flags, "-t"], threads=2).with_weights(weights)) as engine:
        for size in (3, 1):
            assert_same_lists(engine, open_engine(flags).with_weights(weights), lines, size, program.name != "moses2")


@pytest.mark.parametrize(
    ("kind", "line"),
    [("2", "((('la',0.9,1),),(('casa',0.5,1),('verde',0.1,1),),)"), ("1", "la 0.9\ncasa 0.5 verde 0.1")],
)
def test_graphs(program, flags, kind, line):
    if program.name == "moses2":
        pytest.skip("moses2 reads only text")
    flags += [*LATTICE_FLAGS, "-inputtype", kind]
    with closing(ProcessEngine(program, flags)) as engine:
        assert_same_lists(engine, open_engine(flags), [line, line], 2)


def test_model_that_only_moses_reads_starts_once(tmp_path):
    script = f"""
    for word; do
        [ "$last" = -n-best-list ] && lists=$word; [ "$last" = -output-unknowns ] && unknowns=$word; last=$word
    done
    [ "$last" = -show-weights ] && echo 'TM= 1 0.25' && exit
    echo started >> {tmp_path}/starts; id=0
    while read line; do echo "$id ||| $line  ||| TM= 1 2 TM_x= 3 ||| -1" > $lists; echo > $unknowns; id=$((id+1)); done
    """
    ini = write_model(tmp_path, INI.replace("PhraseDictionaryMemory", "PhraseDictionaryCompact"))
    with closing(ProcessEngine(write_program(tmp_path / "moses", script), ["-f", str(ini)])) as engine:
        assert engine.weights == {"TM": (1, 0.25)}
        assert [next(engine.decode_many([line])).texts for line in LINES] == [[line] for line in LINES]
    assert (tmp_path / "starts").read_text() == "started\n"


@pytest.mark.parametrize(
    ("script", "message"),
    [("echo no table >&2; exit 3", "exited with 3.*no table"), ("kill -9 $$", "signal 9"), ("sleep 60", "no answer")],
)
def test_death_and_hang_are_reported(flags, tmp_path, monkeypatch, script, message):
    monkeypatch.setenv("SEMDECODE_MOSES_TIMEOUT", "0.3" if "sleep" in script else "30")
    with pytest.raises(UserError, match=message):
        list(ProcessEngine(write_program(tmp_path / "moses", script), flags).decode_many(LINES))


def test_nothing_outlives_a_kill(flags, tmp_path):
    program = write_program(tmp_path / "moses", "sleep 600 & echo ready; wait")
    (scratch := tmp_path / "scratch").mkdir()
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen([*COMMAND, *flags, "--moses", program], env=environment, **pipes) as command:
        assert command.stdout.readline() == b"ready\n"
        command.kill()
        command.communicate(timeout=30)  # stderr ends only when the child and its own child are gone
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize("order", ["lists; unknowns", "unknowns; lists"])
def test_a_program_may_fill_one_pipe_before_it_writes_to_the_other(flags, tmp_path, monkeypatch, order):
    """Moses's threads do so when one of them writes out the results that waited for its own."""
    script = f"""
    for word; do
        [ "$last" = -n-best-list ] && lists=$word; [ "$last" = -output-unknowns ] && unknowns=$word; last=$word
    done
    entry="||| casa ||| Distortion0= 0 LM= 0 WordPenalty0= -1 TM= 0 0 ||| 0 ||| 0=0 ||| 0-0"
    lists() {{ (echo "0 $entry"; yes "1 $entry" | head -n 5000) > $lists; }}
    unknowns() {{ (yes gata | head -n 50000 | tr '\\n' ' '; echo) > $unknowns; }}
    read line; {order}; cat > /dev/null
    """
    monkeypatch.setenv("SEMDECODE_MOSES_TIMEOUT", "20")
    with closing(ProcessEngine(write_program(tmp_path / "moses", script), flags)) as engine:
        found = engine.decode("casa")
    assert (found.texts, len(found.unknown_words)) == (["casa"], 50000)
