"""Run a Moses command line with the real program, whose output is passed on as it is, and watch over it."""

import os
import select
import subprocess
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from typing import IO

from moses_wrappers.child import Child, answer_timeout, find_program
from moses_wrappers.errors import UserError
from moses_wrappers.files import original_bytes
from moses_wrappers.input_reader import check_length, numbered_inputs
from moses_wrappers.io_options import given_path, is_stdout, read_input_type
from moses_wrappers.settings import Settings

POLL_SECONDS = 0.2


def relay(program: str, arguments: Sequence[str], settings: Settings, lines: Iterable[str], out: IO[bytes]) -> None:
    """Raises UserError if the program fails, hangs, or ends without answering every line."""
    with closing(Child(find_program(program))) as child:
        ini = child.stage_ini(settings.ini, {})
        overrides = ["-f", str(ini)] * (ini != settings.ini)  # of a repeated flag the first counts
        overrides += ["-i", "/dev/stdin"] * ("input-file" in settings.sections)
        process = child.start([*overrides, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        watch = _Watch(child, settings)
        takes_input = not {"show-weights", "server"} & settings.sections.keys()
        threading.Thread(target=watch.feed, args=(lines if takes_input else (), process.stdin), daemon=True).start()
        with process.stdout:
            watch.pass_on(process.stdout.fileno(), out)
        watch.finish(process)


class _Watch:
    def __init__(self, child: Child, settings: Settings) -> None:
        self.child = child
        self.timeout = answer_timeout()
        self.kind = read_input_type(settings)
        self.prints_lists = is_stdout(given_path(settings, "n-best-list"))
        self.sent = self.answered = 0
        self.input_error: UserError | None = None

    def feed(self, lines: Iterable[str], pipe: IO[bytes]) -> None:
        with suppress(BrokenPipeError), pipe:
            try:
                for number, text in numbered_inputs(lines, self.kind):
                    check_length(text, number=number)
                    self.sent += 1
                    pipe.write(original_bytes(text + self.kind.ending))
                    pipe.flush()
            except UserError as error:
                self.input_error = error

    def pass_on(self, descriptor: int, out: IO[bytes]) -> None:
        unfinished, waiting_since = b"", time.monotonic()
        while True:
            if select.select([descriptor], [], [], POLL_SECONDS)[0]:
                if not (data := os.read(descriptor, 1 << 16)):
                    return
                out.write(data)
                out.flush()
                *lines, unfinished = (unfinished + data).split(b"\n")
                self.count(lines)
            elif self.answered < self.sent:
                if time.monotonic() - waiting_since > self.timeout:
                    raise self.child.hang(self.timeout)
                continue
            waiting_since = time.monotonic()

    def count(self, lines: list[bytes]) -> None:
        if not self.prints_lists:
            self.answered += len(lines)
        elif lines and (identifier := lines[-1].partition(b" ")[0]).isdigit():
            self.answered = int(identifier) + 1

    def finish(self, process: "subprocess.Popen[bytes]") -> None:
        try:
            status = process.wait(self.timeout)
        except subprocess.TimeoutExpired:
            raise self.child.hang(self.timeout) from None
        if self.input_error:
            raise self.input_error
        if status or (self.answered < self.sent and not self.prints_lists):
            raise self.child.death(
                status, f" before it answered line {self.answered + 1}" * (self.answered < self.sent)
            )
