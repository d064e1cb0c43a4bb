"""From what a user names and asks for, to the models to decode with. This module loads quickly."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from moses_wrappers.child import find_program
from moses_wrappers.config import available_cores
from moses_wrappers.errors import UserError
from moses_wrappers.search_options import Algorithm
from moses_wrappers.settings import Settings, read_settings
from semdecode.folder.layout import SystemFolder, choose_path, is_system
from semdecode.folder.manifest import GENRES, ROUTER, SearchPath, genres_step, rescoring_step
from semdecode.folder.parts import Part


@dataclass(frozen=True)
class Choice:
    """Which parts of a system, or of a bare moses.ini, are in use."""

    config: Path
    system: SystemFolder | None
    moses: str | os.PathLike[str] | None
    path: SearchPath  # of every line, unless the router chooses
    routes: bool
    genre: int | None  # of every line, except on these paths, where each line has its own:
    genre_paths: tuple[SearchPath, ...]
    context_lm: bool | None  # None: where it won on the dev set

    @property
    def has_one_model(self) -> bool:
        return not (self.routes or self.genre_paths)

    @property
    def is_plain_moses(self) -> bool:
        """Whether one moses.ini says it all."""
        return self.has_one_model and not self.rescoring(self.path, self.genre)

    def ini(self, path: SearchPath, genre: int | None) -> Path:
        """For a real Moses, a system's tables are written out as text, once."""
        if self.system is None:
            return self.config.absolute()
        if self.moses is None:
            return self.system.ini(path, genre)
        from semdecode.folder.export import staged_for_moses

        return staged_for_moses(self.system.ini(path, genre), available_cores())

    def settings(self, flags: Sequence[str]) -> Settings:
        """Moses's flags with the ini of the default model. All models of a system read and print alike."""
        ini = self.system.ini(self.path, self.genre) if self.system else self.config.absolute()
        return read_settings(["-f", str(ini), *flags])

    def rescoring(self, path: SearchPath, genre: int | None) -> Part | None:
        step = rescoring_step(path, genre is not None)
        if self.system and (step in self.system.manifest.defaults if self.context_lm is None else self.context_lm):
            return self.system.part(step)
        return None


def choose(
    config: Path,
    path: str = "auto",
    genre: str | int = "auto",
    context_lm: bool | None = None,
    flags: Sequence[str] = (),
    moses: str | os.PathLike[str] | None = None,
) -> Choice:
    """The arguments are those of `semdecode.load`; `flags` are Moses's. What the model lacks is refused."""
    system = SystemFolder(config) if is_system(config) else None
    steps, defaults = (system.manifest.parts, system.manifest.defaults) if system else ({}, [])
    paths = system.manifest.paths if system else [path_of(read_settings(["-f", str(config.absolute()), *flags]))]
    if path == "route" and ROUTER not in steps:
        raise UserError("has no router; use --path auto, or train a system with both paths", config)
    routes = path == "route" or (path == "auto" and ROUTER in defaults)
    first = choose_path("auto" if routes else path, paths, config)
    if context_lm and rescoring_step(first, False) not in steps:
        raise UserError("has no context LM; leave out --context-lm, or train a system without --no-context-lm", config)
    if genre not in ("auto", "none") and not (system and GENRES in steps):
        raise UserError(f"has no genres, and so no genre {genre!r}; use --genre none, or train with --genres N", config)
    number = None if genre in ("auto", "none", "infer") or not system else system.genre_number(genre)
    inferred = [each for each in (paths if routes else [first]) if genre == "infer" or genres_step(each) in defaults]
    if moses is not None:
        find_program(moses)
    genre_paths = tuple(inferred) if genre in ("auto", "infer") else ()
    return Choice(config, system, moses, first, routes, number, genre_paths, context_lm)


def path_of(settings: Settings) -> SearchPath:
    return "chart" if settings.value("search-algorithm", 0).integer() > Algorithm.CUBE_PRUNING else "phrase"
