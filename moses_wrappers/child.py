"""A Moses program as a child process that cannot outlive us."""

import os
import shutil
import signal
import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from moses_wrappers.errors import UserError
from moses_wrappers.feature_lines import locate
from moses_wrappers.files import original_bytes
from moses_wrappers.ini_writer import Sections, edited_ini
from moses_wrappers.settings import Value

TIMEOUT_VARIABLE = "SEMDECODE_MOSES_TIMEOUT"
DEFAULT_TIMEOUT = 1800  # seconds without an answer; it must cover loading a large model
LOG_LINES_SHOWN = 3

# The guard reads a pipe that only we hold, so it wakes when we end in any way, even by SIGKILL.
_GUARD = 'read line; rm -rf "$0"; kill -s KILL 0'


def find_program(program: str | os.PathLike[str]) -> str:
    if not (found := shutil.which(program)):
        raise UserError("not an executable file; --moses needs the path of moses, moses_chart or moses2", program)
    return found


def answer_timeout() -> float:
    return Value(os.environ.get(TIMEOUT_VARIABLE) or str(DEFAULT_TIMEOUT), TIMEOUT_VARIABLE).real(0.001, 1e8)


class Child:
    """A process group and a scratch folder, which go when this is closed or dropped, or when we die."""

    def __init__(self, program: str) -> None:
        self.program = program
        self.folder = Path(tempfile.mkdtemp(prefix="semdecode-moses-"))
        self.log = self.folder / "log"  # for the caller to send stderr to
        guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self._processes = [guard]
        self.close = weakref.finalize(self, _end, self._processes, self.folder, os.getpid())

    def stage_ini(self, ini: Path, replaced: Sections) -> Path:
        """The ini itself, or a copy if sections change or Moses would miss files that lie beside it."""
        link = self.folder / "model"  # which also serves if the folder's name holds a blank
        link.symlink_to(ini.absolute().parent)
        text = edited_ini(ini, replaced, lambda p: p if locate(p, ini) == Path(p).absolute() else f"{link}/{p}")
        data = original_bytes(text)
        if data == ini.read_bytes():
            return ini
        copy = self.folder / "moses.ini"
        copy.write_bytes(data)
        return copy

    def start(self, arguments: Sequence[str], **streams: Any) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen([self.program, *arguments], process_group=self._processes[0].pid, **streams)
        self._processes.append(process)
        return process

    def last_words(self) -> str:
        """The end of the log, for a message."""
        with suppress(OSError), self.log.open("rb") as log:
            log.seek(max(log.seek(0, os.SEEK_END) - 1000, 0))
            if lines := [line.strip() for line in log.read().decode(errors="replace").splitlines() if line.strip()]:
                return "; it last said: " + " / ".join(lines[-LOG_LINES_SHOWN:])
        return ""

    def death(self, status: int, detail: str = "") -> UserError:
        how = f"was killed by signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"exited with {status}"
        return UserError(f"the decoder {how}{detail}", self.program)

    def hang(self, seconds: float) -> UserError:
        remedy = f"if it is only slow, set {TIMEOUT_VARIABLE} to more seconds"
        return UserError(f"the decoder gave no answer for {seconds:g} s and was stopped; {remedy}", self.program)


def _end(processes: list["subprocess.Popen[bytes]"], folder: Path, owner: int) -> None:
    if os.getpid() != owner:  # a fork of us is exiting
        return
    guard = processes[0]
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(guard.pid, signal.SIGKILL)
    guard.communicate()
    for process in processes[1:]:
        process.wait()
    shutil.rmtree(folder, ignore_errors=True)
