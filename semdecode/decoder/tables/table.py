"""The arrays of a phrase, rule or reordering table. They do not depend on any weights."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.text.vocabulary import Vocabulary

PREFIX_ONLY = -1
"""In place of a run: longer source sides start with this one, but it has no rows itself."""

STEP = 1 / 16  # of a natural log
UNCHANGED = 128


class Changes(NamedTuple):
    """What a genre adds to the scores of a table that all genres share. Scores that the table lacks start at 0."""

    steps: NDArray[np.uint8]  # UNCHANGED plus the number of steps, for each column from `first_column` on
    rows: NDArray[np.int32] | None  # for each row of the table, its row of `steps`; None if that is the same
    first_column: int


@dataclass(frozen=True)
class Table:
    """Rows keep the order of their file. A run is a stretch of rows with the same source side.

    A source side's key is `extend_key` folded over the hashes of its words, from `EMPTY_KEY`. `index` is an
    open-addressing table that holds every source side and every prefix of one: look from slot
    `multiply_high(key, len(index))` onwards, wrapping, until the key or an empty slot (key 0) is met.
    In a rule table, gaps such as `[X][X]` and the closing label are words like any other.
    """

    index: NDArray[np.int64]  # (slots, 2): key, then the first run or PREFIX_ONLY
    next_run: NDArray[np.int32]  # per run: a later one with the same source side, or -1
    run_rows: NDArray[np.int64]  # run i has the rows run_rows[i] to run_rows[i + 1] - 1
    source_offsets: NDArray[np.int64]  # per run, and one more: into source_words
    source_words: NDArray[np.int32]
    target_offsets: NDArray[np.int64]  # per row, and one more: into target_words
    target_words: NDArray[np.int32]
    scores: NDArray[np.float32]  # (rows, columns): max(ln p, -100)
    alignments: NDArray[np.int32]  # per row, an id in alignment_vocabulary; empty in a reordering table
    source_vocabulary: Vocabulary
    target_vocabulary: Vocabulary
    alignment_vocabulary: Vocabulary  # each "word" is a whole alignment, such as "0-0 1-2" or ""
    changes: Changes | None = None

    @property
    def columns(self) -> int:
        return int(self.changes.first_column + self.changes.steps.shape[1] if self.changes else self.scores.shape[1])

    def scores_of(self, rows: NDArray[np.int64]) -> NDArray[np.float32]:
        scores = np.pad(self.scores[rows], ((0, 0), (0, self.columns - self.scores.shape[1])))
        if self.changes:
            steps = self.changes.steps[rows if self.changes.rows is None else self.changes.rows[rows]]
            scores[:, self.changes.first_column :] += STEP * (steps.astype(np.float32) - UNCHANGED)
        return scores
