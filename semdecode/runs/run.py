"""A whole experiment: train, tune, translate, combine, score and report."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from semdecode.folder.layout import SystemFolder
from semdecode.runs.experiment import RESULTS, SYSTEM, Experiment
from semdecode.runs.folder import RunFolder, open_run_folder
from semdecode.runs.plan import Plan, make_plan
from semdecode.runs.reading import ExperimentFile
from semdecode.runs.record import provenance
from semdecode.runs.rows import Translator
from semdecode.runs.scoring import Scorer
from semdecode.runs.speech import speech_tests
from semdecode.runs.training import train
from semdecode.workers import Workers

_UNSCORED = "Translated; there is no reference to score against."


@dataclass(frozen=True)
class Run:
    """What the stages that follow training work with."""

    experiment: Experiment
    plan: Plan
    system: SystemFolder
    folder: RunFolder
    workers: Workers
    moses: str | None


def run_experiment(file: ExperimentFile, workers: Workers, moses: str | None = None) -> str:
    """Do what is not done yet, and return the results in Markdown. Everything is written to the experiment's `out`."""
    experiment, plan, record = file.experiment, make_plan(file), provenance(file, moses)
    with open_run_folder(experiment.out) as folder:
        system = experiment.system or folder.path / SYSTEM
        if plan.recipe and plan.dev:
            train(plan.recipe, plan.dev, system, workers, moses)
        run = Run(experiment, plan, SystemFolder(system), folder, workers, moses)
        sections = [section for stage in STAGES for section in stage(run)]
        results = "\n\n".join([f"# {experiment.name}", *sections]) + "\n"
        folder.publish(RESULTS, results.encode())
        folder.finish({**record, "system": run.system.versions})
    return results


def _test_sets(run: Run) -> Iterator[str]:
    translator = Translator(run.experiment, run.system, run.plan.dev, run.folder, run.workers, run.moses)
    scorer = Scorer(run.experiment, run.system, run.folder, run.plan.baseline, run.workers.threads)
    for test in run.plan.tests:
        outputs = {}
        for row in run.plan.rows:
            outputs[row] = translator.output(row, test)
            scorer.submit(test, row, outputs[row])
        table = scorer.score(test, outputs) if test.references else _UNSCORED
        yield f"## {test.name}\n\n{table}"


STAGES: list[Callable[[Run], Iterator[str]]] = [_test_sets, speech_tests]
"""Each works through `Run.folder`, and yields its sections of the results."""
