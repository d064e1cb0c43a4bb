"""Hashes of files' contents, remembered for as long as a file provably stays the same.

As in Git's index, a file's stamp stands for its content. The stamp includes the inode's change time, which no program
can set back, and it is trusted only if that time was already past when the content was hashed: a second edit within
one tick of the file system's clock would leave the stamp as it was.
"""

import hashlib
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from moses_wrappers.errors import UserError

_COARSEST_TICK_NS = 2_100_000_000  # FAT counts in steps of two seconds
_DIGEST = re.compile(r"[0-9a-f]{64}")


class Stamp(NamedTuple):
    device: int
    inode: int
    size: int
    modified_ns: int
    changed_ns: int


def file_stamp(path: Path) -> Stamp:
    try:
        found = path.stat()
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror}", path) from None
    return Stamp(found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


def content_digest(path: Path, notes: Path) -> str:
    """The SHA-256 of a file, from the folder `notes` if it is known there."""
    now, stamp = time.time_ns(), file_stamp(path)
    note = notes / hashlib.sha256(ascii((str(path.resolve()), *stamp)).encode()).hexdigest()
    with suppress(OSError, ValueError):
        if _DIGEST.fullmatch(known := note.read_text("ascii")):
            return known
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror}", path) from None
    if now - stamp.changed_ns > _COARSEST_TICK_NS and file_stamp(path) == stamp:
        with suppress(OSError):
            note.write_text(digest, "ascii")
    return digest


def forget_digests(notes: Path, keep: int) -> None:
    """Delete all but the newest notes."""
    with suppress(OSError):  # another process is doing the same
        ours = [note for note in notes.iterdir() if _DIGEST.fullmatch(note.name)]
        for note in sorted(ours, key=lambda note: -note.stat().st_mtime)[keep:]:
            note.unlink()
