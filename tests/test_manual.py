"""The examples in the README and in docs/. Python examples that need more than toy texts run with their subject."""

import ast
import importlib
import os
import re
import shlex
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from moses_wrappers import flags
from semdecode.cli import main
from tests.toy_corpus import write_corpus
from tests.toy_model import our_command_as_moses, write_model

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
COPIES = {"dev.es": ["news.es", "input", "input.tok", "tokenised.es"], "dev.en": ["test.en", "tokenised.en"]}
BEFORE_OUTPUT = {">", "--out", "--report", "--explain", "-n-best-list"}
OUR_FLAGS = {"moses", "path", "genre", "context-lm", "no-context-lm", "docs"}


def python_blocks(page):
    return re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL)


def commands(page):
    return re.findall(r"^ {4}(semdecode .*)", PAGES[page].replace("\\\n", ""), re.MULTILINE)


def arguments(command):
    return shlex.split(re.split(r" [<>|] ", command)[0], comments=True)[1:]


def is_practical(command):
    """Whether it ends by itself, and reads only files that are here."""
    words = shlex.split(command, comments=True)
    inputs = [word for before, word in pairwise(words) if before not in BEFORE_OUTPUT]
    files = [word for word in inputs if re.search(r"\.[a-z]|/|^[A-Z]+$|^my-", word)]
    return not {"serve", "--server", "demo"} & set(words) and all(Path(file).exists() for file in files)


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(write_corpus(write_model(tmp_path).parent))
    for name, copies in COPIES.items():
        for copy in copies:
            shutil.copyfile(name, copy)
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_every_command_is_well_formed_and_the_practical_ones_run(page, workspace, trained_system, monkeypatch):
    for name, *others in map(arguments, commands(page)):
        if name == "-f":
            assert dict(flags.parse_arguments([name, *others])).keys() <= flags.ALL.keys() | OUR_FLAGS
        else:
            monkeypatch.setattr(importlib.import_module(f"semdecode.cli.{name}"), "run", lambda arguments: 0)
            assert main([name, *others]) == 0
    shutil.copytree(trained_system, "es-en")
    our_command_as_moses(workspace).rename("semdecode")
    environment = os.environ | {"PATH": f"{workspace}{os.pathsep}{os.environ['PATH']}"}
    for command in filter(is_practical, commands(page)):
        print(command)
        subprocess.run(command, shell=True, check=True, stdin=subprocess.DEVNULL, env=environment)


def test_the_readme_has_commands_that_run(workspace):
    assert {"-f", "train", "translate"} <= {arguments(line)[0] for line in filter(is_practical, commands("README.md"))}


@pytest.mark.parametrize("page", [page for page in PAGES if python_blocks(page)])
def test_python_examples_import_what_exists_and_a_test_runs_their_page(page):
    for block in python_blocks(page):
        imports = [node for node in ast.parse(block).body if isinstance(node, ast.Import | ast.ImportFrom)]
        exec(ast.unparse(ast.Module(imports, [])), {})
    assert any(f'"{page}"' in test.read_text("utf-8") for test in ROOT.glob("tests/**/test_*.py"))


@pytest.mark.parametrize(
    ("page", "subject", "check"),
    [
        ("text.md", "prepare_text", lambda names: names["text"].prepare("come, gato.") == "come , gato ."),
        ("word-alignment.md", "align(", lambda names: Path("links.txt").read_text().startswith("0-0")),
        ("training.md", "tune_ini(", lambda names: names["tuning"].curve),
    ],
)
def test_python_examples_on_the_toy_texts(page, subject, check, workspace):
    [block], names = [block for block in python_blocks(page) if subject in block], {}
    exec(block, names)
    assert check(names)
