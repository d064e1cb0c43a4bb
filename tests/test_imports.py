import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PLUMBING = ["parallel", "cluster", "workers", "progress", "validation"]
LOWER = [*PLUMBING, "kernels", "storage", "text", "lm", "evaluation", "routing", "decoder"]
UPPER = [
    "training",
    "tuning",
    "genres",
    "folder",
    "assembly",
    "dispatch",
    "system",
    "combination",
    "report",
    "speech",
    "runs",
    "server",
    "demo",
    "cli",
    "__main__",
]
LAYERS = ["moses_wrappers", *(f"semdecode.{name}" for name in LOWER + UPPER)]


def layer(module):
    return next((at for at, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}.")), None)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    files = {*ROOT.glob("moses_wrappers/*.py"), *ROOT.glob("semdecode/**/*.py")} - {ROOT / "semdecode" / "__init__.py"}
    for path in files:
        own = layer(".".join(path.relative_to(ROOT).with_suffix("").parts))
        assert own is not None, f"{path} is in no layer"
        assert not [name for name in imports(path) if (layer(name) or 0) > own], path


@pytest.mark.parametrize("code", ["import semdecode, moses_wrappers.config", "import semdecode.cli.drop_in"])
def test_starting_up_imports_nothing_heavy(code):
    check = f"{code}; import sys; print(sorted({{'numba', 'sacremoses', 'sacrebleu'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, cwd=ROOT).stdout == "[]\n"
