"""Finding things in a system folder, and never outside it. This module loads quickly."""

import os
from pathlib import Path
from typing import cast

from moses_wrappers.errors import UserError
from moses_wrappers.feature_lines import locate
from moses_wrappers.ini_writer import edited_ini
from semdecode.folder.manifest import MANIFEST, PARTS, PATHS, SearchPath, model_step, read_manifest
from semdecode.folder.parts import Part, read_part


class SystemFolder:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        folder = Path(folder)
        self.folder = folder.parent if folder.name == MANIFEST and folder.is_file() else folder
        self.manifest = read_manifest(self.folder)
        self._root = self.folder.resolve()

    def part(self, step: str) -> Part:
        return read_part(self._inside(self._root / PARTS / self.manifest.parts[step]))

    def choose(self, path: str = "auto") -> SearchPath:
        return choose_path(path, self.manifest.paths, self.folder)

    def ini(self, path: SearchPath) -> Path:
        """A path's moses.ini, once it is clear that Moses's own rules find all its files inside the system."""
        ini = self.part(model_step(path)).ini
        for name in named_files(ini):
            if self._inside(ini.parent / name) != locate(name, ini).resolve():
                raise UserError(f"the working folder also has a {name}; run the command from another", ini)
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
        raise UserError("has no router, and this release cannot train one; use --path auto, phrase or chart", config)
    if path not in ("auto", *PATHS):
        raise UserError(f"there is no path {path!r}; choose auto, phrase or chart")
    if path not in ("auto", *present):
        raise UserError(f"has no {path} path; use --path {present[0]}, or train with --paths phrase,chart", config)
    return present[0] if path == "auto" else cast(SearchPath, path)
