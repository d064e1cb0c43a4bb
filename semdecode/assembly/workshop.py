"""Changing a system folder so that it is whole at every moment.

A step writes a new part, named by a hash of all that goes into it, and is skipped if that part is there. The earlier
system stays as it is until the last act, which replaces system.toml; only then do the parts that it no longer names go.
"""

import hashlib
import json
import logging
import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from moses_wrappers.errors import UserError
from semdecode import __version__
from semdecode.folder.manifest import MANIFEST, PART_NAME, PARTS, LaterFormatError, Manifest, SearchPath, read_manifest
from semdecode.folder.parts import Facts, Part, is_intact, read_part, seal_part
from semdecode.storage.atomic import atomic_file, atomic_folder, link_or_copy

_MARK = ".semdecode"  # holds the lock, and shows that a folder is ours before it has a manifest

_log = logging.getLogger(__name__)


class StepTime(NamedTuple):
    step: str
    seconds: float
    cpu_seconds: float  # of all threads, and of the child processes that have ended

    def __str__(self) -> str:
        return f"{self.step}: {self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU)"


class Stopwatch:
    def __init__(self) -> None:
        self._start = self._now()

    def read(self, step: str) -> StepTime:
        return StepTime(step, *(now - start for now, start in zip(self._now(), self._start, strict=True)))

    @staticmethod
    def _now() -> tuple[float, float]:
        return time.perf_counter(), sum(os.times()[:4])


class Workshop:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.parts: dict[str, Part] = {}
        self.times: list[StepTime] = []  # of the steps that ran

    def step(self, step: str, inputs: Mapping[str, object], build: Callable[[Path], Facts]) -> Part:
        """The part that `build` writes. `inputs` must hold every setting, part name and digest that it depends on."""
        key = hashlib.sha256(json.dumps([__version__, step, inputs], sort_keys=True).encode()).hexdigest()
        folder = self.folder / PARTS / f"{step}-{key[:16]}"
        if is_intact(folder):
            _log.info("%s: up to date", step)
        else:
            stopwatch = Stopwatch()
            with self._writing(folder) as fresh:
                seal_part(fresh, build(fresh))
            self.times.append(stopwatch.read(step))
            _log.info("%s", self.times[-1])
        self.parts[step] = read_part(folder)
        return self.parts[step]

    def keep(self, step: str, part: Part) -> None:
        """Take over a part of this system or of another."""
        folder = self.folder / PARTS / part.name
        if folder != part.folder and not is_intact(folder):
            with self._writing(folder) as fresh:
                share_files(part.folder, fresh)
        self.parts[step] = read_part(folder)

    def publish(self, paths: list[SearchPath], defaults: Sequence[str] | None = None) -> None:
        """Make the parts of this run the system, with the first of `paths` as its default.

        `defaults` are as in the manifest. Without them, the system in this folder keeps those that it has.
        """
        if defaults is None:
            defaults = read_manifest(self.folder).defaults if (self.folder / MANIFEST).exists() else []
        names = {step: part.name for step, part in self.parts.items()}
        manifest = Manifest(f"semdecode {__version__}", paths, names, [step for step in defaults if step in names])
        with atomic_file(self.folder / MANIFEST) as file:
            file.write(manifest.to_toml())
        for entry in (self.folder / PARTS).iterdir():
            if PART_NAME.fullmatch(entry.name) and entry.name not in names.values():
                shutil.rmtree(entry, ignore_errors=True)

    @contextmanager
    def _writing(self, folder: Path) -> Iterator[Path]:
        try:
            with atomic_folder(folder, replace=True) as fresh:
                yield fresh
        except UserError as error:
            if isinstance(error.__cause__, OSError) and Path(error.file or "").is_relative_to(self.folder):
                remedy = "the finished steps are kept, so mend that and run the same command again"
                raise UserError(f"{error.message}; {remedy}", self.folder) from error
            raise


@contextmanager
def open_workshop(folder: Path) -> Iterator[Workshop]:
    """Lock a folder that is new, empty or ours, and clear away what killed runs left half written."""
    check_ours(folder)
    is_new, folder = not folder.exists(), folder.resolve()
    lock = FileLock(folder / _MARK / "lock", timeout=0)
    try:
        (folder / _MARK).mkdir(parents=True, exist_ok=True)
        lock.acquire()
        (folder / PARTS).mkdir(exist_ok=True)
    except Timeout:
        raise UserError("another semdecode is writing this system; wait for it to end", folder) from None
    except OSError as error:
        raise UserError(f"cannot be written: {error.strerror}", folder) from None
    try:
        for leftover in folder.glob(f".{MANIFEST}.*.partial"):
            leftover.unlink()
        for leftover in (folder / PARTS).glob(".*.partial"):
            shutil.rmtree(leftover, ignore_errors=True)
        yield Workshop(folder)
    finally:
        if is_new:
            _remove_if_unused(folder)
        lock.release()


def check_ours(folder: Path) -> None:
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    try:
        read_manifest(folder)
    except LaterFormatError:
        raise
    except UserError:
        if not (folder / _MARK).is_dir():
            message = "already exists and is not a semdecode system; name a new or empty folder with --out"
            raise UserError(message, folder) from None


def share_files(folder: Path, copy: Path) -> None:
    """Copy a system or a part by hard links, except for what changes: the lock, and the inis that a user may edit."""

    def share(file: str, name: str) -> None:
        (shutil.copyfile if file.endswith((".ini", MANIFEST)) else link_or_copy)(file, name)

    shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(_MARK), copy_function=share, dirs_exist_ok=True)


def _remove_if_unused(folder: Path) -> None:
    with suppress(OSError):
        (folder / PARTS).rmdir()
        shutil.rmtree(folder / _MARK)
        folder.rmdir()
