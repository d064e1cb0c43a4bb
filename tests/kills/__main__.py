"""Stop train, tune, run and the cache builder at random moments, on the package's sample:  python -m tests.kills

What existed must still load after each stop, and a rerun must end with the bytes of an undisturbed run.
"""

import argparse
import random
import tempfile
from pathlib import Path

from semdecode.demo import SAMPLE
from tests.kills.jobs import jobs, stop_repeatedly

KILLS = {"train": 15, "tune": 10, "run": 10, "cache": 15}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", choices=KILLS, action="append")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()
for name in options.only or KILLS:
    with tempfile.TemporaryDirectory() as folder:
        job, rng = jobs(SAMPLE, Path(folder))[name], random.Random(f"{name} {options.seed}")
        for stop in stop_repeatedly(job, Path(folder), KILLS[name], rng):
            print(f"{name}: {stop}", flush=True)
print("no stop did any harm")
