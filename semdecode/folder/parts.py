"""A part: the folder that one step of training wrote, with a record of its files and of what the step found."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from moses_wrappers.errors import UserError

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

    def link(self, file: str) -> str:
        """How the moses.ini of any part names a file of this one."""
        return f"../{self.name}/{file}"


def seal_part(folder: Path, facts: Facts) -> None:
    sizes = {file.relative_to(folder).as_posix(): file.stat().st_size for file in files_in(folder)}
    (folder / _RECORD).write_text(json.dumps({"facts": facts, "files": sizes}, indent=1) + "\n", "utf-8")


def read_part(folder: Path) -> Part:
    return Part(folder, _read_record(folder)[0])


def is_intact(folder: Path) -> bool:
    """Whether a part still has all its files, at their first sizes."""
    try:
        return all((folder / name).stat().st_size == size for name, size in _read_record(folder)[1].items())
    except (OSError, UserError):
        return False


def files_in(path: Path) -> list[Path]:
    """A file, or all the files under a folder."""
    return sorted(filter(Path.is_file, [path, *path.rglob("*")]))


def _read_record(folder: Path) -> tuple[Facts, Mapping[str, int]]:
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        return dict(record["facts"]), dict(record["files"])
    except (OSError, ValueError, KeyError, TypeError):
        raise UserError("this part is missing or damaged; copy or train the system again", folder) from None
