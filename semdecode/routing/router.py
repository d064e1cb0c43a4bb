"""A trained router, and its folder of JSON and arrays."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from moses_wrappers.errors import UserError
from semdecode.routing.features import Kind, Lexicon, SourceFeatures
from semdecode.routing.regressor import Regressor, Scaler
from semdecode.storage.arrays import load_array, save_array
from semdecode.storage.atomic import write_lines
from semdecode.text.syntax import Parse

FORMAT = 1

_RECORD, _LEXICON = "router.json", "lexicon.json"


class Route(NamedTuple):
    path: str
    predicted: dict[str, float]  # each path's sentence BLEU, from 0 to 100
    features: dict[str, float]


@dataclass(frozen=True)
class Router:
    """Leaves the first path for another whose margin over it exceeds `threshold`. Threads may share one."""

    features: SourceFeatures
    scaler: Scaler
    quality: Mapping[str, Regressor]  # of sentence BLEU, by path, the better fixed path first
    margins: Mapping[str, Regressor]  # for the other paths; without them a margin is the difference in quality
    threshold: float | None  # None keeps to the first path

    @property
    def kind(self) -> Kind:
        return self.features.kind

    def route(self, tokens: Sequence[str], parse: Parse | None = None) -> Route:
        """Choose the path for a prepared line. A router of the kind "parse" refuses to do without its parse."""
        values = self.features.values(tokens, parse)
        point = self.scaler.apply(values)
        quality = {path: regressor.predict(point) for path, regressor in self.quality.items()}
        first, *others = quality
        margins = {
            path: self.margins[path].predict(point) if self.margins else quality[path] - quality[first]
            for path in others
        }
        scores = {first: float("inf") if self.threshold is None else self.threshold} | margins
        predicted = {path: min(max(value, 0.0), 100.0) for path, value in quality.items()}
        features = dict(zip(self.features.names, map(float, values), strict=True))
        return Route(max(scores, key=scores.__getitem__), predicted, features)


def save_router(folder: Path, router: Router, lexicon: Lexicon) -> None:
    """The record comes last, so an unfinished folder does not load."""
    write_lines(folder / _LEXICON, [json.dumps(vars(lexicon), ensure_ascii=False)])
    record = {
        "format": FORMAT,
        "kind": router.kind,
        "features": router.features.names,
        "means": router.scaler.means.tolist(),
        "factors": router.scaler.factors.tolist(),
        "quality": _save_regressors(folder, "quality", router.quality),
        "margins": _save_regressors(folder, "margin", router.margins),
        "threshold": router.threshold,
    }
    write_lines(folder / _RECORD, [json.dumps(record, indent=1)])


def load_router(folder: Path) -> Router:
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        if record["format"] != FORMAT:
            found = f"this router has format {record['format']}, and this semdecode reads format {FORMAT}"
            raise UserError(f"{found}; upgrade semdecode or train the system again", folder)
        features = SourceFeatures(Lexicon(**json.loads((folder / _LEXICON).read_bytes())), record["kind"])
        if record["features"] != features.names:
            raise UserError("this router was trained on other features; train the system again", folder)
        return _checked_router(folder, record, features)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise UserError("this router is missing or damaged; copy or train the system again", folder) from None


def _checked_router(folder: Path, record: Mapping[str, Any], features: SourceFeatures) -> Router:
    width = len(features.names)
    scaler = Scaler(*(np.array(record[name], np.float64).reshape(width) for name in ("means", "factors")))
    quality = _load_regressors(folder, "quality", record["quality"], width)
    margins = _load_regressors(folder, "margin", record["margins"], width)
    if not quality or list(margins) not in ([], list(quality)[1:]):
        raise ValueError
    return Router(features, scaler, quality, margins, None if (least := record["threshold"]) is None else float(least))


def _save_regressors(folder: Path, role: str, regressors: Mapping[str, Regressor]) -> dict[str, Any]:
    for path, regressor in regressors.items():
        save_array(folder, f"{role}.{path}.coefficients", regressor.coefficients)
        save_array(folder, f"{role}.{path}.support", regressor.support.ravel())
    return {
        path: {"intercept": regressor.intercept, "gamma": regressor.gamma, "slopes": regressor.slopes.tolist()}
        for path, regressor in regressors.items()
    }


def _load_regressors(folder: Path, role: str, records: Mapping[str, Any], width: int) -> dict[str, Regressor]:
    """Reshaping checks the sizes, which the kernels take on trust."""
    regressors = {}
    for path, record in records.items():
        coefficients = load_array(folder, f"{role}.{path}.coefficients").astype(np.float32).ravel()
        support = load_array(folder, f"{role}.{path}.support").astype(np.float32).reshape(width, len(coefficients))
        slopes = np.array(record["slopes"], np.float64).reshape(width)
        regressors[path] = Regressor(float(record["intercept"]), float(record["gamma"]), slopes, coefficients, support)
    return regressors
