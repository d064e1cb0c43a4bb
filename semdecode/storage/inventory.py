"""What a folder held when it was written, so that damage shows before kernels read its files without bounds checks."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from moses_wrappers.errors import UserError
from semdecode.storage.digests import checksum, file_stamp


def files_in(path: Path) -> list[Path]:
    """A file, or all the files under a folder."""
    return sorted(filter(Path.is_file, [path, *path.rglob("*")]))


def take_inventory(folder: Path) -> dict[str, Any]:
    """Keys for a JSON record: the size and the checksum of each file."""
    files = {file.relative_to(folder).as_posix(): file for file in files_in(folder)}
    return {
        "files": {name: file.stat().st_size for name, file in files.items()},
        "crc32": {name: checksum(file, None) for name, file in files.items()},
    }


def damaged_file(folder: Path, record: Mapping[str, Any], notes: Path | None) -> Path | None:
    """The first file that is missing or no longer as `take_inventory` found it; the folder, if the record is unsound.

    A large file is read only if `notes` do not vouch for it, so that this takes about a millisecond for a folder that
    was checked before. Of a record without checksums, as the first release wrote them, only the sizes count.
    """
    sizes, checksums = record.get("files"), record.get("crc32", {})
    if not (isinstance(sizes, dict) and isinstance(checksums, dict)):
        return folder
    for name, size in sizes.items():
        file = Path(folder, name)
        try:
            if file_stamp(file).size != size or (checksums and checksum(file, notes) != checksums.get(name)):
                return file
        except (UserError, ValueError):  # the latter: a name that no file can have
            return file
    return None
