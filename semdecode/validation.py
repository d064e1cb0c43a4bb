"""Pydantic's findings, in the words of our other messages."""

import difflib
from collections.abc import Iterable, Sequence

from pydantic_core import ErrorDetails


def key_name(location: Sequence[str | int]) -> str:
    """Such as test[2].source. Items count from 1."""
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location).removeprefix(".")


def explain(error: ErrorDetails, known_keys: Iterable[str] = ()) -> str:
    """The key, the cause and the remedy. `known_keys` are those that may stand where this one does."""
    match error["type"]:
        case "missing":
            cause = "is missing; add it"
        case "extra_forbidden":
            known = list(known_keys)
            close = difflib.get_close_matches(str(error["loc"][-1]), known, n=1)
            cause = "is not a known key; " + (f"did you mean {close[0]}?" if close else f"use {', '.join(known)}")
        case "value_error":
            cause = str(error["ctx"]["error"])
        case "model_type":
            cause = "should be a table of keys and values"
        case _:
            found = error["input"]
            cause = error["msg"].removeprefix("Input ")
            if isinstance(found, str | int | float):
                cause += f", not {found!r:.60}"
    return f"{key_name(error['loc'])}: {cause}" if error["loc"] else cause
