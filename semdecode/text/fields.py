"""Routines for compiled parsers. `data` is a block of lines that ends in LF, which stops every scan."""

import math

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import inline, routine

NEWLINE = ord("\n")

_SPACE, _TAB, _RETURN, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _E, _I, _N, _F = b" \t\r+-.09einf"
_LOWER_CASE = 0x20
_POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(309)])


@inline
def is_blank(byte: int) -> bool:
    """Whether a byte separates words: space, tab, CR or NUL, as in KenLM. Other white space is part of a word."""
    return (byte == _SPACE) | (byte == _TAB) | (byte == _RETURN) | (byte == 0)


@inline
def is_digit(byte: int) -> bool:
    return (byte >= _ZERO) & (byte <= _NINE)


@inline
def skip_blanks(data: NDArray[np.uint8], at: int) -> int:
    """The start of the next word, or the position of the line's LF."""
    while is_blank(data[at]):
        at += 1
    return at


@inline
def token_end(data: NDArray[np.uint8], at: int) -> int:
    """The position of the next blank or LF."""
    while data[at] > _SPACE or not (is_blank(data[at]) or data[at] == NEWLINE):
        at += 1
    return at


@routine
def parse_float(data: NDArray[np.uint8], start: int, stop: int) -> float:
    """The value of the token data[start:stop], such as 1, -.5, 2.5e-07 or -inf; NaN if it is anything else."""
    sign = -1.0 if data[start] == _MINUS else 1.0
    at = start + ((data[start] == _MINUS) | (data[start] == _PLUS))
    mantissa = exponent = digits = after_point = 0
    while at < stop:
        if is_digit(data[at]):
            digits += 1
            exponent -= after_point
            if mantissa < 10**17:
                mantissa = mantissa * 10 + (data[at] - _ZERO)
            else:
                exponent += 1
        elif data[at] == _POINT and not after_point:
            after_point = 1
        else:
            break
        at += 1
    if digits == 0:
        return sign * math.inf if not after_point and _spells_inf(data, at, stop) else math.nan
    if at < stop:
        if data[at] | _LOWER_CASE != _E:
            return math.nan
        negative = data[at + 1] == _MINUS
        power = parse_count(data, at + 1 + (negative | (data[at + 1] == _PLUS)), stop)
        if power < 0:
            return math.nan
        exponent += -power if negative else power
    value = sign * mantissa
    if not -308 <= exponent <= 308:
        return value * 0.0 if exponent < 0 or mantissa == 0 else sign * math.inf
    return float(value / _POWERS_OF_TEN[-exponent] if exponent < 0 else value * _POWERS_OF_TEN[exponent])


@routine
def parse_count(data: NDArray[np.uint8], start: int, stop: int) -> int:
    """The value of data[start:stop] if that is 1 to 18 digits, else -1."""
    if not 0 < stop - start <= 18:
        return -1
    value = 0
    for at in range(start, stop):
        if not is_digit(data[at]):
            return -1
        value = value * 10 + (data[at] - _ZERO)
    return value


@inline
def _spells_inf(data: NDArray[np.uint8], at: int, stop: int) -> bool:
    return stop - at == 3 and bool(
        (data[at] | _LOWER_CASE == _I) & (data[at + 1] | _LOWER_CASE == _N) & (data[at + 2] | _LOWER_CASE == _F)
    )
