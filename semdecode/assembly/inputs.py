"""The user's files: read through and checked before any work, and known by their content."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path

from moses_wrappers.errors import UserError
from moses_wrappers.input_reader import MAX_POSITIONS
from semdecode.assembly.recipe import File
from semdecode.text.lines import read_lines
from semdecode.text.pairs import Survey, survey
from semdecode.text.pipeline import Pipeline


class TextFile(os.PathLike[str]):
    """A text that can be read many times. Its digest is of its lines, so packing and line ends do not count."""

    def __init__(self, name: File, spool: Path) -> None:
        self._name = os.fspath(name)
        self._path = _spooled(Path(name), spool)
        self.digest, self.lines, self.has_words = self._read()

    def __fspath__(self) -> str:
        return str(self._path)

    def __str__(self) -> str:
        return self._name

    def check_unchanged(self) -> None:
        if self._read()[0] != self.digest:
            raise UserError("changed while it was being read; try again once it is complete", self._name)

    def _read(self) -> tuple[str, int, bool]:
        digest, lines, has_words = hashlib.sha256(), 0, False
        for lines, line in enumerate(read_lines(self), 1):  # noqa: B007
            digest.update(f"{line}\n".encode())
            has_words = has_words or bool(line.strip())
        return digest.hexdigest(), lines, has_words


@contextmanager
def spool_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="semdecode-") as folder:
        yield Path(folder)


def _spooled(path: Path, spool: Path) -> Path:
    """A pipe can be read only once, so it is copied."""
    if not path.is_fifo():
        return path
    with path.open("rb") as pipe, tempfile.NamedTemporaryFile(dir=spool, delete=False) as copy:
        shutil.copyfileobj(pipe, copy)
    return Path(copy.name)


@dataclass(frozen=True)
class DevSet:
    """Sentences to tune on, as the decoder takes and gives them."""

    lines: list[str]
    references: list[tuple[str, ...]]  # for each line

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(ascii((self.lines, self.references)).encode()).hexdigest()

    def select(self, wanted: Iterable[bool]) -> "DevSet":
        wanted = list(wanted)
        return DevSet(list(compress(self.lines, wanted)), list(compress(self.references, wanted)))


class DevFiles:
    def __init__(self, source: File, targets: Sequence[File], spool: Path) -> None:
        self._source = TextFile(source, spool)
        self._targets = [TextFile(target, spool) for target in targets]
        self.surveys: list[Survey] = [survey(self._source, target) for target in self._targets]
        for file in (self._source, *self._targets):
            require_words(file)

    def prepared(self, pipeline: Pipeline) -> DevSet:
        lines = list(map(pipeline.prepare, read_lines(self._source)))
        for number, line in enumerate(lines, 1):
            if line.count(" ") >= MAX_POSITIONS:
                raise UserError(f"has over {MAX_POSITIONS:,} words; give one sentence a line", self._source, number)
        sides = (map(pipeline.prepare_target, read_lines(target)) for target in self._targets)
        references = list(zip(*sides, strict=True))
        return DevSet(lines, references)


def require_words(file: TextFile) -> None:
    if not file.has_words:
        raise UserError("holds no word; give a file with one sentence a line", file)
