"""The system of an experiment. Training resumes and skips steps by itself, by the content of its inputs."""

from pathlib import Path
from tempfile import TemporaryDirectory

from semdecode.assembly.recipe import Recipe
from semdecode.assembly.train import train_system
from semdecode.runs.experiment import Experiment
from semdecode.runs.plan import Sentences
from semdecode.storage.atomic import write_lines
from semdecode.tuning.options import TuningOptions
from semdecode.workers import Workers


def train(experiment: Experiment, dev: Sentences, out: Path, workers: Workers, moses: str | None) -> None:
    assert experiment.train
    with TemporaryDirectory(prefix="semdecode-") as scratch:
        dev_source, *dev_targets = _plain_files(experiment, dev, Path(scratch))
        flags = dict(experiment.train)
        recipe = Recipe(
            form=flags.pop("recipe"),
            **flags,
            source_lang=experiment.source_lang,
            target_lang=experiment.target_lang,
            dev_source=dev_source,
            dev_targets=dev_targets,
            moses=moses,
            scheduler=workers.scheduler,
            tuning=TuningOptions(**dict(experiment.tune), seed=experiment.seed, threads=workers.threads),
        )
        train_system(recipe, out)


def _plain_files(experiment: Experiment, dev: Sentences, scratch: Path) -> list[Path]:
    """The dev source and each reference, a sentence a line. Plain files serve as they are, so messages name them."""
    assert experiment.dev and dev.references
    if dev.file.format == "plain" and dev.references.docs is None:
        return [experiment.dev.source, *experiment.dev.references]
    sentences = dev.references.sentences
    width = max(map(len, sentences))  # where a translator left a sentence out, another reference is repeated
    columns = [dev.references.select(dev.lines), *([each[at % len(each)] for each in sentences] for at in range(width))]
    files = [scratch / name for name in ("dev.source", *(f"dev.reference{at + 1}" for at in range(width)))]
    for file, lines in zip(files, columns, strict=True):
        write_lines(file, lines)
    return files
