"""Finding things in a system folder, and never outside it. This module loads quickly."""

import hashlib
import os
from functools import cached_property
from pathlib import Path
from typing import cast

from moses_wrappers.errors import UserError
from moses_wrappers.feature_lines import locate
from moses_wrappers.ini_writer import edited_ini
from semdecode.folder.manifest import (
    CONTEXT_FILE,
    CONTEXT_LM,
    GENRES,
    MANIFEST,
    PARTS,
    PATHS,
    SearchPath,
    genres_step,
    model_step,
    read_manifest,
)
from semdecode.folder.parts import Part, is_intact, read_part


class SystemFolder:
    def __init__(self, folder: str | os.PathLike[str], checks: bool = True) -> None:
        """If it `checks`, a part is compared with its checksums before its first use."""
        folder = Path(folder)
        self.folder = folder.parent if folder.name == MANIFEST and folder.is_file() else folder
        self.manifest = read_manifest(self.folder)
        self._root = self.folder.resolve()
        self._checks = checks
        self._parts: dict[str, Part] = {}

    def part(self, step: str) -> Part:
        if step not in self._parts:
            folder = self._inside(self._root / PARTS / self.manifest.parts[step])
            self._parts[step] = read_part(folder, self._checks)
        return self._parts[step]

    def choose(self, path: str = "auto") -> SearchPath:
        return choose_path(path, self.manifest.paths, self.folder)

    @property
    def genre_count(self) -> int:
        return int(self.part(GENRES).facts["count"]) if GENRES in self.manifest.parts else 0

    def genre_number(self, genre: str | int) -> int:
        """Of a genre as a user names it."""
        if not (count := self.genre_count):
            raise UserError(f"has no genres, and so no genre {genre!r}; train with --genres N", self.folder)
        if str(genre) not in map(str, range(count)):
            remedy = f"`semdecode inspect` shows its genres 0 to {count - 1}"
            raise UserError(f"has no genre {genre!r}; {remedy}", self.folder)
        return int(genre)

    @cached_property
    def versions(self) -> dict[str, str]:
        """By step: the part's name, and a hash of its inis if a user has edited them."""
        versions = dict(self.manifest.parts)
        for step, name in self.manifest.parts.items():
            folder = self._root / PARTS / name
            if (inis := sorted(folder.glob("*.ini"))) and not is_intact(folder):
                versions[step] += f" {hashlib.sha256(b''.join(map(Path.read_bytes, inis))).hexdigest()}"
        return versions

    def context_lm(self) -> Path | None:
        return self.part(CONTEXT_LM).folder / CONTEXT_FILE if CONTEXT_LM in self.manifest.parts else None

    def ini(self, path: SearchPath, genre: int | None = None) -> Path:
        """A model's moses.ini, once it is clear that Moses's own rules find all its files inside the system."""
        ini = self.part(model_step(path)).ini if genre is None else self.part(genres_step(path)).genre_ini(genre)
        files = named_files(ini)
        for name in files:
            if self._inside(ini.parent / name) != locate(name, ini).resolve():
                raise UserError(f"the working folder also has a {name}; run the command from another", ini)
        named = {folder for name in files for folder in Path(name).parts}
        for step, name in self.manifest.parts.items():
            if name in named or step == f"{path}-tables":  # which a genre's tables change
                self.part(step)
        return ini

    def _inside(self, place: Path) -> Path:
        for file in (place, *place.rglob("*")):
            if not Path(os.path.realpath(file)).is_relative_to(self._root):
                raise UserError(f"{file} leads outside the system; put the file itself in the folder", self.folder)
        return place.resolve()


def is_system(config: str | os.PathLike[str]) -> bool:
    """Whether a user means a system rather than a moses.ini."""
    return Path(config).is_dir() or Path(config).name == MANIFEST


def named_files(ini: Path) -> list[str]:
    """The tables and language models of any moses.ini, as it spells them."""
    names: list[str] = []

    def note(name: str) -> str:
        names.append(name)
        return name

    edited_ini(ini, {}, note)
    return list(dict.fromkeys(names))


def choose_path(path: str, present: list[SearchPath], config: Path) -> SearchPath:
    """`auto` is the first of the paths that are present."""
    if path == "route":
        raise UserError("this needs one path; use --path auto, phrase or chart")
    if path not in ("auto", *PATHS):
        raise UserError(f"there is no path {path!r}; choose auto, phrase or chart")
    if path not in ("auto", *present):
        raise UserError(f"has no {path} path; use --path {present[0]}, or train with --paths phrase,chart", config)
    return present[0] if path == "auto" else cast(SearchPath, path)
