"""A folder of named arrays, with a manifest that holds their checksum."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from isal import isal_zlib
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.storage.arrays import load_array, save_array
from semdecode.storage.atomic import write_lines
from semdecode.text.lines import read_lines

MANIFEST = "context-lm.json"
_FORMAT = 1

Arrays = Mapping[str, NDArray[Any]]


def write_model(folder: Path, columns: tuple[str, ...], arrays: Arrays) -> None:
    for name, array in arrays.items():
        save_array(folder, name, array)
    manifest = {"format": _FORMAT, "columns": columns, "checksum": _checksum(columns, arrays)}
    write_lines(folder / MANIFEST, [json.dumps(manifest)])


def read_model(folder: Path, names: Iterable[str]) -> tuple[tuple[str, ...], Arrays]:
    """The columns and the mapped arrays. Kernels trust these, so every byte is checked."""
    path = folder / MANIFEST
    if not path.is_file():
        raise UserError(f"is not a context LM: it has no {MANIFEST}; make one with `lm train --kind context`", folder)
    try:
        manifest = json.loads("\n".join(read_lines(path)))
    except (ValueError, RecursionError):
        manifest = None
    match manifest:
        case {"format": int(version)} if version != _FORMAT:
            raise UserError(f"has format {version}, but this semdecode reads format {_FORMAT}; train it again", path)
        case {"format": int(), "columns": list(columns), "checksum": checksum}:
            arrays = {name: load_array(folder, name) for name in names}
            if _checksum(tuple(columns), arrays) == checksum:
                return tuple(columns), arrays
    raise UserError("the context LM is damaged; copy or train it again", folder)


def _checksum(columns: tuple[str, ...], arrays: Arrays) -> int:
    layout = [columns, [(name, array.dtype.str, array.shape) for name, array in arrays.items()]]
    checksum = isal_zlib.crc32(json.dumps(layout).encode())
    for array in arrays.values():
        checksum = isal_zlib.crc32(array.ravel().data, checksum)
    return int(checksum)
