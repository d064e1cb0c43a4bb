import gzip
import io
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moses_wrappers.errors import UserError
from semdecode.text.lines import read_blocks, read_lines

LINES = st.lists(st.text("añ中 \t\x0b\x85\u2028", max_size=12), max_size=12)


@given(LINES, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"]), st.booleans(), st.integers(1, 40))
def test_files_as_users_save_them_give_the_same_lines(lines, end, mark, zipped, size):
    data = "".join(mark + line + end for line in lines).encode()
    if lines and lines[-1]:
        data = data.removesuffix(end.encode())
    data = gzip.compress(data) if zipped else data
    assert list(read_lines(io.BytesIO(data))) == lines
    seen = []
    for block in read_blocks(io.BytesIO(data), size):
        assert block.first_line == len(seen) + 1
        seen += block.data.tobytes().decode().split("\n")[:-1]
    assert seen == lines


def test_a_lone_carriage_return_ends_no_line_and_the_stream_stays_open():
    stream = io.BytesIO(b"la\rcasa\r\nel gato\n")
    assert list(read_lines(stream)) == ["la\rcasa", "el gato"]
    assert not stream.closed


def test_joined_gzip_files_are_read_to_the_end():
    assert list(read_lines(io.BytesIO(gzip.compress(b"a\n") + gzip.compress(b"b\n")))) == ["a", "b"]


def test_bad_bytes_are_reported_after_the_good_lines(tmp_path):
    (path := tmp_path / "año 1.txt").write_bytes(b"la casa\nni\xf1o\n")
    lines = read_lines(path)
    assert next(lines) == "la casa"
    with pytest.raises(UserError, match=r"año 1.txt:2: the byte 0xf1 is not valid UTF-8"):
        next(lines)


@pytest.mark.parametrize(
    "damage",
    [lambda d: d[:5], lambda d: d[:900], lambda d: d[:-3], lambda d: d[:-8] + bytes(8), lambda d: d[:10] + b"\7" * 99],
)
def test_damaged_gzip(tmp_path, damage):
    (path := tmp_path / "text.gz").write_bytes(damage(gzip.compress(b"".join(b"%d\n" % n for n in range(9000)))))
    with pytest.raises(UserError, match=r"text.gz:\d+: the gzip data is cut short or damaged"):
        list(read_lines(path))


@pytest.mark.parametrize("name", ["absent", "."])
def test_unreadable_paths(tmp_path, name):
    with pytest.raises(UserError, match="cannot be read"):
        list(read_lines(tmp_path / name))


def test_a_line_is_yielded_while_its_pipe_is_still_open():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as source, os.fdopen(writing, "wb", 0) as sink:
        lines = read_lines(source)
        for line in ("", "la casa"):
            sink.write(f"{line}\n".encode())
            assert next(lines) == line


def test_nothing_heavy_is_imported():
    code = "import sys, semdecode.text.lines; sys.exit(bool({'numba', 'numpy', 'tqdm'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
