"""Keeping the machine code of kernels on disk."""

import functools
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime import rtsys


def machine_code_cache(function: Callable[..., Any]) -> Any:
    try:
        return _MachineCode(function)
    except RuntimeError:  # no folder can be written
        _warn_of_slow_start()
        return NullCache()


class _MachineCode(FunctionCache):  # type: ignore[misc]
    """Numba's cache, but quicker to load, and a fault in it costs only a compilation."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import all that it can compile, SciPy included, which doubles the time to start.

        Machine code needs only the allocator. The exception is `hash` of a string, which kernels must not call.
        """
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # a damaged file can raise anything
            self._discard()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception:  # a full disk, or a damaged index that could not be removed
            self._discard()
            _warn_of_slow_start()

    def _discard(self) -> None:
        """Numba writes the index first. If the code did not follow, it could name an old file of another signature."""
        for file in Path(self.cache_path).glob(f"{self._impl.filename_base}.*"):
            with suppress(OSError):
                file.unlink()


@functools.cache
def _warn_of_slow_start() -> None:
    logging.getLogger(__name__).warning(
        "compiled code cannot be saved, so every start is slow; set NUMBA_CACHE_DIR to a folder that you can write to"
    )
