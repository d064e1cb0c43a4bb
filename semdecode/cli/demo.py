"""Train a Spanish-English system on the small, model-written sample in the package, translate with it and score it."""

import argparse
import sys
import tempfile
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="keep the system here (default: delete it)")


def run(arguments: argparse.Namespace) -> None:
    from semdecode.demo import run_demo

    with tempfile.TemporaryDirectory(prefix="semdecode-demo-") as scratch:
        for line in run_demo(arguments.out or Path(scratch) / "es-en"):
            sys.stdout.buffer.write(f"{line}\n".encode())
            sys.stdout.buffer.flush()
