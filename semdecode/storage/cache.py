"""Converted forms of users' files, kept between runs.

An entry is a folder named after its source's content and the kind of conversion. A process that uses an entry holds
a shared lock on its manifest, and nothing removes an entry that is locked.
"""

import atexit
import functools
import hashlib
import json
import logging
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from moses_wrappers.errors import UserError
from semdecode.storage.atomic import atomic_folder
from semdecode.storage.digests import content_digest, file_stamp, forget_digests
from semdecode.storage.inventory import damaged_file, files_in, take_inventory
from semdecode.storage.sizes import parse_size

DEFAULT_SIZE = "20G"

_MANIFEST = "cache-entry.json"
_NOTES = "digests"
_KEY = re.compile(r"[0-9a-f]{32}")
_LEASES_KEPT = 32  # older entries have long been mapped, and a mapping outlives its file

_leases: dict[Path, BinaryIO] = {}
_log = logging.getLogger(__name__)


class Entry(NamedTuple):
    folder: Path
    source: str
    kind: str
    size: int  # bytes
    last_used: float  # seconds since the epoch


def cached(source: Path, kind: str, build: Callable[[Path], None]) -> Path:
    """The folder that `build` fills from `source`, made only if this content was never converted to this `kind`.

    `kind` must name the format's version and every setting that `build` depends on.
    """
    limit = size_limit()
    if source.exists() and not source.is_file() and not source.is_dir():  # a pipe can be read only once
        folder = Path(tempfile.mkdtemp(dir=_temporary_folder()))
        build(folder)
        return folder
    if not (root := _usable_folder()):
        _warn_of_slow_start()
        root = _temporary_folder()
    stamp, notes = file_stamp(source), root / _NOTES
    digest = content_digest(source, notes)
    folder = root / "entries" / hashlib.sha256(f"{digest} {kind}".encode()).hexdigest()[:32]
    if _lease(folder) and _is_sound(folder, notes):
        return folder

    from filelock import FileLock

    with FileLock(folder.with_suffix(".lock")):
        if not (_lease(folder) and _is_sound(folder, notes)):
            _release(folder)
            with _new_entry(folder, root) as fresh:
                build(fresh)
                if file_stamp(source) != stamp or content_digest(source, notes) != digest:
                    raise UserError("changed while it was being read; try again once it is complete", source)
                _write_manifest(fresh, source, kind)
            _lease(folder)
    _shrink(root, limit)
    return folder


def notes_folder() -> Path | None:
    """Where checksums of files outside the cache can be remembered, if anywhere."""
    root = _usable_folder()
    return root and root / _NOTES


def cache_folder() -> Path:
    if chosen := os.environ.get("SEMDECODE_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("semdecode", appauthor=False)


def size_limit() -> int:
    return parse_size(os.environ.get("SEMDECODE_CACHE_SIZE") or DEFAULT_SIZE, "SEMDECODE_CACHE_SIZE")


def entries() -> list[Entry]:
    """What the cache holds, the most recently used first."""
    return _entries(cache_folder())


def clear() -> int:
    """Remove every entry that no other process is using, and return the bytes freed."""
    for folder in list(_leases):
        _release(folder)
    forget_digests(cache_folder() / _NOTES, keep=0)
    return _shrink(cache_folder(), -1)


def _usable_folder() -> Path | None:
    with suppress(OSError, RuntimeError):  # the latter: no home folder
        root = cache_folder()
        for folder in (root, root / "entries", root / _NOTES):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        if root.is_absolute() and os.access(root / "entries", os.W_OK):
            return root
    return None


@functools.cache
def _warn_of_slow_start() -> None:
    _log.warning("converted models cannot be kept, so every start is slow; set SEMDECODE_CACHE to a writable folder")


@functools.cache
def _temporary_folder() -> Path:
    root = Path(tempfile.mkdtemp(prefix="semdecode-"))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    (root / "entries").mkdir()
    (root / _NOTES).mkdir()
    return root


@contextmanager
def _new_entry(folder: Path, root: Path) -> Iterator[Path]:
    try:
        with atomic_folder(folder, replace=True) as fresh:
            yield fresh
    except UserError as error:
        if isinstance(error.__cause__, OSError):
            remedy = "free some room, as with `semdecode cache clear`, or set SEMDECODE_CACHE to another folder"
            raise UserError(f"{error.message}; {remedy}", root) from None
        raise


def _write_manifest(folder: Path, source: Path, kind: str) -> None:
    manifest = {"source": str(source.absolute()), "kind": kind, **take_inventory(folder)}
    (folder / _MANIFEST).write_text(json.dumps(manifest, indent=1), "utf-8")


def _read_manifest(folder: Path) -> dict[str, Any]:
    """Empty if it is absent or damaged."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / _MANIFEST).read_bytes()))
    return {}


def _lease(folder: Path) -> bool:
    """Protect an entry from removal and mark it as used. False if it is absent."""
    try:
        manifest = (folder / _MANIFEST).open("rb")
        _lock(manifest, shared=True)
        _release(folder)
        _leases[folder] = manifest
        for oldest in list(_leases)[:-_LEASES_KEPT]:
            _release(oldest)
        os.utime(folder)
    except OSError:
        return False
    return True


def _is_sound(folder: Path, notes: Path) -> bool:
    manifest = _read_manifest(folder)
    return "crc32" in manifest and not damaged_file(folder, manifest, notes)


def _release(folder: Path) -> None:
    if manifest := _leases.pop(folder, None):
        manifest.close()


def _lock(file: BinaryIO, shared: bool) -> None:
    """Wait for a shared lock, or fail to get an exclusive one. Windows itself refuses to move open files."""
    if sys.platform == "win32":
        if not shared:
            file.close()
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX | fcntl.LOCK_NB)


def _entries(root: Path) -> list[Entry]:
    found = []
    for folder in (root / "entries").glob("*"):
        if _KEY.fullmatch(folder.name):
            manifest = _read_manifest(folder)
            with suppress(OSError):  # just removed by another process
                size = sum(file.stat().st_size for file in files_in(folder) if file.name != _MANIFEST)
                used = folder.stat().st_mtime
                found.append(Entry(folder, manifest.get("source", "?"), manifest.get("kind", "?"), size, used))
    return sorted(found, key=lambda entry: -entry.last_used)


def _shrink(root: Path, limit: int) -> int:
    """Remove the least recently used entries beyond `limit` bytes, and what killed processes left."""
    present = _entries(root)
    excess, freed = sum(entry.size for entry in present) - limit, 0
    for entry in reversed(present):
        if freed < excess and _remove(entry.folder, whole=True):
            freed += entry.size
    for partial in (root / "entries").glob(".*.partial"):
        if _KEY.fullmatch(key := partial.name.split(".")[1]):
            _remove(partial.with_name(key), whole=False)
    return freed


def _remove(folder: Path, whole: bool) -> bool:
    """Delete an entry's leftovers, and if `whole` the entry too, unless it is being built or used."""
    from filelock import FileLock

    try:
        with FileLock(folder.with_suffix(".lock"), timeout=0):
            if whole:
                with (folder / _MANIFEST).open("ab") as manifest:
                    _lock(manifest, shared=False)
                    folder.rename(folder.with_name(f".{folder.name}.{os.urandom(6).hex()}.partial"))
            for partial in folder.parent.glob(f".{folder.name}.*.partial"):
                shutil.rmtree(partial, ignore_errors=True)
    except OSError:  # which includes the lock's timeout
        return False
    return True
