import os
import zlib

import pytest

from semdecode.storage import digests
from semdecode.storage.inventory import damaged_file, take_inventory

LARGE = bytes(range(256)) * 4096


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(digests, "_COARSEST_TICK_NS", -(10**9))
    (tmp_path / "part" / "inner").mkdir(parents=True)
    (tmp_path / "part" / "small").write_bytes(b"small")
    (tmp_path / "part" / "inner" / "large").write_bytes(LARGE)
    return tmp_path / "part"


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes").mkdir()
    return tmp_path / "notes"


def test_the_checksum_is_that_of_zlib(folder):
    assert take_inventory(folder)["crc32"]["inner/large"] == f"{zlib.crc32(LARGE):08x}"


@pytest.mark.parametrize("name", ["small", "inner/large"])
def test_one_bit_is_seen_even_if_the_file_was_checked_before_and_keeps_its_time(folder, notes, name):
    record, file = take_inventory(folder), folder / name
    assert damaged_file(folder, record, notes) is None
    before, data = file.stat(), file.read_bytes()
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert damaged_file(folder, record, notes) == file


def test_a_large_file_is_read_once(folder, notes, monkeypatch):
    (folder / "small").unlink()
    record = take_inventory(folder)
    assert damaged_file(folder, record, notes) is None
    monkeypatch.delattr(digests, "isal_zlib")
    assert damaged_file(folder, record, notes) is None


def test_a_damaged_note_condemns_no_file(folder, notes):
    record = take_inventory(folder)
    damaged_file(folder, record, notes)
    [note] = notes.iterdir()
    note.write_text("00000000" + note.read_text()[8:])
    assert damaged_file(folder, record, notes) is None


def test_a_record_without_checksums_gives_the_sizes(folder):
    assert damaged_file(folder, {"files": {"small": 5}}, None) is None
    assert damaged_file(folder, {"files": {"small": 6}}, None) == folder / "small"


@pytest.mark.parametrize("record", [{}, {"files": []}, {"files": {"a\0": 1}}, {"files": {"small": 5}, "crc32": 1}])
def test_a_damaged_record(folder, record):
    assert damaged_file(folder, record, None)
