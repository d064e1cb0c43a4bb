import gzip
import os
import subprocess
import sys

import pytest

from moses_wrappers.errors import UserError
from semdecode.storage.atomic import atomic_file, atomic_folder, write_lines

PRELUDE = "import os, sys; from pathlib import Path; from semdecode.storage.atomic import *\n"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs devices, links and permissions")


def test_gzip_by_name_with_the_same_bytes_every_time(tmp_path):
    for name in ("a.gz", "new/b.gz"):
        write_lines(tmp_path / name, ["año"])
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()).decode() == "año\n"
    assert (tmp_path / "a.gz").read_bytes() == (tmp_path / "new/b.gz").read_bytes()


def test_an_interrupt_leaves_the_old_file_and_nothing_else(tmp_path):
    write_lines(path := tmp_path / "file", ["old"])
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old\n"


@pytest.mark.parametrize(
    "body", ["atomic_file(p) as f: f.write(bytes(99999))", "atomic_folder(p) as f: (f/'a').touch()"]
)
def test_sudden_death_leaves_nothing_under_the_name(tmp_path, body):
    code = f"{PRELUDE}p = Path(sys.argv[1])\nwith {body}; os._exit(9)"
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "out"]).returncode == 9
    assert not (tmp_path / "out").exists()


@posix_only
def test_links_and_permissions_survive(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to(real)
    write_lines(tmp_path / "link", ["new"])
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new\n", 0o600)


@posix_only
def test_stdout_is_written_directly_even_if_it_is_a_file(tmp_path):
    write_lines(log := tmp_path / "log", ["before"])
    with log.open("ab") as stdout:
        code = f"{PRELUDE}write_lines(Path('/dev/stdout'), ['after'])"
        subprocess.run([sys.executable, "-c", code], stdout=stdout, check=True)
    assert log.read_text() == "before\nafter\n"


@posix_only
def test_a_named_pipe_is_written_directly(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_lines(pipe, ["a"])
        assert reader.read() == b"a\n"


def test_a_path_that_cannot_be_written_gives_a_message(tmp_path):
    with pytest.raises(UserError, match="cannot be written"):
        write_lines(tmp_path, [])


def test_a_folder_with_contents_is_replaced_only_on_request_and_success(tmp_path):
    (out := tmp_path / "out").mkdir()
    with atomic_folder(out) as folder:
        (folder / "old").touch()
    with pytest.raises(UserError, match="already exists"), atomic_folder(out):
        pass
    with pytest.raises(ZeroDivisionError), atomic_folder(out, replace=True):
        raise ZeroDivisionError
    assert [path.name for path in tmp_path.rglob("*")] == ["out", "old"]
    with atomic_folder(out, replace=True) as folder:
        (folder / "new").touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["out", "new"]
