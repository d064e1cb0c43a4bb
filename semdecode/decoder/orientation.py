"""Lexical reordering: how a step is classified, and which scores each class selects.

An orientation packs three two-bit directions: against the previous phrase, against the previous block (Galley and
Manning 2008), and as the hierarchical forward model sees it. Every kind of reordering model is a function of these, so
the search works out one number per step, whatever the models are.
"""

from collections.abc import Sequence

from moses_wrappers.model import CLASS_OF_DIRECTION, LexicalReordering
from semdecode.kernels.jit import inline

MONOTONE, SWAP, LEFT, RIGHT = range(4)
ORIENTATIONS = 64
NO_COLUMN = -1


@inline
def direction(previous_start: int, previous_stop: int, start: int, stop: int) -> int:
    if start >= previous_stop:
        return MONOTONE if start == previous_stop else RIGHT
    return SWAP if stop == previous_start else LEFT


@inline
def pack(to_phrase: int, to_block: int, room_left: bool, room_right: bool) -> int:
    """`room_left` and `room_right` say whether the words beside the previous phrase are still uncovered."""
    onward = to_phrase
    if to_phrase == RIGHT and room_right:
        onward = MONOTONE
    if to_phrase == LEFT and room_left:
        onward = SWAP
    return to_phrase | to_block << 2 | onward << 4


def backward_columns(model: LexicalReordering) -> list[int]:
    """For each orientation, the column that is read from the new phrase's row."""
    return _columns(model, shift=2 * model.hierarchical, first=0) if model.backward else [NO_COLUMN] * ORIENTATIONS


def forward_columns(model: LexicalReordering) -> list[int]:
    """For each orientation, the column that is read from the previous phrase's row."""
    first = model.backward * (1 if model.collapsed else model.class_count)  # the 1 is a quirk of Moses
    return _columns(model, 4 * model.hierarchical, first) if model.forward else [NO_COLUMN] * ORIENTATIONS


def _columns(model: LexicalReordering, shift: int, first: int) -> list[int]:
    return [first + CLASS_OF_DIRECTION[model.classes][packed >> shift & 3] for packed in range(ORIENTATIONS)]


def classify(columns: Sequence[Sequence[int]]) -> tuple[list[int], list[int]]:
    """Group the orientations that read the same column in every model.

    Returns each orientation's class, and one orientation of each class. Class 0 is the monotone one.
    """
    signatures = [tuple(model[_nearest_possible(packed)] for model in columns) for packed in range(ORIENTATIONS)]
    distinct = list(dict.fromkeys(signatures))
    examples = [_nearest_possible(signatures.index(signature)) for signature in distinct]
    return [distinct.index(signature) for signature in signatures], examples


def _nearest_possible(packed: int) -> int:
    onward = packed >> 4
    return pack(packed & 3, packed >> 2 & 3, onward == SWAP, onward == MONOTONE)
