"""Input past each stated limit is refused with one message, by a process whose memory and CPU time are capped."""

import gzip
import json
import os
import re
import resource
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from tests.toy_model import COMMAND, LATTICE_FLAGS, write_model

MEMORY = 1 << 30  # of heap and private mappings, a third of which Python, Numba and the decoder's arenas reserve
CPU_SECONDS = 20  # a guard against work that grows faster than the input; each case takes about one
ENDLESS = [b"a" * (1 << 24)] * 80  # more than MEMORY

LATTICES, NETWORKS = ([*LATTICE_FLAGS, "-inputtype", kind] for kind in "21")
ARC = b"('la',1,1),"
BAD_LINES = {
    (): {
        "more than 10000000 characters": ENDLESS,
        "limit of 10000 words": [b"la " * 3_000_000],
    },
    ("-xml-input", "exclusive"): {
        "more than 10000 tags": [b"<a/>" * 2_000_000],
        "limit of 10000 words": [b'<wall span="0-999999"/>' * 9_000, b" la" * 1_000_000],
        "more than 100000 translations": [b'<n translation="', b"a||" * 3_000_000, b'a">la</n>'],
    },
    tuple(LATTICES): {
        "more than 100000 arcs": [b"((", ARC * 800_000, b"),)"],
        "more than 100000 nodes": [b"(", b"()," * 3_000_000, b")"],
        "limit of 10000 words": [b"(", b"(%b)," % ARC * 10_001, b")"],
    },
    tuple(NETWORKS): {
        "more than 10000000 characters": [b"a" * 999 + b" 1\n", b"a" * (1 << 22) + b" 1\n"] * 300,
        "more than 100000 words": [b"la 1 " * 200_000, b"\n"],
        "limit of 10000 words": [b"la 1\n" * 10_001],
    },
}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's RLIMIT_DATA")


@pytest.fixture(scope="module")
def ini(tmp_path_factory):
    """With its kernels compiled and its tables converted, so that the caps concern the refusal alone."""
    ini = write_model(tmp_path_factory.mktemp("model"))
    subprocess.run([*COMMAND, "-f", ini], input=b"la\n", capture_output=True, check=True)
    return ini


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def started(arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen([*COMMAND, *arguments], preexec_fn=cap, env=environment, **pipes)


def capped(arguments, pieces=()):
    with started(arguments) as process:
        process.stdin.writelines(pieces)
        out, err = process.communicate()
    assert process.returncode == 1
    return out.decode(), err.decode().splitlines()


@pytest.mark.parametrize("flags", BAD_LINES, ids=["text", "markup", "lattices", "confusion networks"])
def test_a_line_past_a_limit_costs_no_other(ini, flags):
    good = {"2": b"((%b),)" % ARC, "1": b"la 1\n"}.get(flags and flags[-1], b"la")
    pieces = [piece for line in BAD_LINES[flags].values() for piece in (*line, b"\n")]
    out, messages = capped(["-f", ini, *flags], [*pieces, good])
    assert out == "\n" * len(BAD_LINES[flags]) + "the \n"
    for expected, message in zip(BAD_LINES[flags], messages, strict=True):
        assert expected in message


@pytest.mark.parametrize(
    ("flags", "expected"),
    [("-n-best-list - 100001", "1 to 100000"), ("-mbr -mbr-size 2001", "1 to 2000"), ("-th 1025", "1 to 1024")],
)
def test_a_size_past_its_limit(ini, flags, expected):
    out, [message] = capped(["-f", ini, *flags.split()])
    assert (out, expected in message) == ("", True)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["-f", "{file}"], "under 16 MB"),
        (["-f", "{ini}", "-feature-overwrite", "TM path={file}"], "endless:2: the line has more than 50,000,000 bytes"),
        (["-f", "{ini}", "-feature-overwrite", "LM path={file}"], "endless:2: the line has more than 50,000,000 bytes"),
    ],
)
def test_a_file_that_unpacks_to_an_endless_line(ini, tmp_path, arguments, expected):
    (file := tmp_path / "endless").write_bytes(gzip.compress(b"\n") + gzip.compress(ENDLESS[0]) * len(ENDLESS))
    out, [message] = capped([argument.format(ini=ini, file=file) for argument in arguments])
    assert (out, expected in message) == ("", True)


@pytest.mark.parametrize(
    ("command", "name", "text", "expected"),
    [
        ("speech hypotheses --asr {}", "a.slf", "N=2 L=1000001\n", "more than 1000000 arcs"),
        ("speech hypotheses --k 1001 --asr {}", "a.jsonl", "", "from 1 to 1000"),
        ("evaluate {} --reference {}", "a.en", "a " * 1_000_000, "a.en:1: has over 10,000 characters"),
        ("run {}", "a.toml", "#" * 100_000, "64 KB"),
    ],
    ids=["lattice", "list", "sentence to score", "experiment"],
)
def test_the_files_of_other_commands(tmp_path, command, name, text, expected):
    (tmp_path / name).write_text(text)
    out, [message] = capped([argument.format(tmp_path / name) for argument in command.split()])
    assert out == ""
    assert expected in message


def test_the_server_refuses_large_requests_and_goes_on(ini):
    def post(body, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        try:
            with urlopen(Request(f"{url}/translate", data, headers)) as reply:
                return json.load(reply)["text"]
        except HTTPError as refusal:
            with refusal:
                return refusal.status

    with started(["serve", ini, "--port", "0", "--threads", "1"]) as server:
        try:
            [url] = re.findall(r"http://[\d.:]+", server.stderr.readline().decode())
            assert post({"text": "a" * (1 << 20)}) == 413
            assert post(gzip.compress(ENDLESS[0] * 8), **{"Content-Encoding": "gzip"}) == 413
            assert post({"lines": ["la"] * 1001}) == post({"text": "la", "nbest": 1001}) == 400
            assert post({"text": "la"}) == "the"
        finally:
            server.terminate()
