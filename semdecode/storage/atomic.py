"""Files and folders that appear whole or not at all.

Each is written under a hidden name beside its place, flushed to disk and then renamed. A kill can leave that hidden
`.partial` behind, but never half a result under the real name.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from isal import igzip

from moses_wrappers.errors import UserError

_OPEN_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Write bytes to `path`, gzipped if it ends in .gz. Devices and pipes are written directly."""
    with _explained(path), path.open("ab") if _is_stream(path) else _replacing(path.resolve()) as file:
        if path.suffix == ".gz":
            with igzip.IGzipFile(filename="", mode="wb", fileobj=file, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield file


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write a whole UTF-8 file, with an LF after each line."""
    with atomic_file(path) as file:
        file.writelines(f"{line}\n".encode() for line in lines)


@contextmanager
def atomic_folder(path: Path, replace: bool = False) -> Iterator[Path]:
    """Give an empty folder that becomes `path` when the block ends well.

    A folder that holds anything is refused at once, unless `replace` allows deleting it at the end.
    """
    with _explained(path):
        place = path.resolve()
        if place.exists() and (not place.is_dir() or (not replace and any(place.iterdir()))):
            raise UserError("already exists; remove it or choose another name", path)
        if place == Path.cwd() or os.path.ismount(place):
            raise UserError("the working folder or a mount point cannot be replaced; name a folder inside it", path)
        partial, old = _hidden_beside(place), _hidden_beside(place)
        try:
            partial.mkdir(parents=True)
            yield partial
            _flush_files(partial)
            if place.exists() and replace:
                place.rename(old)
            elif place.exists():
                place.rmdir()
            partial.rename(place)
        finally:
            if old.exists() and not place.exists():
                old.rename(place)
            shutil.rmtree(partial, ignore_errors=True)
            shutil.rmtree(old, ignore_errors=True)


def _is_stream(path: Path) -> bool:
    return str(path).startswith(_OPEN_DESCRIPTORS) or (path.exists() and not path.is_file())


def _hidden_beside(path: Path) -> Path:
    return path.with_name(f".{path.name[:48]}.{os.urandom(6).hex()}.partial")


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = _hidden_beside(path)
    try:
        with partial.open("xb") as file:
            with suppress(OSError):  # a new file, or a file system without permissions
                shutil.copymode(path, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _flush_files(folder: Path) -> None:
    for path in folder.rglob("*"):
        if path.is_file():
            with suppress(PermissionError), path.open("r+b") as file:  # a copy of a read-only file
                os.fsync(file.fileno())


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        is_other_file = error.filename not in (None, str(path)) and not str(error.filename).endswith(".partial")
        cause = f"{error.strerror}: {error.filename}" if is_other_file else error.strerror or error
        raise UserError(f"cannot be written: {cause}", path) from error


def link_or_copy(source: str | Path, copy: str | Path) -> None:
    """For files that never change."""
    try:
        os.link(source, copy)
    except OSError:  # another file system, or one without links
        shutil.copyfile(source, copy)
