"""Writing numbers and alignments as Moses prints them."""

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import inline, kernel, routine

LONGEST_NUMBER = len("1.23457e-38")

_SPACE, _PLUS, _MINUS, _POINT, _ZERO, _E = b" +-.0e"
_PRECISION = 6
_LONGEST_POINT = len("10-10 ")


def decimal_parts(values: NDArray[np.float64]) -> NDArray[np.int32]:
    """Along a new last axis, the six leading digits and the exponent of numbers in float32's positive range, or 0."""
    exponents = np.floor(np.log10(values, out=np.zeros_like(values), where=values > 0)).astype(np.int32)
    lowest = exponents.min(initial=0)
    scales = 10.0 ** (_PRECISION - 1 - np.arange(lowest, exponents.max(initial=0) + 1))
    digits = np.rint(values * scales[exponents - lowest]).astype(np.int32)
    carries = digits == 10**_PRECISION
    digits[carries] //= 10
    return np.stack((digits, exponents + carries), axis=-1)


def format_alignments(links: NDArray[np.int32]) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """Text such as `0-0 2-1`, and each row's span of it, from a bit set of source positions per target position."""
    text = np.empty(_LONGEST_POINT * int(np.bitwise_count(links).sum()), np.uint8)
    spans = np.empty((len(links), 2), np.int64)
    _format_alignments(links, text, spans)
    return text, spans


@routine
def put_number(digits: int, exponent: int, out: NDArray[np.uint8], at: int) -> int:
    """Write what `decimal_parts` gave as %g does. Like every `put_` routine, it returns the position after that."""
    is_plain = -4 <= exponent < _PRECISION
    decimals = _PRECISION - 1 - (exponent if is_plain else 0)
    while decimals and digits % 10 == 0:
        digits //= 10
        decimals -= 1
    end = at + (exponent + 1 if is_plain and exponent > 0 else 1) + (decimals + 1 if decimals else 0)
    for place in range(end - 1, at - 1, -1):
        if decimals and place == end - 1 - decimals:
            out[place] = _POINT
        else:
            out[place] = _ZERO + digits % 10
            digits //= 10
    if is_plain:
        return end
    out[end] = _E
    out[end + 1] = _MINUS if exponent < 0 else _PLUS
    out[end + 2] = _ZERO + abs(exponent) // 10
    out[end + 3] = _ZERO + abs(exponent) % 10
    return end + 4


@inline
def _put_position(position: int, then: int, out: NDArray[np.uint8], at: int) -> int:
    if position >= 10:
        out[at] = _ZERO + position // 10
        at += 1
    out[at] = _ZERO + position % 10
    out[at + 1] = then
    return at + 2


@kernel
def _format_alignments(links: NDArray[np.int32], text: NDArray[np.uint8], spans: NDArray[np.int64]) -> None:
    at = 0
    for row in range(len(links)):
        spans[row, 0] = at
        for target in range(links.shape[1]):
            source = 0
            while links[row, target] >> source:
                if links[row, target] >> source & 1:
                    at = _put_position(target, _SPACE, text, _put_position(source, _MINUS, text, at))
                source += 1
        spans[row, 1] = max(at - 1, spans[row, 0])
