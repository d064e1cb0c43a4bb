"""What it takes to repeat a run: versions, settings, seeds and the hashes of the inputs."""

import platform
from importlib import metadata
from pathlib import Path

from moses_wrappers.child import find_program
from semdecode import __version__
from semdecode.runs.reading import ExperimentFile
from semdecode.storage.digests import content_digest

_LIBRARIES = "numpy numba llvmlite scipy scikit-learn gensim nltk sacrebleu sacremoses stanza distributed"


def provenance(file: ExperimentFile, moses: str | None) -> dict[str, object]:
    versions = {"semdecode": __version__, "python": platform.python_version()}
    versions |= {name: found.version for name in _LIBRARIES.split() for found in metadata.distributions(name=name)}
    inputs = [*file.inputs, *([Path(find_program(moses)).absolute()] if moses else [])]
    return {
        "versions": versions,
        "platform": platform.platform(),
        "seed": file.experiment.seed,
        "experiment": file.experiment.model_dump(mode="json"),
        "moses": moses,
        "inputs": {str(path): content_digest(path) for path in inputs},
    }
