"""Results of a slow function of text, remembered in bounded memory."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_ENTRY_COST = 8
_BUDGET = 2_000_000


class Memo(dict[str, T]):
    """`memo[text]` is `function(text)`. Threads may share it.

    Unlike `functools.lru_cache`, it is bounded by the length of its keys, which the input decides. When full it
    starts afresh.
    """

    def __init__(self, function: Callable[[str], T], budget: int = _BUDGET) -> None:
        self._function = function
        self._budget = budget
        self._spent = 0

    def __missing__(self, text: str) -> T:
        if self._spent > self._budget:
            self.clear()
            self._spent = 0
        self._spent += len(text) + _ENTRY_COST
        result = self[text] = self._function(text)
        return result
