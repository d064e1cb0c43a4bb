"""Finding the score that cuts a list down to a given size."""

from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, f64


@inline
def _move_forward(scores: Ptr[f64], start: int, stop: int, pivot: float, also_equal: bool) -> int:
    """Gather the scores above the pivot at `start`, without a branch to mispredict; return where they end."""
    end = start
    for at in range(start, stop):
        score = scores[at]
        scores[at] = scores[end]
        scores[end] = score
        end += not score < pivot if also_equal else score > pivot
    return end


@routine
def cutoff(scores: Ptr[f64], count: int, keep: int) -> tuple[float, int]:
    """Return the lowest of the `keep` highest scores, and how many of those equal it. Reorders the scores."""
    start, stop = 0, count
    while True:
        first, middle, last = scores[start], scores[(start + stop) >> 1], scores[stop - 1]
        pivot = max(min(first, middle), min(max(first, middle), last))
        above = _move_forward(scores, start, stop, pivot, False)
        if above >= keep:
            stop = above
        else:
            start = _move_forward(scores, above, stop, pivot, True)
            if start >= keep:
                return pivot, keep - above
