"""The 64-bit hashes that stand for words and phrases, as in KenLM and Moses's ProbingPT."""

from typing import Any

from semdecode.kernels.intrinsics import shift_right
from semdecode.kernels.jit import inline, routine

_MURMUR = 0xC6A4A7935BD1E995 - 2**64
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64

EMPTY_KEY = 0x243F6A8885A308D3
"""The key of a sequence with nothing in it."""


@routine
def hash_word(text: Any, start: int, stop: int) -> int:
    """MurmurHash64A (Appleby) with seed 0 of the bytes text[start:stop], in an array or behind a pointer."""
    state = (stop - start) * _MURMUR
    for first in range(start, stop, 8):
        block = 0
        for at in range(min(8, stop - first)):
            block |= (text[first + at] & 0xFF) << (8 * at)
        if stop - first >= 8:
            block *= _MURMUR
            block = (block ^ shift_right(block, 47)) * _MURMUR
        state = (state ^ block) * _MURMUR
    state = (state ^ shift_right(state, 47)) * _MURMUR
    return state ^ shift_right(state, 47)


@inline
def extend_key(key: int, item: int) -> int:
    """The key of a sequence after one more item, such as a word's hash. Its high bits are well mixed."""
    return (key ^ shift_right(key, 29) ^ (item * _MURMUR)) * _GOLDEN
