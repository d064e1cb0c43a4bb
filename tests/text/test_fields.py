import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from semdecode.text.fields import parse_float

_parse = njit(lambda data: parse_float(data, 0, len(data) - 1), boundscheck=True)


def parse(token):
    return _parse(np.frombuffer(f"{token}\n".encode(), np.uint8))


@given(st.floats(-1e250, 1e250), st.sampled_from(["g", ".17e", ".30f", "+E"]))
def test_printed_numbers_read_back(value, style):
    assert parse(format(value, style)) == pytest.approx(float(format(value, style)), rel=1e-15, abs=1e-290)


@given(st.text("0159.-+eE", max_size=7) | st.sampled_from(["inf", "-INF", "nan", ".inf", "infx", "0,5", "1e", "0e999"]))
def test_exactly_the_numbers_are_accepted(token):
    try:
        expected = float(token)
    except ValueError:
        expected = math.nan
    assert parse(token) == pytest.approx(expected, rel=1e-15, abs=1e-290, nan_ok=True)
