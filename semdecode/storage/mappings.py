"""One mapping of each model file, however many models name it."""

from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from numpy.typing import NDArray

from semdecode.storage.digests import Stamp, file_stamp

_mapped: WeakValueDictionary[Stamp, NDArray[Any]] = WeakValueDictionary()


def map_once(file: Path, mapping: NDArray[Any]) -> NDArray[Any]:
    """An earlier mapping of the file or of a hard link to it, which saves resident memory, or else this new one."""
    return _mapped.setdefault(file_stamp(file), mapping)
