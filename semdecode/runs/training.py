"""The system of an experiment. Training resumes and skips steps by itself, by the content of its inputs."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from semdecode.assembly.recipe import Recipe
from semdecode.assembly.train import train_system
from semdecode.runs.plan import Sentences
from semdecode.storage.atomic import write_lines
from semdecode.workers import Workers


def train(recipe: Recipe, dev: Sentences, out: Path, workers: Workers, moses: str | None) -> None:
    assert dev.references
    tuning = replace(recipe.tuning, threads=workers.threads)
    recipe = replace(recipe, moses=moses, scheduler=workers.scheduler, tuning=tuning)
    with TemporaryDirectory(prefix="semdecode-") as scratch:
        if dev.file.format != "plain" or dev.references.docs is not None:  # else messages can name the user's files
            source, *targets = _plain_files(dev, Path(scratch))
            recipe = replace(recipe, dev_source=source, dev_targets=targets)
        train_system(recipe, out)


def _plain_files(dev: Sentences, scratch: Path) -> list[Path]:
    """The dev source and each reference, a sentence a line."""
    assert dev.references
    sentences = dev.references.sentences
    width = max(map(len, sentences))  # where a translator left a sentence out, another reference is repeated
    columns = [dev.references.select(dev.lines), *([each[at % len(each)] for each in sentences] for at in range(width))]
    files = [scratch / name for name in ("dev.source", *(f"dev.reference{at + 1}" for at in range(width)))]
    for file, lines in zip(files, columns, strict=True):
        write_lines(file, lines)
    return files
