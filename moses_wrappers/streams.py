"""Moses's input as it arrives, and work on it by several threads without losing the order."""

import io
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from pathlib import Path
from queue import SimpleQueue
from typing import Generic, TypeVar

from moses_wrappers.files import BYTE_ORDER_MARK, open_bytes
from moses_wrappers.input_reader import MAX_CHARACTERS

LOOK_AHEAD = 64  # items per thread that may be taken before their results are asked for
GATHERING_SECONDS = 0.004

T = TypeVar("T")
R = TypeVar("R")


def arriving_lines(source: Path | int, name: str) -> Iterator[str]:
    """The lines of a file or descriptor, plain or gzipped, without line ends and byte order marks.

    So that one bad line need not end the input, bytes that are not UTF-8 come as surrogates, and a line that is too
    long comes cut off, but still too long. `check_line` and `check_length` refuse them.
    """
    most = MAX_CHARACTERS + len(f"{BYTE_ORDER_MARK}\r\n")
    with open_bytes(source, name) as file, io.TextIOWrapper(file, "utf-8", "surrogateescape", newline="\n") as text:
        while (line := text.readline(most)) not in ("", BYTE_ORDER_MARK):
            if len(line) < most or line.endswith("\n"):
                yield line.rstrip("\r\n").removeprefix(BYTE_ORDER_MARK)
            else:
                yield line
                while (rest := text.readline(most)) and not rest.endswith("\n"):
                    pass


def ordered_batches(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[list[R]]:
    """The function's results in order, in lists of those that are ready. No result waits for a later item.

    An exception from the function or the items is raised after the results that precede it.
    """
    if threads == 1:
        return ([function(item)] for item in items)
    return _Workers(function, items, threads).batches()


def decode_in_order(decode: Callable[[str, int], R], lines: Iterable[str], threads: int) -> Iterator[R]:
    """Call `decode` with each line and its number."""
    if isinstance(lines, Sized):
        threads = max(min(threads, len(lines)), 1)
    for batch in ordered_batches(lambda item: decode(item[1], item[0]), enumerate(lines, 1), threads):
        yield from batch


class _Workers(Generic[T, R]):
    """Each thread takes the next item itself, so that none idles while another holds work that it has not begun."""

    def __init__(self, function: Callable[[T], R], items: Iterable[T], threads: int) -> None:
        self.function = function
        self.items = iter(items)
        self.threads = threads
        self.taking = threading.Lock()
        self.permits: SimpleQueue[None] = SimpleQueue()
        self.slots: SimpleQueue[SimpleQueue[R | BaseException]] = SimpleQueue()  # one per item, in order
        self.stopped = False

    def batches(self) -> Iterator[list[R]]:
        self.permit(LOOK_AHEAD * self.threads)
        for _ in range(self.threads):  # daemons, since one may be waiting for input when the caller has had enough
            threading.Thread(target=self.work, daemon=True).start()
        try:
            yield from self.gather()
        finally:
            self.stopped = True
            self.permit(self.threads)

    def permit(self, count: int) -> None:
        for _ in range(count):
            self.permits.put(None)

    def gather(self) -> Iterator[list[R]]:
        batch: list[R] = []
        while True:
            if batch and self.slots.empty():
                yield from self.hand_over(batch)
            slot = self.slots.get()
            if batch and slot.empty():
                yield from self.hand_over(batch)
                if slot.empty():  # waking for every result would keep the workers waiting for the GIL
                    time.sleep(GATHERING_SECONDS)
            outcome = slot.get()
            if isinstance(outcome, BaseException):
                yield from self.hand_over(batch)
                if isinstance(outcome, _End):
                    return
                raise outcome
            batch.append(outcome)

    def hand_over(self, batch: list[R]) -> Iterator[list[R]]:
        if batch:
            self.permit(len(batch))
            yield batch.copy()
            batch.clear()

    def work(self) -> None:
        while True:
            self.permits.get()
            slot: SimpleQueue[R | BaseException] = SimpleQueue()
            with self.taking:
                if self.stopped:
                    return
                try:
                    item = next(self.items)
                except BaseException as error:
                    self.stopped = True
                    slot.put(_End() if isinstance(error, StopIteration) else error)
                    return
                finally:
                    self.slots.put(slot)
            try:
                slot.put(self.function(item))
            except BaseException as error:
                slot.put(error)


class _End(Exception):
    """There are no more items."""
