"""The decorators that compile Python functions with Numba.

A `kernel` is called from Python: it releases the GIL and its machine code is kept on disk. A `routine` or an `inline`
function is compiled for kernels to call; Python runs it as it is written.
"""

import functools
import hashlib
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.registry import CPUDispatcher

from semdecode.kernels.machine_code import machine_code_cache

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_IMPORT = re.compile(rb"^from (semdecode\.[\w.]+) import", re.MULTILINE)


def kernel(function: F) -> F:
    # Numba notices edits to a kernel's own file only, but names the compiled files after the function.
    function.__qualname__ += "_" + _source_digest(function.__module__)
    dispatcher = numba.njit(function, nogil=True, **_OPTIONS)
    dispatcher._cache = machine_code_cache(function)
    return cast(F, dispatcher)


def routine(function: F) -> F:
    return cast(F, _Callee(function, forceinline=False))


def inline(function: F) -> F:
    return cast(F, _Callee(function, forceinline=True))


class _Callee(CPUDispatcher):  # type: ignore[misc]
    """Compiled with no entry from Python, and once per argument types rather than once per constant passed."""

    def __init__(self, function: Callable[..., Any], forceinline: bool) -> None:
        options = {"nopython": True, "no_cpython_wrapper": True, "forceinline": forceinline}
        super().__init__(function, targetoptions=options | _OPTIONS)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template(tuple(map(numba.types.unliteral, arguments)), keywords)

    def __call__(self, *arguments: Any) -> Any:
        return self.py_func(*arguments)


@functools.cache
def _source(module: str) -> bytes:
    return Path(str(sys.modules[module].__file__)).read_bytes()


@functools.cache
def _source_digest(module: str) -> str:
    """Hash a module and all that it imports, directly or not, with `from semdecode.x.y import z`."""
    modules = [module]
    for name in modules:
        modules += {found.decode() for found in _IMPORT.findall(_source(name))}.difference(modules)
    return hashlib.sha256(b"".join(map(_source, sorted(modules)))).hexdigest()[:12]
