import hashlib
import os
import subprocess
import sys
import time

import pytest

from moses_wrappers.errors import UserError
from semdecode.storage import cache, digests
from semdecode.storage.sizes import parse_size

OTHER_PROCESS = """
import os, sys
from pathlib import Path
from semdecode.storage.cache import cached

def build(folder):
    (folder / "copy").write_bytes(bytes(1000))
    print("building", flush=True)
    if sys.stdin.readline() == "die\\n":
        os._exit(9)

print(cached(Path(sys.argv[1]), sys.argv[2], build), flush=True)
sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMDECODE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def source(tmp_path):
    (tmp_path / "model").write_text("one")
    return tmp_path / "model"


def convert(source, kind="copy", builds=None):
    def build(folder):
        (folder / "copy").write_bytes(source.read_bytes())
        if builds is not None:
            builds.append(kind)

    return cache.cached(source, kind, build) / "copy"


def start(source, kind):
    command = [sys.executable, "-c", OTHER_PROCESS, source, kind]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def kinds():
    return [entry.kind for entry in cache.entries()]


def test_each_content_and_kind_is_converted_once(source, root):
    builds = []
    (twin := source.with_name("twin")).write_text("one")
    for path, kind in [(source, "a"), (source, "a"), (twin, "a"), (source, "b")]:
        assert convert(path, kind, builds).read_text() == "one"
    assert builds == ["a", "b"]
    assert sys.platform == "win32" or root.stat().st_mode & 0o777 == 0o700


def test_an_edit_that_restores_size_and_time_is_seen(source, monkeypatch):
    monkeypatch.setattr(digests, "_COARSEST_TICK_NS", 0)
    before = source.stat()
    convert(source)
    while digests.file_stamp(source).changed_ns == before.st_ctime_ns:
        source.write_text("two")
        os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert convert(source).read_text() == "two"


def test_an_edit_within_one_tick_of_the_clock_is_seen(source, monkeypatch):
    frozen = digests.file_stamp(source)._replace(changed_ns=time.time_ns() + 10**12)
    monkeypatch.setattr(digests, "file_stamp", lambda path: frozen)
    convert(source)
    source.write_text("two")
    assert convert(source).read_text() == "two"


def test_a_settled_file_is_not_hashed_again(source, monkeypatch):
    monkeypatch.setattr(digests, "_COARSEST_TICK_NS", -(10**9))
    first = convert(source)
    monkeypatch.delattr(hashlib, "file_digest")
    assert convert(source) == first


def test_an_edit_during_conversion_is_refused(source):
    with pytest.raises(UserError, match="changed while it was being read"):
        cache.cached(source, "copy", lambda folder: source.write_text("two"))
    assert kinds() == []


def overwrite(path):
    path.write_bytes(b"1".ljust(path.stat().st_size))


@pytest.mark.parametrize("name", ["copy", "cache-entry.json"])
@pytest.mark.parametrize("damage", [os.remove, lambda path: os.truncate(path, 1), overwrite])
def test_a_damaged_entry_is_rebuilt(source, name, damage):
    damage(convert(source).with_name(name))
    builds = []
    assert convert(source, builds=builds).read_text() == "one"
    assert builds == ["copy"]


def test_two_processes_convert_once(source):
    with start(source, "a") as first:
        assert first.stdout.readline() == "building\n"
        with start(source, "a") as second:
            assert first.communicate("go\n")[0] == second.communicate("go\n")[0]


def test_what_a_killed_process_left_is_not_served_and_is_removed(source, root):
    start(source, "a").communicate("die\n")
    assert list(root.rglob("*.partial"))
    assert convert(source, "a").read_text() == "one"
    assert not list(root.rglob("*.partial"))


def test_the_least_recently_used_entries_go_first(source, monkeypatch):
    for kind in "abc":
        start(source, kind).communicate("go\n")
    for entry in cache.entries():
        os.utime(entry.folder, (1, ord(entry.kind)))
    monkeypatch.setenv("SEMDECODE_CACHE_SIZE", "2500")
    start(source, "a").communicate("")
    convert(source, "d")
    assert sorted(kinds()) == ["a", "c", "d"]


def test_an_entry_in_use_outlives_the_bound_and_clearing(source, monkeypatch, root):
    monkeypatch.setenv("SEMDECODE_CACHE_SIZE", "0")
    with start(source, "theirs") as other:
        print("go", file=other.stdin, flush=True)
        other.stdout.readline(), other.stdout.readline()
        assert convert(source, "ours").read_text() == "one"
        (root / "entries" / "notes.txt").touch()
        assert cache.clear() == len("one")
        assert kinds() == ["theirs"]
    assert cache.clear() == 1000
    assert [path.name for path in root.glob("*/*") if path.suffix != ".lock"] == ["notes.txt"]


def test_a_temporary_folder_serves_when_the_cache_cannot_be_written(source, root):
    root.touch()
    copy = convert(source)
    assert copy.read_text() == "one"
    assert not copy.is_relative_to(root)


def test_a_missing_source(tmp_path):
    with pytest.raises(UserError, match="absent: cannot be read"):
        convert(tmp_path / "absent")


def test_sizes():
    assert [parse_size(text, "--memory") for text in ("12", "2k", "1.5GiB", " 3 MB")] == [12, 2048, 3 << 29, 3 << 20]
    with pytest.raises(UserError, match="--memory is '-1', which is not a size"):
        parse_size("-1", "--memory")
