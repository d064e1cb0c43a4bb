"""system.toml, the one file of a system that ever changes.

It names parts: folders under parts/ that are written once. Each path's model is a part with an ordinary moses.ini,
which holds its search options and weights, and names tables and language models in other parts.

Every later release must read format 1. A new kind of part comes as a new key, and a key that a release does not know
makes it refuse the system, so that no part is silently left out. The number changes only if a key's meaning does.
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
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

    def to_toml(self) -> bytes:
        import tomli_w

        return tomli_w.dumps({_FORMAT_KEY: FORMAT, **asdict(self)}).encode()


def model_step(path: SearchPath) -> str:
    """The step whose part holds the moses.ini that a path translates with."""
    return f"{path}-model"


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
    for key in sorted(table.keys() - {field.name for field in fields(Manifest)}):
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
            return all(path in PATHS and model_step(path) in parts for path in paths)
    return False
