"""From what a user names, a system or a bare moses.ini, to the one model to decode with. This module loads quickly."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from moses_wrappers.child import find_program
from moses_wrappers.config import available_cores
from moses_wrappers.errors import UserError
from moses_wrappers.search_options import Algorithm
from moses_wrappers.settings import Settings, read_settings
from semdecode.folder.layout import SystemFolder, choose_path, is_system
from semdecode.folder.manifest import SearchPath


class ChosenModel(NamedTuple):
    ini: Path
    path: SearchPath
    system: SystemFolder | None


def choose_model(config: Path, path: str, flags: Sequence[str], moses: str | os.PathLike[str] | None) -> ChosenModel:
    """`flags` are Moses's. For a real `moses`, a system's tables are written out as text, once."""
    if not is_system(config):
        present = path_of(read_settings(["-f", str(config.absolute()), *flags]))
        return ChosenModel(config.absolute(), choose_path(path, [present], config), None)
    system = SystemFolder(config)
    chosen = system.choose(path)
    if moses is None:
        return ChosenModel(system.ini(chosen), chosen, system)
    find_program(moses)
    from semdecode.folder.export import staged_for_moses

    return ChosenModel(staged_for_moses(system.ini(chosen), available_cores()), chosen, system)


def path_of(settings: Settings) -> SearchPath:
    return "chart" if settings.value("search-algorithm", 0).integer() > Algorithm.CUBE_PRUNING else "phrase"


def refuse_semantics(genre: str | int = "auto", context_lm: bool | None = None) -> None:
    """Refuse a request for a genre or the context LM, which no system has."""
    if genre not in ("auto", "none"):
        raise UserError(f"there is no genre {genre!r}: this release has no genres; use --genre none")
    if context_lm:
        raise UserError("this release has no context LM; use --no-context-lm")
