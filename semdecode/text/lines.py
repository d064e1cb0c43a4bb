"""The one reader of text files.

Text is UTF-8, plain or gzipped whatever the file's name. Only LF ends a line, and the last line may lack it. A CR
before the LF is dropped, and so is a byte order mark at the start of any line, where joining files leaves them.
"""

import io
from collections.abc import Iterator
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from isal import igzip, isal_zlib

from moses_wrappers.errors import UserError
from semdecode.progress import progress

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Source = str | PathLike[str] | IO[bytes]

_BYTE_ORDER_MARK = "\ufeff"
_GZIP_MAGIC = b"\x1f\x8b"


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
    line = 1
    try:
        with ExitStack() as stack:
            stream = _open(source, stack)
            for data in _whole_lines(stream.read if waits else stream.read1, size):
                try:
                    yield _clean(data.decode()), line
                except UnicodeDecodeError as error:
                    if good := data[: data.rfind(b"\n", 0, error.start) + 1]:
                        yield _clean(good.decode()), line
                    message = f"the byte 0x{data[error.start]:02x} is not valid UTF-8; save the text as UTF-8"
                    raise UserError(message, name_of(source), line + good.count(b"\n")) from None
                line += data.count(b"\n")
    except (EOFError, igzip.BadGzipFile, isal_zlib.error):  # type: ignore[misc]
        message = "the gzip data is cut short or damaged at or after this line; copy or make the file again"
        raise UserError(message, name_of(source), line) from None
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror or error}", name_of(source)) from None


def _open(source: Source, stack: ExitStack) -> Any:
    stream: Any = stack.enter_context(Path(source).open("rb")) if isinstance(source, str | PathLike) else source  # noqa: SIM115
    if not hasattr(stream, "peek"):
        stream = io.BufferedReader(stream)
        stack.callback(stream.detach)
    if stream.peek(2).startswith(_GZIP_MAGIC):
        return stack.enter_context(igzip.IGzipFile(fileobj=stream, mode="rb"))
    return stream


def _whole_lines(read: Any, size: int) -> Iterator[bytes]:
    pending: list[bytes] = []
    while data := read(size):
        if end := data.rfind(b"\n") + 1:
            yield b"".join([*pending, data[:end]])
            pending.clear()
        pending.append(data[end:])
    if (rest := b"".join(pending)).removeprefix(_BYTE_ORDER_MARK.encode()):
        yield rest + b"\n"


def _clean(text: str) -> str:
    if _BYTE_ORDER_MARK in text:
        text = text.removeprefix(_BYTE_ORDER_MARK).replace("\n" + _BYTE_ORDER_MARK, "\n")
    return text.replace("\r\n", "\n") if "\r" in text else text
