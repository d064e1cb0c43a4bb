"""Corpus BLEU along a line in weight space, exactly (Och, 2003).

Along `weights + step * direction`, the score of an entry is a straight line, and a sentence's choice changes only at
the corners of the upper envelope of its lines. So BLEU is a step function, found by one sweep over all corners.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.evaluation.bleu import COUNTS, bleu
from semdecode.kernels.jit import inline, kernel, routine
from semdecode.tuning.pool import Pool, Vector, score_entries


class Profile(NamedTuple):
    """For steps from edges[i] to edges[i + 1], BLEU is scores[i]. A plateau may have no width."""

    edges: Vector
    scores: Vector


class _Lines(NamedTuple):
    """The entries of one sentence."""

    scores: Vector
    slopes: Vector
    candidates: NDArray[np.int64]  # those that may lie on the envelope


class _Corners(NamedTuple):
    """At steps[i], the entry after[i] overtakes before[i]."""

    steps: Vector
    before: NDArray[np.int64]
    after: NDArray[np.int64]


def bleu_along(pool: Pool, weights: Vector, direction: Vector, least: float, most: float) -> Profile:
    """BLEU for all steps from `least` to `most`, which lie on either side of 0."""
    scores = pool.scratch()
    lines = _Lines(scores, np.empty_like(scores), np.empty(len(scores), np.int64))
    corners = _Corners(np.empty(pool.size), np.empty(pool.size, np.int64), np.empty(pool.size, np.int64))
    totals = np.zeros(COUNTS)
    found = _find_corners(pool, weights, direction, least, most, lines, corners, totals)
    order = np.argsort(corners.steps[:found])
    profile = Profile(np.concatenate([[least], corners.steps[order].clip(least, most), [most]]), np.empty(found + 1))
    _sweep(pool.counts, corners.before[order], corners.after[order], totals, profile.scores)
    return profile


@kernel
def _find_corners(
    pool: Pool,
    weights: Vector,
    direction: Vector,
    least: float,
    most: float,
    lines: _Lines,
    corners: _Corners,
    totals: Vector,
) -> int:
    """Record the corners of all envelopes, and sum the counts of the entries chosen before the first corner."""
    found = 0
    for sentence in range(len(pool.offsets) - 1):
        size = score_entries(pool, sentence, weights, lines.scores)
        if size == 0:
            continue
        score_entries(pool, sentence, direction, lines.slopes)
        start = pool.offsets[sentence]
        top, middle, last = _highest(lines, size, least, most)
        for count in range(COUNTS):
            totals[count] += pool.counts[start + top, count]
        size = _shortlist(lines, size, top, middle, last)
        step = least
        while lines.slopes[top] < lines.slopes[last]:
            following, size = _next_on_envelope(lines, size, top)
            step = max(step, _crossing(lines, top, following))
            corners.steps[found], corners.before[found], corners.after[found] = step, start + top, start + following
            found += 1
            top = following
    return found


@routine
def _highest(lines: _Lines, size: int, least: float, most: float) -> tuple[int, int, int]:
    """The highest lines at the least step, at 0 and at the greatest step."""
    first = middle = last = 0
    at_least = at_zero = at_most = -np.inf
    for line in range(size):
        score, slope = lines.scores[line], lines.slopes[line]
        if score + least * slope > at_least:
            first, at_least = line, score + least * slope
        if score > at_zero:
            middle, at_zero = line, score
        if score + most * slope > at_most:
            last, at_most = line, score + most * slope
    return first, middle, last


@routine
def _shortlist(lines: _Lines, size: int, first: int, middle: int, last: int) -> int:
    """Keep the few lines that rise above the envelope of these three, as they must at one of its two corners."""
    left, right = _crossing(lines, first, middle), _crossing(lines, middle, last)
    kept = 0
    for line in range(size):
        lead, gain = lines.scores[line] - lines.scores[middle], lines.slopes[line] - lines.slopes[middle]
        if max(lead + left * gain, lead + right * gain) > 0 or line in (middle, last):
            lines.candidates[kept] = line
            kept += 1
    return kept


@routine
def _next_on_envelope(lines: _Lines, size: int, top: int) -> tuple[int, int]:
    """The first candidate to overtake `top`, and the number of those that ever will, which alone are kept."""
    following, soonest, kept = top, np.inf, 0
    for at in range(size):
        line = lines.candidates[at]
        if lines.slopes[line] > lines.slopes[top]:
            step = _crossing(lines, top, line)
            if step < soonest or kept == 0:
                following, soonest = line, step
            lines.candidates[kept] = line
            kept += 1
    return following, kept


@inline
def _crossing(lines: _Lines, flatter: int, steeper: int) -> float:
    gain = lines.slopes[steeper] - lines.slopes[flatter]
    return float((lines.scores[flatter] - lines.scores[steeper]) / gain) if gain > 0 else 0.0


@kernel
def _sweep(
    counts: NDArray[np.int32], before: NDArray[np.int64], after: NDArray[np.int64], totals: Vector, scores: Vector
) -> None:
    for plateau in range(len(scores)):
        scores[plateau] = bleu(totals, 0.0)
        if plateau < len(before):
            for count in range(COUNTS):
                totals[count] += counts[after[plateau], count] - counts[before[plateau], count]
