"""Three scores that rules have beyond Moses's four. Each is a count k, which a text table shows as e to the k."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from semdecode.training.pair_records import ONE
from semdecode.training.scoring import ExtraScore, Rows


def rule_scores(source_gap: int) -> tuple[ExtraScore, ...]:
    return _is_rare, partial(_moves_a_gap, gap=source_gap), _unlinked_source_words


def _is_rare(rows: Rows) -> NDArray[np.bool_]:
    """Tuning can then choose the discount, which by Good-Turing is too harsh for fractional counts."""
    return rows.counts <= ONE


def _moves_a_gap(rows: Rows, gap: int) -> NDArray[np.bool_]:
    """Whether a gap's link crosses another. Nothing else tells chart search a reordering from a monotone step."""
    gaps = (rows.sources == gap) @ (1 << np.arange(rows.sources.shape[1], dtype=np.int32))
    moves = np.zeros(len(gaps), np.bool_)
    earlier, before_gaps = np.zeros_like(gaps), np.zeros_like(gaps)
    for linked in rows.links.T.copy():  # sets of source positions, from the first target position on
        own = linked & gaps
        moves |= (own > 0) & (earlier > own) | (linked & before_gaps > 0)
        earlier |= linked
        before_gaps |= (own - 1).clip(min=0)
    return moves


def _unlinked_source_words(rows: Rows) -> NDArray[np.int64]:
    linked = np.bitwise_count(np.bitwise_or.reduce(rows.links, axis=1))
    return np.asarray(np.count_nonzero(rows.sources >= 0, axis=1) - linked)
