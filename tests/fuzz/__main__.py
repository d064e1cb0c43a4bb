"""Fuzz one target with atheris, as in

  python -m tests.fuzz arpa FOLDER -max_total_time=600

The folder keeps the corpus, the findings, and the kernels compiled with bounds checks. Other flags go to libFuzzer.
"""

import logging
import os
import random
import sys
from pathlib import Path

import atheris

if len(sys.argv) < 3:
    sys.exit(__doc__)
name, folder = sys.argv[1], Path(sys.argv[2]).absolute()
os.environ.update(NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=str(folder / "numba"), SEMDECODE_CACHE=str(folder / "cache"))
logging.disable()

from tests.fuzz.coverage import instrument_project  # noqa: E402
from tests.fuzz.targets import TARGETS  # noqa: E402

if name not in TARGETS:
    sys.exit(f"the targets are {', '.join(TARGETS)}")
corpus = folder / name
corpus.mkdir(parents=True, exist_ok=True)
for number, seed in enumerate(TARGETS[name].seeds):
    (corpus / f"seed-{number}").write_bytes(seed)
    TARGETS[name].run(seed)  # compiling must not count as a hang
instrument_project()


def mutate(data, most, seed):
    return TARGETS[name].mutant(data, random.Random(seed))[:most] if seed % 2 else atheris.Mutate(data, most)


defaults = [f"-artifact_prefix={folder}/{name}-", "-timeout=60", "-rss_limit_mb=4096", "-print_final_stats=1"]
defaults += ["-len_control=0", "-max_len=16384"]
atheris.Setup([sys.argv[0], str(corpus), *defaults, *sys.argv[3:]], TARGETS[name].run, custom_mutator=mutate)
atheris.Fuzz()
