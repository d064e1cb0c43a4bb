"""The commands that write, and the check that stopping them at any moment does no harm."""

import math
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import semdecode
from tests.toy_corpus import contents, train_command
from tests.toy_model import COMMAND, TOY

ROOT = Path(__file__).parents[2]
KILLS_IN_A_ROW = 5
WAYS = ["write", "kill", "write", "interrupt"]
BASELINE = ["--paths", "phrase", "--genres", "none", "--no-context-lm"]
EXPERIMENT = """\
source_lang = "es"
target_lang = "en"
data = "{texts}"
train = {{ source = "{name}.es", target = "{name}.en" }}
dev = {{ source = "dev.es", references = ["dev.en"] }}
test = [{{ name = "test", source = "dev.es", references = ["dev.en"] }}]
"""


class Job(NamedTuple):
    earlier: list  # the commands that make what exists before
    command: list
    in_use: Callable[[], object]  # loads what the folder holds, and gives what it answers
    result: Callable[[], object]
    is_idempotent: bool = True  # tuning a tuned system gives another
    cache: Path | None = None


def jobs(texts, scratch):
    """By name. Each writes to scratch/work, and `texts` holds train and dev in Spanish and English."""
    work, lines = scratch / "work", (texts / "dev.es").read_text("utf-8").splitlines()[:5]

    def translations(system):
        with semdecode.load(system, threads=1) as loaded:
            return [(found.text, found.score) for found in loaded.translate_many(lines)]

    def toy_translation():
        environment = os.environ | {"SEMDECODE_CACHE": str(work)}
        return subprocess.run([*COMMAND, *toy], input=b"la casa\n", capture_output=True, env=environment).stdout

    def cached():
        return {name: digest for name, digest in contents(work / "entries").items() if not name.endswith(".lock")}

    for name in ("train", "dev"):
        (scratch / f"{name}.toml").write_text(EXPERIMENT.format(texts=texts, name=name), "utf-8")
    small = train_command(texts, work, *BASELINE, "--source", texts / "dev.es", "--target", texts / "dev.en")
    toy, model = ["-f", TOY / "moses.ini"], scratch / "model"
    return {
        "train": Job([small], train_command(texts, work), lambda: translations(work), lambda: contents(work)),
        "tune": Job(
            [train_command(texts, work)],
            ["tune", work, "--source", texts / "dev.es", "--target", texts / "dev.en", "--rounds", 2, "--seed", 2],
            lambda: ((work / "system.toml").read_bytes(), translations(work)),
            lambda: contents(work),
            is_idempotent=False,
        ),
        "run": Job(
            [["run", scratch / "dev.toml", "--out", work]],
            ["run", scratch / "train.toml", "--out", work],
            lambda: translations(work / "system"),
            lambda: contents(work),
        ),
        "cache": Job(
            [
                train_command(texts, scratch / "system", *BASELINE),
                ["export", scratch / "system", "--out", model],
                ["lm", "train", "--text", texts / "train.en", "--out", model / "lm.arpa"],
                toy,
            ],
            ["-f", model / "moses.ini", "-feature-overwrite", f"LM0 path={model / 'lm.arpa'}"],
            toy_translation,
            cached,
            cache=work,
        ),
    }


def stop_repeatedly(job, scratch, kills, rng):
    """Yield a line for each of that many stops. Runs are stopped again as they resume, and then left to finish."""
    work, before = scratch / "work", scratch / "before"
    for command in job.earlier:
        _run(job, command)
    shutil.copytree(work, before)
    old = job.in_use()
    changes, seconds = map(float, _run(job, job.command).stderr.split()[-2:])
    new, result = job.in_use(), job.result()
    while kills:
        shutil.rmtree(work)
        shutil.copytree(before, work)
        left, is_done = 1.0, False
        for _ in range(min(kills, KILLS_IN_A_ROW)):
            way, share = rng.choice(WAYS), rng.uniform(0, left)
            moment, left = share * (changes if way == "write" else seconds), max(left - share / 2, 0.2)
            if is_done := _run(job, job.command, way, moment).returncode == 0:
                break
            now, kills = job.in_use(), kills - 1
            assert now in (old, new)
            yield f"{way} at {moment:.2f} of {changes:.0f} changes and {seconds:.1f} s"
            if now == new and not job.is_idempotent:
                assert result.items() <= job.result().items()
                break
        else:
            is_done = _run(job, job.command).returncode == 0
        if is_done:
            found = job.result()
            assert found == result, sorted({name for name, _ in found.items() ^ result.items()})


def _run(job, command, way="write", moment=math.inf):
    arguments = [sys.executable, "-m", "tests.kills.victim", *map(str, [way, moment, *command])]
    environment = os.environ | ({"SEMDECODE_CACHE": str(job.cache)} if job.cache else {})
    done = subprocess.run(arguments, input="la casa\n", capture_output=True, text=True, cwd=ROOT, env=environment)
    stopped = 130 if way == "interrupt" else -signal.SIGKILL
    assert done.returncode in ({0} if moment == math.inf else {0, stopped}), done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done
