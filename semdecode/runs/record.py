"""What it takes to repeat a run: versions, settings, seeds and the hashes of the inputs."""

import hashlib
import platform
from importlib import metadata
from pathlib import Path

from moses_wrappers.child import find_program
from semdecode import __version__
from semdecode.runs.reading import ExperimentFile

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
        "inputs": {str(path): _sha256(path) for path in inputs},
    }


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
