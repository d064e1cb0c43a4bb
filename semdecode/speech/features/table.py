"""Features as a table, for spreadsheets and data frames."""

import codecs
import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semdecode.speech.features.extraction import NAMES
from semdecode.storage.atomic import atomic_file

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_table(
    path: Path,
    lists: Iterable[tuple[str, Sequence[str], Sequence[str], NDArray[np.float64]]],
    names: Sequence[str] = NAMES,
) -> None:
    """Write a row for each hypothesis. A list is its utterance's id, its hypotheses, their translations and features.

    A name with .csv gets commas and the byte order mark that Excel needs, any other gets tabs. Text is always quoted,
    and an apostrophe goes before any that a spreadsheet would run as a formula.
    """
    is_csv = ".csv" in path.name.lower()
    with atomic_file(path) as file:
        stream = codecs.getwriter("utf-8-sig" if is_csv else "utf-8")(file)
        delimiter = "," if is_csv else "\t"
        writer = csv.writer(stream, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerow(["utterance", "rank", "hypothesis", "translation", *names])
        for name, hypotheses, translations, rows in lists:
            for rank, (heard, translation, row) in enumerate(zip(hypotheses, translations, rows, strict=True), 1):
                writer.writerow([_as_text(name), rank, _as_text(heard), _as_text(translation), *row.tolist()])


def _as_text(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
