import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numba import njit

from semdecode.decoder.tables.export import export_table
from semdecode.decoder.tables.formatting import LONGEST_NUMBER, decimal_parts, put_number
from semdecode.decoder.tables.load import load_table
from semdecode.storage.atomic import write_lines
from semdecode.text.corpus import corpus_from_lines
from semdecode.text.lines import read_lines

_put_number = njit(lambda digits, exponent, out: put_number(digits, exponent, out, 0), boundscheck=True)


def round_trip(folder, lines, kind="phrases", **settings):
    write_lines(folder / "in", lines)
    count = export_table(load_table(folder / "in", 2, kind), kind, folder / "out.gz", **settings)
    written = list(read_lines(folder / "out.gz"))
    assert count == len(written)
    return written


@given(st.integers(0, 10**6), st.integers(-44, 32))
@example(9999999, -11)
@example(9999999, -1)
@example(1200, 0)
def test_numbers_are_printed_as_c_does(digits, exponent):
    value, out = float(f"{digits}e{exponent}"), np.empty(LONGEST_NUMBER, np.uint8)
    assert out[: _put_number(*decimal_parts(np.array([value]))[0], out)].tobytes().decode() == f"{value:g}"


@pytest.mark.parametrize(
    ("kind", "lines"),
    [
        (
            "phrases",
            ["el niño ||| the boy ||| 0.5 2.718 ||| 0-0 1-1 ||| ||| |||", "a ||| ||| 0 0.0001 |||  ||| ||| |||"],
        ),
        ("phrases", []),
        ("reordering", ["a ||| b c ||| 0.25 1"]),
        ("source-reordering", ["a b ||| 0.25 0.75"]),
    ],
)
def test_text_comes_back_as_it_went_in(tmp_path, kind, lines):
    assert round_trip(tmp_path, lines, kind) == lines


def test_many_blocks_on_threads_keep_their_order(tmp_path):
    lines = [f"s{row // 7} ||| t{row} ||| 0.5 1" for row in range(40_000)]
    assert round_trip(tmp_path, lines, "reordering", threads=3) == lines


def copying_row(source):
    gaps = " ".join(f"{at}-{at}" for at, word in enumerate(source.split()) if "][" in word)
    return f"{source} ||| {source} ||| 1 1 ||| {gaps}"


def test_filtering_keeps_what_the_text_can_use(tmp_path):
    kept = ["a", "b c", "a b c", "d", "a [X][X] c [X]", "<s> [X]", "[X][S] </s> [X]"]
    dropped = ["c d", "a c", "e", "a b c d", "[X][X] b a [X]"]
    lines = list(map(copying_row, sorted(kept + dropped)))
    written = round_trip(tmp_path, lines, only_for=corpus_from_lines(["a b c", "", "d"]))
    assert [line.split(" ||| ")[0] for line in written] == sorted(kept)
    assert round_trip(tmp_path, lines[3:], only_for=corpus_from_lines([])) == []
