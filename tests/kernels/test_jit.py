"""The compile cache, in a small copy of the package and fresh processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import semdecode.kernels

CALLEE = "from semdecode.kernels.jit import routine\n@routine\ndef number():\n    return {}\n"
CALLER = """\
from semdecode.kernels.callee import number
from semdecode.kernels.jit import kernel
@kernel
def answer():
    return number()
print(answer(), sum(answer.stats.cache_hits.values()))
"""


@pytest.fixture
def kernels(tmp_path):
    folder = tmp_path / "semdecode" / "kernels"
    shutil.copytree(Path(semdecode.kernels.__file__).parent, folder, ignore=shutil.ignore_patterns("__pycache__"))
    (folder.parent / "__init__.py").touch()
    (folder / "callee.py").write_text(CALLEE.format(1))
    (folder / "caller.py").write_text(CALLER)
    return folder


def run(kernels, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | variables
    command = [sys.executable, "-c", "import semdecode.kernels.caller"]
    return subprocess.run(command, cwd=kernels.parents[1], env=environment, capture_output=True, text=True, check=True)


def test_compiled_code_is_kept_until_a_callee_in_another_file_changes(kernels):
    assert [run(kernels).stdout for _ in range(2)] == ["1 0\n", "1 1\n"]
    (kernels / "callee.py").write_text(CALLEE.format(22))
    assert run(kernels).stdout == "22 0\n"


def test_loading_compiled_code_leaves_the_compilers_libraries_unloaded(kernels):
    (kernels / "caller.py").write_text(CALLER + "import sys\nprint('numba.np.linalg' in sys.modules)\n")
    assert [run(kernels).stdout for _ in range(2)] == ["1 0\nTrue\n", "1 1\nFalse\n"]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_file_of_compiled_code_is_replaced(kernels, suffix):
    run(kernels)
    [file] = (kernels / "__pycache__").glob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[:100])
    assert [(result.stdout, result.stderr) for result in (run(kernels), run(kernels))] == [("1 0\n", ""), ("1 1\n", "")]


@pytest.mark.skipif(sys.platform == "win32", reason="there is no limit on the size of files")
def test_a_full_disk_costs_only_the_saving(kernels):
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))\n"
    (kernels / "caller.py").write_text(limit + CALLER)
    result = run(kernels, PYTHONDONTWRITEBYTECODE="1")
    assert result.stdout == "1 0\n"
    assert result.stderr.count("NUMBA_CACHE_DIR") == 1
    assert not list((kernels / "__pycache__").iterdir())  # the index fits, but must not outlast the code that it names


@pytest.mark.skipif(sys.platform == "win32", reason="the home folder is found another way")
def test_with_nowhere_to_write_it_runs_and_warns_once(kernels):
    blocked = kernels / "__pycache__"
    blocked.touch()  # a file where a folder is needed stops root too
    result = run(kernels, HOME=str(blocked), XDG_CACHE_HOME=str(blocked))
    assert result.stdout == "1 0\n"
    assert result.stderr.count("NUMBA_CACHE_DIR") == 1
