"""Run the experiment that a TOML file describes: train, tune, translate, combine, score and report.

semdecode run configs/demo.toml --out runs/demo

The results table goes to stdout; submissions, scores and reports go to the run's folder. Run the same command again to
resume, or after a change: only the steps whose inputs differ are done.
"""

import argparse
import logging
import sys
from pathlib import Path

from semdecode.cli.arguments import add_moses, add_scheduler, add_threads


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("experiment", type=Path, metavar="EXPERIMENT.toml", help="see the examples in configs/")
    add("--out", metavar="DIR", help="the run's folder (default: the file's `out`, or else runs/NAME)")
    add("--data", metavar="DIR", help="the folder of the input files, in place of the file's `data`")
    add("--seed", type=int, metavar="N", help="in place of the file's `seed`")
    add("--check", action="store_true", help="check the file and its dev and test sets, and stop")
    add_threads(parser)
    add_scheduler(parser)
    add_moses(parser)


def run(arguments: argparse.Namespace) -> None:
    from semdecode.runs.folder import check_run_folder
    from semdecode.runs.plan import make_plan
    from semdecode.runs.reading import read_experiment
    from semdecode.runs.run import run_experiment
    from semdecode.workers import Workers

    file = read_experiment(arguments.experiment, data=arguments.data, out=arguments.out, seed=arguments.seed)
    if arguments.check:
        plan = make_plan(file)
        check_run_folder(file.experiment.out)
        tests = ", ".join(f"{test.name} ({len(test.lines):,} sentences)" for test in plan.tests)
        _print(f"{file.experiment.name} is valid; rows: {', '.join(plan.rows)}; test sets: {tests or 'none'}\n")
        return
    with Workers(arguments.threads, arguments.scheduler) as workers:
        _print(run_experiment(file, workers, arguments.moses))
    logging.getLogger(__name__).info("the results are in %s", file.experiment.out)


def _print(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
