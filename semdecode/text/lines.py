"""The one reader of text files.

Text is UTF-8, plain or gzipped whatever the file's name. Only LF ends a line, and the last line may lack it. A CR
before the LF is dropped, and so is a byte order mark at the start of any line, where joining files leaves them.
"""

from collections.abc import Callable, Iterator
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from moses_wrappers.errors import UserError
from moses_wrappers.files import BYTE_ORDER_MARK, DamagedGzipError, clean_lines, open_bytes
from semdecode.progress import progress

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Source = str | PathLike[str] | IO[bytes]

MAX_LINE_BYTES = 50_000_000


class _LongLineError(UserError):
    """It still lacks its file and line."""


class Block(NamedTuple):
    data: "NDArray[np.uint8]"  # whole lines of valid UTF-8, each ending in LF; never empty
    first_line: int  # counted from 1


def read_lines(source: Source) -> Iterator[str]:
    """Yield lines without their ends, each as soon as it has arrived. A stream is left open."""
    for text, _ in _read_text(source, 1 << 16, waits=False):
        yield from text[:-1].split("\n")


def read_blocks(source: Source, size: int = 1 << 20) -> Iterator[Block]:
    """Yield the same lines for compiled parsers, about `size` bytes at a time, with a progress bar."""
    import numpy as np

    with progress(f"reading {Path(name_of(source)).name}", unit="B") as advance:
        for text, first_line in _read_text(source, size, waits=True):
            data = np.frombuffer(bytearray(text, "utf-8"), np.uint8)
            yield Block(data, first_line)
            advance(len(data))


def name_of(source: Source) -> str:
    """What to call a file or stream in a message."""
    return str(source if isinstance(source, str | PathLike) else getattr(source, "name", "<input>"))


def _read_text(source: Source, size: int, waits: bool) -> Iterator[tuple[str, int]]:
    """Yield stretches of clean lines, and the number of the first line of each."""
    line, name = 1, name_of(source)
    try:
        with open_bytes(source, name) as stream:
            for data in _whole_lines(stream.read if waits else stream.read1, size):
                try:
                    yield clean_lines(data.decode()), line
                except UnicodeDecodeError as error:
                    if good := data[: data.rfind(b"\n", 0, error.start) + 1]:
                        yield clean_lines(good.decode()), line
                    message = f"the byte 0x{data[error.start]:02x} is not valid UTF-8; save the text as UTF-8"
                    raise UserError(message, name, line + good.count(b"\n")) from None
                line += data.count(b"\n")
    except (DamagedGzipError, _LongLineError) as error:
        raise UserError(error.message, name, line) from None


def _whole_lines(read: Callable[[int], bytes], size: int) -> Iterator[bytes]:
    pending = bytearray()
    while data := read(size):
        end = data.rfind(b"\n") + 1
        if len(pending) + (data.index(b"\n") if end else len(data)) > MAX_LINE_BYTES:
            raise _LongLineError(f"the line has more than {MAX_LINE_BYTES:,} bytes; end each line with an LF")
        if end:
            yield b"".join([pending, data[:end]])
            pending.clear()
        pending += data[end:]
    if pending.removeprefix(BYTE_ORDER_MARK.encode()):
        yield b"".join([pending, b"\n"])
