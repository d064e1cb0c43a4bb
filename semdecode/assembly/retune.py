"""Tuning a finished system on another dev set."""

from collections.abc import Sequence
from pathlib import Path

from moses_wrappers.child import find_program
from semdecode.assembly.fitting import Fitter
from semdecode.assembly.genre_fitting import GenreFitter
from semdecode.assembly.inputs import DevFiles, DevSet, spool_folder
from semdecode.assembly.recipe import File
from semdecode.assembly.routing import measure_router, parses_of_dev
from semdecode.assembly.verdict import Verdict
from semdecode.assembly.workshop import open_workshop
from semdecode.folder.layout import SystemFolder
from semdecode.folder.manifest import GAINS, ROUTER, SearchPath
from semdecode.text.pairs import check_languages
from semdecode.text.pipeline import RawText, load_pipeline
from semdecode.tuning.options import TuningOptions
from semdecode.workers import Workers


def tune_system(
    system: File,
    source: File,
    references: Sequence[File],
    options: TuningOptions | None = None,
    *,
    path: str | None = None,
    genre: str | int | None = None,
    out: File | None = None,
    moses: File | None = None,
    scheduler: str | None = None,
) -> dict[SearchPath, float]:
    """Tune one path or all, in place or into the folder `out`, and return their BLEU on tokens.

    The texts are as `translate` takes and gives them. By default the general model, the genres and rescoring are tuned
    and measured as in training. `genre` limits the work to the general model ("none"), to "all" genres or to one, and
    the BLEU is then that of what was tuned.
    """
    given = SystemFolder(system)
    paths = given.manifest.paths if path is None else [given.choose(path)]
    options = options or TuningOptions()
    numbers = _genre_numbers(given, genre)
    if moses:
        find_program(moses)
    with (
        spool_folder() as spool,
        Workers(options.threads, scheduler) as workers,
        open_workshop(given.folder if out is None else Path(out)) as workshop,
    ):
        given = SystemFolder(system)  # it may have changed before we had the lock
        fitter = Fitter(workshop, _dev_set(given, DevFiles(source, references, spool)), options, moses, workers)
        for step in given.manifest.parts:
            workshop.keep(step, given.part(step))
        if numbers:
            scores = {each: GenreFitter(fitter, each).refit(numbers) for each in paths}
        else:
            scores = {each: fitter.refit(each, given.ini(given.choose(each))) for each in paths}
        if genre is not None and given.genre_count:
            workshop.publish(given.manifest.paths, given.manifest.defaults)
            return scores
        earlier = given.part(GAINS).facts if GAINS in given.manifest.parts else {}
        verdict = Verdict(fitter, scores, earlier.get("form", "best"))
        if path is not None:
            verdict.keep_others(given.manifest.paths, earlier)
        elif ROUTER in workshop.parts:
            measure_router(verdict, parses_of_dev(workshop.parts[ROUTER], fitter.dev, given.folder))
        verdict.publish()
    return {each: verdict.bleu(each) for each in paths}


def _genre_numbers(system: SystemFolder, genre: str | int | None) -> list[int]:
    if genre in (None, "none"):
        return []
    if genre == "all" and system.genre_count:
        return list(range(system.genre_count))
    return [system.genre_number(str(genre))]


def _dev_set(system: SystemFolder, files: DevFiles) -> DevSet:
    pipeline = load_pipeline(system.part("text").folder)
    if isinstance(pipeline, RawText):
        for text in files.surveys:
            check_languages(text, pipeline.source.code, pipeline.target.code)
    return files.prepared(pipeline)
