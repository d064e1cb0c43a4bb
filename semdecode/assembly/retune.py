"""Tuning a finished system on another dev set."""

from collections.abc import Sequence
from pathlib import Path

from moses_wrappers.child import find_program
from semdecode.assembly.fitting import Fitter
from semdecode.assembly.inputs import DevFiles, spool_folder
from semdecode.assembly.recipe import File
from semdecode.assembly.workshop import open_workshop
from semdecode.folder.layout import SystemFolder
from semdecode.folder.manifest import SearchPath
from semdecode.text.pairs import check_languages
from semdecode.text.pipeline import RawText, load_pipeline
from semdecode.tuning.options import TuningOptions


def tune_system(
    system: File,
    source: File,
    references: Sequence[File],
    options: TuningOptions | None = None,
    *,
    path: str | None = None,
    out: File | None = None,
    moses: File | None = None,
) -> dict[SearchPath, float]:
    """Tune one path or all, in place or into the folder `out`, and return their BLEU on tokens.

    The texts are as `translate` takes and gives them. If all paths are tuned, the best becomes the default.
    """
    given = SystemFolder(system)
    paths = given.manifest.paths if path is None else [given.choose(path)]
    if moses:
        find_program(moses)
    with spool_folder() as spool, open_workshop(given.folder if out is None else Path(out)) as workshop:
        given = SystemFolder(system)  # it may have changed before we had the lock
        pipeline, files = load_pipeline(given.part("text").folder), DevFiles(source, references, spool)
        if isinstance(pipeline, RawText):
            for text in files.surveys:
                check_languages(text, pipeline.source.code, pipeline.target.code)
        fitter = Fitter(workshop, files.prepared(pipeline), options or TuningOptions(), moses)
        for step in given.manifest.parts:
            workshop.keep(step, given.part(step))
        scores = {each: fitter.refit(each, given.ini(given.choose(each))) for each in paths}
        workshop.publish(given.manifest.paths if path else sorted(scores, key=scores.__getitem__, reverse=True))
    return scores
