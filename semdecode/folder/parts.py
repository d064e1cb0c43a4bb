"""A part: the folder that one step of training wrote, with a record of its files and of what the step found."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from moses_wrappers.errors import UserError
from semdecode.storage.cache import notes_folder
from semdecode.storage.inventory import damaged_file, take_inventory

Facts: TypeAlias = Mapping[str, Any]

INI = "moses.ini"

_RECORD = "part.json"


@dataclass(frozen=True)
class Part:
    folder: Path
    facts: Facts

    @property
    def name(self) -> str:
        """It ends in a hash of all that went into the part."""
        return self.folder.name

    @property
    def ini(self) -> Path:
        return self.folder / INI

    def genre_ini(self, genre: int) -> Path:
        return self.folder / f"genre-{genre}.ini"

    def link(self, file: str) -> str:
        """How the moses.ini of any part names a file of this one."""
        return f"../{self.name}/{file}"


def seal_part(folder: Path, facts: Facts) -> None:
    record = {"facts": facts, "facts_crc32": _checksum(facts), **take_inventory(folder)}
    (folder / _RECORD).write_text(json.dumps(record, indent=1) + "\n", "utf-8")


def read_part(folder: Path, checks: bool = False) -> Part:
    """Kernels take a part's files on trust, hence `checks`. Inis are parsed with care, so users may edit those."""
    record = _read_record(folder)
    record["files"] = {name: size for name, size in record["files"].items() if not name.endswith(".ini")}
    if checks and (damaged := _damaged(folder, record)):
        raise UserError("is missing or damaged; copy the system again, or run its `semdecode train` again", damaged)
    return Part(folder, record["facts"])


def is_intact(folder: Path) -> bool:
    """Whether a part still has all its files, as they were written."""
    try:
        return not _damaged(folder, _read_record(folder))
    except UserError:
        return False


def _damaged(folder: Path, record: Mapping[str, Any]) -> Path | None:
    if record.get("facts_crc32") not in (None, _checksum(record["facts"])):
        return folder / _RECORD
    return damaged_file(folder, record, notes_folder())


def _checksum(facts: Facts) -> int:
    return zlib.crc32(json.dumps(facts).encode())


def _read_record(folder: Path) -> dict[str, Any]:
    try:
        record = dict(json.loads((folder / _RECORD).read_bytes()))
        return record | {"facts": dict(record["facts"]), "files": dict(record["files"])}
    except (OSError, ValueError, KeyError, TypeError):
        raise UserError("this part is missing or damaged; copy or train the system again", folder) from None
