"""What the black-box features know of the training text, and its folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.folder.manifest import LaterFormatError
from semdecode.lm.load import load_lm
from semdecode.lm.probing import ProbingModel
from semdecode.speech.features.tags import Taggers
from semdecode.storage.arrays import load_array, save_array

FORMAT = 1
RECORD = "resources.json"
LMS = ("source.lm", "target.lm", "tags.lm")
ORDERS = (1, 2, 3)
THRESHOLDS = (0.01, 0.05, 0.1, 0.2, 0.5)  # of the probability of a word's translation


class Lookup(NamedTuple):
    """Values, or rows of them, by sorted 64-bit keys."""

    keys: NDArray[np.int64]
    values: NDArray[Any]

    def find(self, keys: NDArray[np.int64]) -> NDArray[Any]:
        """Zeros for the keys that it lacks."""
        found = np.zeros((len(keys), *self.values.shape[1:]), self.values.dtype)
        if len(self.keys):
            places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
            known = self.keys[places] == keys
            found[known] = self.values[places[known]]
        return found


@dataclass(frozen=True)
class Resources:
    source_lm: ProbingModel
    target_lm: ProbingModel
    tag_lm: ProbingModel  # of the target's tags, or without taggers of its classes
    counts: list[Lookup]  # of the source n-grams of each order, by `Sentences.ngrams`
    quartiles: list[list[float]]  # for each order, the highest counts of the first three
    translations: Lookup  # by a source word's hash: how many lie above each threshold
    function_words: tuple[Lookup, Lookup]  # by hash, for source and target
    classes: Lookup  # by a target word's hash
    taggers: Taggers | None


def save_lookup(folder: Path, name: str, keys: NDArray[np.int64], values: NDArray[Any]) -> None:
    order = keys.argsort()
    save_array(folder, f"{name}.keys", keys[order])
    save_array(folder, f"{name}.values", values[order])


def load_lookup(folder: Path, name: str) -> Lookup:
    lookup = Lookup(load_array(folder, f"{name}.keys"), load_array(folder, f"{name}.values"))
    if len(lookup.keys) != len(lookup.values):
        raise UserError(f"the arrays of {name} do not belong together; train the reranker again", folder)
    return lookup


def load_resources(folder: Path, taggers: Taggers | None = None) -> Resources:
    """Map what `build_resources` wrote. Give taggers if, and only if, it had them."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if record["format"] != FORMAT:
            raise LaterFormatError(f"format {record['format']}", folder)
        tagged, quartiles = record["tagged"], np.array(record["quartiles"], float).reshape(len(ORDERS), 3).tolist()
    except (OSError, ValueError, KeyError, TypeError):
        raise UserError("is missing or damaged; train the reranker again", folder / RECORD) from None
    if tagged != (taggers is not None):
        remedy = "with a tagger; give the same --parser" if tagged else "without a tagger; leave out --parser"
        raise UserError(f"the reranker was trained {remedy}", folder)
    source_lm, target_lm, tag_lm = (load_lm(folder / name) for name in LMS)
    return Resources(
        source_lm,
        target_lm,
        tag_lm,
        [load_lookup(folder, f"{order}-grams") for order in ORDERS],
        quartiles,
        load_lookup(folder, "translations"),
        (load_lookup(folder, "source-function-words"), load_lookup(folder, "target-function-words")),
        load_lookup(folder, "classes"),
        taggers,
    )
