"""The bytes of a user's file, plain or gzipped whatever its name, and what to say when they cannot be had."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from typing import IO, cast

from isal import igzip, isal_zlib

from moses_wrappers.errors import UserError

BYTE_ORDER_MARK = "\ufeff"

_GZIP_MAGIC = b"\x1f\x8b"


class DamagedGzipError(UserError):
    """A reader that counts lines sets `line` to the first that may be affected."""


@contextmanager
def reading(name: str | PathLike[str]) -> Iterator[None]:
    """For a block that reads the file of this name."""
    try:
        yield
    except (EOFError, igzip.BadGzipFile, isal_zlib.error):  # type: ignore[misc]
        raise DamagedGzipError("the gzip data is cut short or damaged; copy or make the file again", name) from None
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror or error}", name) from None


@contextmanager
def open_bytes(source: str | PathLike[str] | int | IO[bytes], name: str | PathLike[str]) -> Iterator[io.BufferedReader]:
    """Read a file, a descriptor or a stream. The last two are left open."""
    with reading(name), ExitStack() as stack:
        if isinstance(source, str | PathLike | int):
            stream = stack.enter_context(open(source, "rb", closefd=not isinstance(source, int)))
        elif hasattr(source, "peek"):
            stream = cast(io.BufferedReader, source)
        else:
            stream = io.BufferedReader(cast(io.RawIOBase, source))
            stack.callback(stream.detach)
        is_packed = stream.peek(2).startswith(_GZIP_MAGIC)
        yield stack.enter_context(igzip.IGzipFile(fileobj=stream, mode="rb")) if is_packed else stream


def clean_lines(text: str) -> str:
    """Drop each CR before an LF, and a byte order mark at the start of any line, where joining files leaves them."""
    if BYTE_ORDER_MARK in text:
        text = text.removeprefix(BYTE_ORDER_MARK).replace("\n" + BYTE_ORDER_MARK, "\n")
    return text.replace("\r\n", "\n") if "\r" in text else text


def original_bytes(text: str) -> bytes:
    """UTF-8, with any other bytes that an ini, an argument or a line of input had put back as they came."""
    return text.encode(errors="surrogateescape")
