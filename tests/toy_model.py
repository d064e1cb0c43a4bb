"""A model-written Moses model, small enough to work out by hand, and ways to run decoders on it."""

import shlex
import sys
from pathlib import Path

TOY = Path(__file__).resolve().parents[1] / "configs" / "toy"
TABLE, LM, INI = ((TOY / name).read_text("utf-8") for name in ("table", "lm.arpa", "moses.ini"))

COMMAND = [sys.executable, "-m", "semdecode"]
LATTICE_FLAGS = ["-feature-add", "InputFeature num-features=1 num-input-features=1 real-word-count=0"]


def write_model(folder, ini=INI):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in (("table", TABLE), ("lm.arpa", LM), ("moses.ini", ini)):
        (folder / name).write_text(text, "utf-8")
    return folder / "moses.ini"


def write_program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def our_command_as_moses(folder):
    return write_program(folder / "decoder", f'exec {shlex.join(COMMAND)} "$@"')
