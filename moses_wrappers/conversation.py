"""Send lines to a running Moses and get each one's n-best entries back, from any number of threads."""

import os
import subprocess
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, NamedTuple

from moses_wrappers.child import Child, answer_timeout
from moses_wrappers.errors import UserError


class Answer(NamedTuple):
    entries: list[str]
    unknown_words: list[str]


class Conversation:
    """Nothing marks the end of an n-best list, so each input is followed by a filler whose first entry does.

    Inputs thus have the even ids. Lists and unknown words come through pipes of their own.
    """

    def __init__(self, child: Child, arguments: Sequence[str], request: Sequence[str], lists_unknowns: bool) -> None:
        """`request` is what follows the file in -n-best-list."""
        self._child = child
        self._timeout = answer_timeout()
        self._lock = threading.Lock()
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._waiting: dict[int, Future[Answer]] = {}
        self._next_id = 0
        self._failure: UserError | None = None
        pipes = [os.pipe() for _ in range(1 + lists_unknowns)]
        ends = [end for _, end in pipes]
        flags = ["-n-best-list", f"/dev/fd/{ends[0]}", *request]
        flags += ["-output-unknowns", f"/dev/fd/{ends[-1]}"] * lists_unknowns
        outputs = [_read_ahead(start) for start, _ in pipes]
        try:
            with child.log.open("wb") as log:
                self._process = child.start(
                    [*arguments, *flags], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=log, pass_fds=ends
                )
        finally:
            for end in ends:
                os.close(end)
        threading.Thread(target=self._write, args=(self._process.stdin,), daemon=True).start()
        threading.Thread(target=self._read, args=outputs, daemon=True).start()

    def send(self, text: str, filler: str) -> "Future[Answer]":
        """Both come with their line ends."""
        with self._lock:
            if self._failure:
                raise self._failure
            answer = self._waiting[self._next_id] = Future()
            self._next_id += 2
            self._outbox.put((text + filler).encode())
        return answer

    def receive(self, answer: "Future[Answer]") -> Answer:
        while True:
            oldest = self._oldest()
            if wait([answer], self._timeout).done:
                return answer.result()
            if self._oldest() == oldest:
                self.close(self._child.hang(self._timeout))

    def finish(self) -> None:
        """Close once all that was sent is answered."""
        with self._lock:
            answers = list(self._waiting.values())
        for answer in answers:
            with suppress(UserError):
                self.receive(answer)
        self.close()

    def close(self, failure: UserError | None = None) -> None:
        with self._lock:
            self._failure = self._failure or failure or UserError("the decoder was closed", self._child.program)
            self._outbox.put(None)
            self._child.close()
            while self._waiting:
                self._waiting.popitem()[1].set_exception(self._failure)

    @property
    def closed(self) -> bool:
        return self._failure is not None

    def _oldest(self) -> int | None:
        with self._lock:
            return next(iter(self._waiting), None)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(BrokenPipeError), pipe:
            while data := self._outbox.get():
                pipe.write(data)
                pipe.flush()

    def _read(self, *outputs: Iterator[str]) -> None:
        try:
            self._collect(*outputs)
            with suppress(subprocess.TimeoutExpired):
                self.close(self._child.death(self._process.wait(self._timeout), self._child.last_words()))
            self.close(self._child.hang(self._timeout))
        except ValueError:
            self.close(UserError("the decoder wrote something other than an n-best list", self._child.program))

    def _collect(self, lists: Iterator[str], unknowns: Iterator[str] | None = None) -> None:
        current, entries = 0, list[str]()
        for line in lists:
            identifier = int(line.partition(" ")[0])
            while current < identifier:
                words = next(unknowns, "").split(" ")[:-1] if unknowns else []
                with self._lock:
                    if answer := self._waiting.pop(current, None):
                        answer.set_result(Answer(entries, words))
                current, entries = current + 1, []
            entries.append(line.rstrip("\n"))


def _read_ahead(descriptor: int) -> Iterator[str]:
    """A pipe's lines, taken as they come. Moses may fill one pipe before it writes what we await from the other."""
    lines: SimpleQueue[str] = SimpleQueue()

    def read() -> None:
        try:
            with open(descriptor, encoding="utf-8", errors="replace", newline="\n") as pipe:
                for line in pipe:
                    lines.put(line)
        finally:
            lines.put("")

    threading.Thread(target=read, daemon=True).start()
    return iter(lines.get, "")
