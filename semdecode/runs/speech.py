"""The speech stage of an experiment: each learner against the recogniser's best hypothesis."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from semdecode.assembly.workshop import share_files
from semdecode.evaluation.results import evaluate
from semdecode.folder.parts import Facts, Part
from semdecode.runs.experiment import SYSTEM
from semdecode.runs.scoring import markdown_table
from semdecode.runs.speech_plan import SpeechPlan
from semdecode.speech.learning import Speech
from semdecode.speech.options import Learner, SpeechOptions
from semdecode.speech.plain import plain_text
from semdecode.speech.train import train_speech
from semdecode.speech.translator import load_speech
from semdecode.storage.atomic import write_lines
from semdecode.text.lines import read_lines

if TYPE_CHECKING:
    from semdecode.runs.run import Run

BASELINE = "no-rerank"
_LINES, _SCORES = "lines.txt", "scores.json"


def speech_tests(run: "Run") -> Iterator[str]:
    if (plan := run.plan.speech) is None:
        return
    systems = {str(learner): _trained(run, plan, learner) for learner in plan.section.learners}
    yield "## Speech\n\n" + "\n".join(
        f"- {learner}, in `{(part.folder / SYSTEM).relative_to(run.folder.path.resolve())}`: {part.facts['summary']}"
        for learner, part in systems.items()
    )
    rows = {BASELINE: next(iter(systems.values())), **systems}
    for name, speech in plan.tests.items():
        outputs = {row: _translated(run, name, speech, row, system) for row, system in rows.items()}
        form = " without case or punctuation" * plan.section.plain
        yield f"## Speech: {name}{form}\n\n{_scored(run, name, speech, outputs, plan.section.plain)}"


def _trained(run: "Run", plan: SpeechPlan, learner: Learner) -> Part:
    """A copy of the system with this reranker. The system itself stays as it is, for the other stages."""
    section, seed = plan.section, run.experiment.seed

    def build(folder: Path) -> Facts:
        share_files(run.system.folder, system := folder / SYSTEM)
        options = SpeechOptions(learner=learner, k=section.k, seed=seed, threads=run.workers.threads)
        utterances = plan.training.utterances
        record = train_speech(system, utterances, section.references, options, docs=section.docs, moses=run.moses)
        return {"summary": str(record)}

    inputs = {"speech": plan.training.digest(), "parts": run.system.versions, "k": section.k, "seed": seed}
    return run.folder.step(f"speech-{learner}", inputs | {"moses": run.moses and Path(run.moses).name}, build)


def _translated(run: "Run", name: str, speech: Speech, row: str, system: Part) -> Part:
    choices = dict(run.experiment.translate)

    def build(folder: Path) -> Facts:
        place, threads = system.folder / SYSTEM, run.workers.threads
        with load_speech(place, rerank=row != BASELINE, moses=run.moses, threads=threads, **choices) as translator:
            write_lines(folder / _LINES, (each.text for each in translator.translate_many(speech.utterances)))
        return {}

    inputs = {"speech": Speech(speech.utterances, (), None).digest(), "system": system.name, "choices": choices}
    part = run.folder.step(f"speech.{name}-{row}", inputs, build)
    run.folder.publish(f"speech/{name}/{row}.txt", (part.folder / _LINES).read_bytes())
    return part


def _scored(run: "Run", name: str, speech: Speech, outputs: dict[str, Part], plain: bool) -> str:
    experiment, form = run.experiment, plain_text if plain else str
    settings = {"metrics": experiment.score.metrics, "language": experiment.target_lang, "seed": experiment.seed}

    def build(folder: Path) -> Facts:
        evaluation = evaluate(
            {row: list(map(form, read_lines(part.folder / _LINES))) for row, part in outputs.items()},
            [list(map(form, own)) for own in speech.references],
            metrics=experiment.score.metrics,
            language=experiment.target_lang,
            threads=run.workers.threads,
            seed=experiment.seed,
        )
        write_lines(folder / _SCORES, [json.dumps(evaluation.as_json(), indent=1)])
        return {"table": markdown_table(evaluation)}

    inputs = {"speech": speech.digest(), "outputs": [part.name for part in outputs.values()], "plain": plain}
    part = run.folder.step(f"speech.{name}-scores", inputs | settings, build)
    run.folder.publish(f"speech/{name}/{_SCORES}", (part.folder / _SCORES).read_bytes())
    return str(part.facts["table"])
