"""What the benchmark scripts share: running a program, timing a decoder, and printing tables. It needs Linux."""

import gzip
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import IO, cast

OURS = [sys.executable, "-m", "semdecode"]
Arguments = Sequence[object]

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    megabytes: float
    lines: list[str]


def run(command: Arguments, lines: Sequence[str] = (), **environment: str) -> Usage:
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        stdin.write(as_bytes(lines))
        stdin.seek(0)
        start = time.perf_counter()
        arguments = list(map(str, command))
        child = subprocess.Popen(arguments, stdin=stdin, stdout=stdout, stderr=stderr, env=os.environ | environment)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        stdout.seek(0)
        stderr.seek(0)
        if status:
            sys.exit(f"{' '.join(arguments)} failed:\n{stderr.read().decode(errors='replace')[-1000:]}")
        return Usage(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, read_lines(stdout.read()))


def as_bytes(lines: Sequence[str]) -> bytes:
    return "".join(line + "\n" for line in lines).encode()


def read_lines(data: bytes) -> list[str]:
    return data.decode().split("\n")[:-1]


def cpu_seconds(pid: int) -> float:
    return time.clock_gettime(~pid << 3 | 2)  # the clock that clock_getcpuclockid gives on Linux


def checkpoints(command: Arguments, lines: Sequence[str], stops: Sequence[int]) -> Iterator[tuple[float, list[str]]]:
    """Feed a program up to each stop. Once it has answered, give its CPU seconds so far and the new answers."""
    pipe = subprocess.PIPE
    with subprocess.Popen(list(map(str, command)), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        stdin, stdout = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)

        def send(part: Sequence[str]) -> None:
            stdin.write(as_bytes(part))
            stdin.flush()

        for start, stop in pairwise([0, *stops]):
            threading.Thread(target=send, args=[lines[start:stop]], daemon=True).start()
            answers = [stdout.readline().decode() for _ in lines[start:stop]]
            if not all(answers):
                sys.exit(f"{' '.join(map(str, command))} failed")
            yield cpu_seconds(child.pid), answers


def cube(pop_limit: int) -> Arguments:
    return ["-search-algorithm", 1, "-cube-pruning-pop-limit", pop_limit]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def probing_ini(ini: str, moses_bin: Path, out: Path) -> str:
    """Moses2's best form of an ini with absolute paths: a ProbingPT table, in `out`, that holds the reordering scores.

    The two tables must be gzipped and in the same order.
    """
    [phrases] = re.findall(r"PhraseDictionaryMemory .*path=(\S+)", ini)
    [(columns, reordering)] = re.findall(r"LexicalReordering .*num-features=(\d+) .*path=(\S+)", ini)
    if not (out / "pt" / "config").exists():
        with gzip.open(phrases) as rows, gzip.open(reordering) as more, (out / "pt.txt").open("wb") as joined:
            for row, other in zip(rows, more, strict=True):
                joined.write(b"%b {{LexRO %b}}\n" % (row.rstrip(), other.split(b"|||")[2].strip()))
        options = ["--num-scores", 4, "--num-lex-scores", columns, "--log-prob", "--output-dir", out / "pt"]
        run([moses_bin / "CreateProbingPT", "--input-pt", out / "pt.txt", *options])
    ini = ini.replace("PhraseDictionaryMemory", "ProbingPT").replace(phrases, str(out / "pt"))
    return ini.replace(f"path={reordering}", "property-index=0")


def absolute_ini(model: Path) -> str:
    return re.sub(r"path=(\S+)", lambda found: f"path={model / found[1]}", (model / "moses.ini").read_text())
