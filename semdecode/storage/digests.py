"""Hashes of files' contents, remembered for as long as a file provably stays the same.

As in Git's index, a file's stamp stands for its content. The stamp includes the inode's change time, which no program
can set back, and it is trusted only if that time was already past when the content was hashed: a second edit within
one tick of the file system's clock would leave the stamp as it was.
"""

import hashlib
import re
import time
from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

from isal import isal_zlib

from moses_wrappers.files import reading

_COARSEST_TICK_NS = 2_100_000_000  # FAT counts in steps of two seconds
_NOTE_NAME = re.compile(r"[0-9a-f]{64}")
_NOTES_KEPT = 1000
_BLOCK = 1 << 18


class Stamp(NamedTuple):
    device: int
    inode: int
    size: int
    modified_ns: int
    changed_ns: int


def file_stamp(path: Path) -> Stamp:
    with reading(path):
        found = path.stat()
    return Stamp(found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def content_digest(path: Path, notes: Path | None = None) -> str:
    """The SHA-256 of a file, from the folder `notes` if it is known there."""
    return _remembered(_sha256, path, notes)


def checksum(path: Path, notes: Path | None) -> str:
    """The CRC-32 of a file, which is enough to show accidents and much faster. A small file has no note."""
    return _remembered(_crc32, path, notes if file_stamp(path).size > _BLOCK else None)


def _sha256(file: BufferedReader) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


def _crc32(file: BufferedReader) -> str:
    crc = 0
    while block := file.read(_BLOCK):
        crc = isal_zlib.crc32(block, crc)
    return f"{crc:08x}"


def _remembered(compute: Callable[[BufferedReader], str], path: Path, notes: Path | None) -> str:
    now, stamp = time.time_ns(), file_stamp(path)
    name = hashlib.sha256(ascii((compute.__name__, str(path.resolve()), *stamp)).encode()).hexdigest()
    if notes:
        with suppress(OSError, ValueError):
            known, repeated = (notes / name).read_text("ascii").split(" ")
            if known and known == repeated:
                return known
    with reading(path), path.open("rb") as file:
        digest = compute(file)
    if notes and now - stamp.changed_ns > _COARSEST_TICK_NS and file_stamp(path) == stamp:
        with suppress(OSError):
            (notes / name).write_text(f"{digest} {digest}", "ascii")  # twice, so that a damaged note is not believed
        forget_digests(notes, _NOTES_KEPT)
    return digest


def forget_digests(notes: Path, keep: int) -> None:
    """Delete all but the newest notes."""
    with suppress(OSError):  # another process is doing the same
        ours = [note for note in notes.iterdir() if _NOTE_NAME.fullmatch(note.name)]
        for note in sorted(ours, key=lambda note: -note.stat().st_mtime)[keep:]:
            note.unlink()
