"""Files with a document id for each line of a text. A run of lines with one id is a document."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.text.characters import normalise
from semdecode.text.lines import Source, name_of, read_lines


def read_ids(file: Source, lines: int | None = None) -> list[str]:
    """A line with no id is a document of its own. `lines` is the length of the text, if it is to be checked."""
    ids = [normalise(line).strip() or f" {number}" for number, line in enumerate(read_lines(file), 1)]
    if lines is not None and all(name[0] == " " for name in ids[lines:]):  # blank lines at the end
        del ids[lines:]
    if lines not in (None, len(ids)):
        raise UserError(f"has {len(ids):,} document ids for {lines:,} lines; give one for each", name_of(file))
    return ids


def documents(lines: Iterable[str], docs: Iterable[str]) -> Iterator[list[str]]:
    """The lines of one document after another."""
    return ([line for line, _ in run] for _, run in groupby(with_ids(lines, docs), itemgetter(1)))


def with_ids(lines: Iterable[str], docs: Iterable[str]) -> Iterator[tuple[str, str]]:
    for number, (line, doc) in enumerate(zip_longest(lines, docs), 1):
        if line is None or doc is None:
            problem = "more" if line is None else "fewer"
            raise UserError(f"there are {problem} document ids than lines; give one for each", line=number)
        yield line, doc


def document_numbers(ids: Sequence[str]) -> NDArray[np.int64]:
    return np.cumsum([at > 0 and name != ids[at - 1] for at, name in enumerate(ids)], dtype=np.int64)
