"""system.toml, the one file of a system that ever changes.

It names parts: folders under parts/ that are written once. Each path's model is a part with an ordinary moses.ini,
which holds its search options and weights, and names tables and language models in other parts.

Every later release must read format 1. A new kind of part comes as a new key, and a key that a release does not know
makes it refuse the system, so that no part is silently left out. The number changes only if a key's meaning does.
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from moses_wrappers.errors import UserError
from moses_wrappers.settings import read_text

SearchPath: TypeAlias = Literal["phrase", "chart"]

PATHS: tuple[SearchPath, ...] = get_args(SearchPath)
FORMAT = 1
MANIFEST = "system.toml"
PARTS = "parts"
PART_NAME = re.compile(r"[a-z0-9-]+-[0-9a-f]{16}")

GENRES, ROUTER, CONTEXT_LM, RESCORING_LM, GAINS = "genres", "router", "context-lm", "rescoring-lm", "gains"
"""Steps that a system may lack."""
CONTEXT_FILE, RESCORING_FILE = "context.lm", "rescoring.lm"

_FORMAT_KEY = "semdecode_format"
_REMEDY = "copy or train the system again"


class LaterFormatError(UserError):
    def __init__(self, what: str, file: Path) -> None:
        super().__init__(f"has {what}, which this release does not know; upgrade semdecode", file)


@dataclass(frozen=True)
class Manifest:
    written_by: str
    paths: list[SearchPath]  # the first won on the dev set
    parts: Mapping[str, str]  # by step: its folder under parts/
    defaults: list[str] = field(default_factory=list)  # the steps of genres, router and rescoring that won on dev

    def to_toml(self) -> bytes:
        import tomli_w

        given = {key: value for key, value in asdict(self).items() if value}
        return tomli_w.dumps({_FORMAT_KEY: FORMAT, **given}).encode()


def model_step(path: SearchPath) -> str:
    """The step whose part holds the moses.ini that a path translates with."""
    return f"{path}-model"


def genres_step(path: SearchPath) -> str:
    """The step whose part holds a moses.ini for each genre."""
    return f"{path}-genres"


def rescoring_step(path: SearchPath, by_genre: bool) -> str:
    """The step whose facts hold the weights that rescore the lists of a path's general model, or of its genres."""
    return f"{path}-genre-rescoring" if by_genre else f"{path}-rescoring"


def read_manifest(folder: Path) -> Manifest:
    file = folder / MANIFEST
    if not file.is_file():
        problem = f"has no {MANIFEST}, so it is not a finished system" if folder.is_dir() else "is not a folder"
        raise UserError(f"{problem}; name the folder that `semdecode train --out` wrote, or run that again", folder)
    try:
        table = tomllib.loads(read_text(file))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UserError(f"is damaged ({error}); {_REMEDY}", file) from None
    version = table.pop(_FORMAT_KEY, None)
    if not isinstance(version, int):
        raise UserError(f"has no {_FORMAT_KEY}, so it does not describe a semdecode system", file)
    if version != FORMAT:
        raise LaterFormatError(f"format {version}", file)
    for key in sorted(table.keys() - {each.name for each in fields(Manifest)}):
        raise LaterFormatError(f"the key {key!r}", file)
    if not _is_whole(table):
        raise UserError(f"is damaged: it must name a text part, and a model part for each path; {_REMEDY}", file)
    for name in table["parts"].values():
        if not (isinstance(name, str) and PART_NAME.fullmatch(name)):
            raise UserError(f"names {name!r}, which is not a folder directly inside {PARTS}/; {_REMEDY}", file)
    return Manifest(**table)


def _is_whole(table: Mapping[str, Any]) -> bool:
    match table:
        case {"written_by": str(), "paths": [_, *_] as paths, "parts": {"text": _} as parts}:
            defaults = table.get("defaults", [])
            if isinstance(defaults, list) and all(isinstance(step, str) and step in parts for step in defaults):
                return all(path in PATHS and step in parts for path in paths for step in _needed_steps(path, parts))
    return False


def _needed_steps(path: SearchPath, parts: Mapping[str, str]) -> list[str]:
    has_genres, rescores = GENRES in parts, CONTEXT_LM in parts or RESCORING_LM in parts
    rescorings = [rescoring_step(path, False), *[rescoring_step(path, True)] * has_genres]
    return [model_step(path), *[genres_step(path)] * has_genres, *rescorings * rescores]
