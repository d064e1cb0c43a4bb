"""All that can be read and checked before the work begins, so that no run fails on a typo after an hour of training."""

from dataclasses import dataclass

from moses_wrappers.errors import UserError
from semdecode.assembly.recipe import Recipe
from semdecode.evaluation.results import MAX_CHARACTERS
from semdecode.folder.layout import SystemFolder
from semdecode.folder.manifest import PATHS, SearchPath
from semdecode.runs.experiment import COMBINATIONS, Experiment, Row, TextSet
from semdecode.runs.reading import ExperimentFile
from semdecode.runs.speech_plan import SpeechPlan, plan_speech
from semdecode.text.documents.files import DocumentFile, read_documents
from semdecode.text.documents.ids import read_ids
from semdecode.text.documents.references import References
from semdecode.tuning.options import TuningOptions


@dataclass(frozen=True)
class Sentences:
    """A dev or test set."""

    name: str
    file: DocumentFile
    lines: list[str]
    docs: list[str] | None
    references: References | None


@dataclass(frozen=True)
class Plan:
    recipe: Recipe | None  # None for a given system
    rows: list[Row]
    baseline: Row
    dev: Sentences | None
    tests: list[Sentences]
    speech: SpeechPlan | None


def make_plan(file: ExperimentFile) -> Plan:
    experiment = file.experiment
    try:
        rows = _rows(experiment)
        baseline = _baseline(experiment, rows)
        recipe = _recipe(experiment)
    except ValueError as error:
        raise UserError(str(error), file.path) from None
    dev = _read("dev", experiment.dev) if experiment.dev else None
    if dev and not dev.references:
        raise UserError("dev.references: is missing; add the translations of the dev set", file.path)
    speech = plan_speech(experiment.speech) if experiment.speech else None
    return Plan(recipe, rows, baseline, dev, [_read(test.name, test) for test in experiment.test], speech)


def _recipe(experiment: Experiment) -> Recipe | None:
    """With the dev files as the experiment names them, which may have markup."""
    if not (experiment.train and experiment.dev):
        return None
    flags, wanted = dict(experiment.train), experiment.translate
    recipe = Recipe(
        form=flags.pop("recipe"),
        **flags,
        source_lang=experiment.source_lang,
        target_lang=experiment.target_lang,
        dev_source=experiment.dev.source,
        dev_targets=experiment.dev.references or [experiment.dev.source],
        tuning=TuningOptions(**dict(experiment.tune), seed=experiment.seed),
    )
    if wanted.genre not in ("auto", "none") and not recipe.wants_genres:
        raise ValueError(f'translate.genre: {wanted.genre} needs genres, which [train] turns off; use "auto"')
    if wanted.context_lm and not (recipe.context_lm or recipe.rescoring_lm):
        raise ValueError("translate.context_lm: needs the context LM, which [train] turns off; remove the key")
    return recipe


def _paths(experiment: Experiment) -> list[SearchPath]:
    if experiment.system:
        return SystemFolder(experiment.system).manifest.paths
    assert experiment.train
    return experiment.train.paths


def _rows(experiment: Experiment) -> list[Row]:
    """By default, all that the system and the dev set allow."""
    paths = _paths(experiment)
    possible: list[Row] = ["ours", *(path for path in PATHS if path in paths)]
    if len(paths) > 1 and experiment.dev:
        possible += COMBINATIONS
    for row in experiment.rows or ():
        if row not in possible:
            needs = "both paths and a [dev] section" if row in COMBINATIONS else f"the {row} path"
            raise ValueError(f"rows: {row} needs {needs}; choose from {', '.join(possible)}")
    if (path := experiment.translate.path) not in ("auto", *paths) and len(paths) == 1:
        raise ValueError(f'translate.path: {path} is not possible with only the {paths[0]} path; use "auto"')
    return experiment.rows or possible


def _baseline(experiment: Experiment, rows: list[Row]) -> Row:
    baseline = experiment.score.baseline or next((path for path in PATHS if path in rows), rows[0])
    if baseline not in rows:
        raise ValueError(f"score.baseline: {baseline} is not among the rows; choose from {', '.join(rows)}")
    return baseline


def _read(name: str, section: TextSet) -> Sentences:
    file = read_documents(section.source)
    source = file.source
    for key, line in source.segments.items():
        if len(line) > MAX_CHARACTERS:
            place = key if source.role else f"line {key.segment}"
            raise UserError(f"{place} has over {MAX_CHARACTERS:,} characters; split it into sentences", file.path)
    has_own = any(text.role == "reference" and text is not source for text in file.texts)  # as WMT XML may
    paths = section.references or [section.source] * has_own
    docs = read_ids(section.docs, len(source.segments)) if section.docs else source.docs
    references = References(paths, source) if paths else None
    if references:
        references.align(source)  # which refuses a source of another length
    return Sentences(name, file, source.lines, docs, references)
