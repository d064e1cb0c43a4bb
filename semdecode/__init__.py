"""A Python drop-in for the Moses statistical machine translation decoder."""

from typing import TYPE_CHECKING

from moses_wrappers.errors import UnsupportedError, UserError

if TYPE_CHECKING:
    from semdecode.system import System, Translation, load

__version__ = "0.1.0"
__all__ = ["System", "Translation", "UnsupportedError", "UserError", "load"]


def __getattr__(name: str) -> object:
    """Import the decoder, and Numba with it, only when it is asked for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from semdecode import system

    return getattr(system, name)
