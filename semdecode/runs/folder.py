"""The folder of a run.

Each step writes a part under steps/, named by a hash of all that goes into it, so that a step is skipped when its part
is there. The files that people open are copies from those parts, and run.json lists them.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.assembly.workshop import Workshop, open_workshop
from semdecode.folder.manifest import PARTS
from semdecode.folder.parts import Facts, Part
from semdecode.runs.experiment import RECORD, STEPS, SYSTEM
from semdecode.storage.atomic import atomic_file

FORMAT = 1


class RunFolder:
    def __init__(self, path: Path, workshop: Workshop) -> None:
        self.path = path
        self._workshop = workshop
        self._published: dict[str, str] = {}

    def step(self, name: str, inputs: Mapping[str, object], build: Callable[[Path], Facts]) -> Part:
        """The part that `build` writes, once. `inputs` must hold all that it depends on, as plain data."""
        return self._workshop.parts.get(name) or self._workshop.step(name, {"format": FORMAT, **inputs}, build)

    def publish(self, name: str, content: bytes) -> None:
        """Make a file of the run's folder hold this. One that does already keeps its date."""
        path = self.path / name
        if not (path.is_file() and path.read_bytes() == content):
            with atomic_file(path) as file:
                file.write(content)
        self._published[name] = hashlib.sha256(content).hexdigest()

    def finish(self, record: Mapping[str, object]) -> None:
        """Remove what only earlier runs wrote, and write the record."""
        for name in self._published_before() - self._published.keys():
            self._remove(self.path / name)
        for folder in {self.path, *((self.path / name).parent for name in self._published)}:
            for leftover in folder.glob(f".*.{'[0-9a-f]' * 12}.partial"):
                self._remove(leftover)
        parts = {step: part.name for step, part in self._workshop.parts.items()}
        for folder in (self._workshop.folder / PARTS).iterdir():
            if folder.name not in parts.values():
                shutil.rmtree(folder, ignore_errors=True)
        whole = {"format": FORMAT, **record, "steps": parts, "outputs": dict(self._published)}
        self.publish(RECORD, f"{json.dumps(whole, indent=1)}\n".encode())

    def _published_before(self) -> set[str]:
        try:
            return set(map(str, json.loads((self.path / RECORD).read_bytes())["outputs"]))
        except (OSError, ValueError, KeyError, TypeError):
            return set()

    def _remove(self, file: Path) -> None:
        with suppress(OSError, ValueError):
            if Path(os.path.realpath(file)).is_relative_to(self.path):
                file.unlink()
                file.parent.rmdir()  # if it is empty


@contextmanager
def open_run_folder(path: Path) -> Iterator[RunFolder]:
    """Lock the folder for the length of the block."""
    check_run_folder(path)
    with open_workshop(path / STEPS) as workshop:
        yield RunFolder(path, workshop)


def check_run_folder(path: Path) -> None:
    """A folder is ours if it has had a run, or holds at most a system."""
    if path.exists() and not (path / STEPS).is_dir():
        is_free = path.is_dir() and all(entry.name == SYSTEM or entry.name[0] == "." for entry in path.iterdir())
        if not is_free:
            raise UserError("already exists and is not the folder of a run; name a new or empty one with --out", path)


def digest(value: object) -> str:
    """Of plain data, such as lines of text."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
