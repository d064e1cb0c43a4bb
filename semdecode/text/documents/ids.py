"""Files with a document id for each line of a text. A run of lines with one id is a document."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.text.characters import normalise
from semdecode.text.lines import Source, name_of, read_lines


def read_ids(file: Source, lines: int | None = None) -> list[str]:
    """A line with no id is a document of its own. `lines` is the length of the text, if it is to be checked."""
    ids = [normalise(line).strip() or f" {number}" for number, line in enumerate(read_lines(file), 1)]
    if lines not in (None, len(ids)):
        raise UserError(f"has {len(ids):,} document ids for {lines:,} lines; give one for each", name_of(file))
    return ids


def document_numbers(ids: Sequence[str]) -> NDArray[np.int64]:
    return np.cumsum([at > 0 and name != ids[at - 1] for at, name in enumerate(ids)], dtype=np.int64)
