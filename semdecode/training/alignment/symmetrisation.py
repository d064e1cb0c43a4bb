"""Moses's heuristics for joining the links of two directions (Koehn et al. 2003)."""

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.kernels.jit import inline, kernel, routine
from semdecode.kernels.structs import Ptr, Struct, i32, i64, u8
from semdecode.training.links import Alignments

_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))  # target, source
_NEVER = 3

# How many neighbours to grow into; then how many unlinked words a link needs to be added at the end, first if a target
# word chose it, then if a source word did.
_RULES = {
    "intersect": (0, _NEVER, _NEVER),
    "union": (0, 0, 0),
    "tgttosrc": (0, 0, _NEVER),
    "srctotgt": (0, _NEVER, 0),
    "grow": (4, _NEVER, _NEVER),
    "grow-final": (4, 1, 1),
    "grow-final-and": (4, 2, 2),
    "grow-diag": (8, _NEVER, _NEVER),
    "grow-diag-final": (8, 1, 1),
    "grow-diag-final-and": (8, 2, 2),
}
HEURISTICS = tuple(_RULES)


class _Grid(Struct):
    """One sentence pair, and the links accepted so far."""

    source_length: i64
    target_length: i64
    source_of_target: Ptr[i32]
    target_of_source: Ptr[i32]
    links: Ptr[u8]  # a row for each target word
    source_linked: Ptr[u8]
    target_linked: Ptr[u8]


def check_heuristic(heuristic: str) -> None:
    if heuristic not in _RULES:
        raise UserError(f"there is no symmetrisation heuristic {heuristic!r}; choose one of {', '.join(HEURISTICS)}")


def symmetrise(
    source_of_target: NDArray[np.int32],
    target_of_source: NDArray[np.int32],
    source_lengths: NDArray[np.int64],
    target_lengths: NDArray[np.int64],
    heuristic: str,
) -> Alignments:
    """Join two directions. Each gives every word of its side's text a position in the other sentence, or -1."""
    check_heuristic(heuristic)
    longest = int(max(source_lengths.max(initial=0), target_lengths.max(initial=0)))
    grid = _Grid(
        source_of_target=source_of_target,
        target_of_source=target_of_source,
        links=np.zeros(longest * longest, np.uint8),
        source_linked=np.zeros(longest, np.uint8),
        target_linked=np.zeros(longest, np.uint8),
    )
    source, target = np.empty((2, len(source_of_target) + len(target_of_source)), np.int16)
    offsets = np.zeros(len(source_lengths) + 1, np.int64)
    _join_all(grid, source_lengths, target_lengths, _RULES[heuristic], source, target, offsets)
    return Alignments(source[: offsets[-1]].copy(), target[: offsets[-1]].copy(), offsets)


@kernel
def _join_all(
    grid: _Grid,
    source_lengths: NDArray[np.int64],
    target_lengths: NDArray[np.int64],
    rule: tuple[int, int, int],
    source: NDArray[np.int16],
    target: NDArray[np.int16],
    offsets: NDArray[np.int64],
) -> None:
    size = 0
    for pair in range(len(source_lengths)):
        grid.source_length, grid.target_length = source_lengths[pair], target_lengths[pair]
        _join(grid, rule[0], rule[1], rule[2])
        for t in range(grid.target_length):
            for s in range(grid.source_length):
                if grid.links[t * grid.source_length + s]:
                    source[size], target[size] = s, t
                    size += 1
                    _set(grid, s, t, False)
        offsets[pair + 1] = size
        grid.source_of_target = grid.source_of_target + grid.target_length
        grid.target_of_source = grid.target_of_source + grid.source_length


@routine
def _join(grid: _Grid, neighbours: int, needed_by_target: int, needed_by_source: int) -> None:
    for t in range(grid.target_length):
        s = grid.source_of_target[t]
        if s >= 0 and grid.target_of_source[s] == t:
            _set(grid, s, t, True)
    while _grow(grid, neighbours):
        pass
    for t in range(grid.target_length):
        s = grid.source_of_target[t]
        if s >= 0 and _unlinked_words(grid, s, t) >= needed_by_target:
            _set(grid, s, t, True)
    for t in range(grid.target_length):
        for s in range(grid.source_length):
            if grid.target_of_source[s] == t and _unlinked_words(grid, s, t) >= needed_by_source:
                _set(grid, s, t, True)


@routine
def _grow(grid: _Grid, neighbours: int) -> bool:
    """Sweep the links once, adding each neighbour that a direction proposes and that has an unlinked word."""
    grown = False
    for row in range(grid.target_length):
        for column in range(grid.source_length):
            for neighbour in range(neighbours if grid.links[row * grid.source_length + column] else 0):
                t, s = row + _NEIGHBOURS[neighbour][0], column + _NEIGHBOURS[neighbour][1]
                if _is_proposed(grid, s, t) and _unlinked_words(grid, s, t):
                    _set(grid, s, t, True)
                    grown = True
    return grown


@inline
def _is_proposed(grid: _Grid, s: int, t: int) -> bool:
    inside = 0 <= s < grid.source_length and 0 <= t < grid.target_length
    return inside and (grid.source_of_target[t] == s or grid.target_of_source[s] == t)


@inline
def _unlinked_words(grid: _Grid, s: int, t: int) -> int:
    return 2 - grid.source_linked[s] - grid.target_linked[t]


@inline
def _set(grid: _Grid, s: int, t: int, linked: bool) -> None:
    grid.links[t * grid.source_length + s] = grid.source_linked[s] = grid.target_linked[t] = linked
