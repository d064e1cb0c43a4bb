"""A loaded model as kernels see it.

Kernels keep feature values, and weights, in a vector of their own: first the four counts below, then the input scores,
then a stretch for each table and LM. A feature that the ini leaves out has weight 0 there.
"""

from semdecode.kernels.structs import Ptr, Struct, f32, i32, i64, u8
from semdecode.lm.lookup import Lm

WORDS, PHRASES, UNKNOWNS, DISTORTION, INPUT_SCORES = range(5)
UNKNOWN_WORD_VALUE = -100.0


class Words(Struct):
    """A `Vocabulary`."""

    text: Ptr[u8]
    offsets: Ptr[i64]
    hashes: Ptr[i64]


class TableView(Struct):
    """A `Table`."""

    index: Ptr[i64]
    slots: i64
    next_run: Ptr[i32]
    run_rows: Ptr[i64]
    target_offsets: Ptr[i64]
    target_words: Ptr[i32]
    vocabulary: Words
    alignments: Ptr[i32]
    alignment_vocabulary: Words
    scores: Ptr[f32]
    stored_columns: i64
    changes: Ptr[u8]  # the three fields of `Changes`; null if there are none
    change_rows: Ptr[i32]
    first_changed: i64
    columns: i64
    first_value: i64
    limit: i64


class Reading(Struct):
    """How one direction of a reordering model scores a step."""

    columns: Ptr[i32]  # per orientation: the column to read, or NO_COLUMN
    values: Ptr[i32]  # per orientation: the feature value to add it to


class ReorderingView(Struct):
    table: TableView
    has_target: i64
    default_scores: Ptr[f32]  # may be null
    backward: Reading
    forward: Reading


class Classes(Struct):
    """The orientations that no reordering model tells apart, in one direction."""

    count: i64
    of_orientation: Ptr[i32]
    examples: Ptr[i32]  # an orientation of each class


class LmView(Struct):
    lm: Lm
    first_value: i64  # the natural log probability, then the number of unknown words


class PathView(Struct):
    tables: Ptr[i32]
    table_count: i64
    backoff: i64
    max_span: i64


class ModelView(Struct):
    tables: Ptr[TableView]
    table_count: i64
    paths: Ptr[PathView]
    path_count: i64
    reorderings: Ptr[ReorderingView]
    reordering_count: i64
    backward: Classes
    forward: Classes
    uses_blocks: i64  # some model is hierarchical and backward
    lms: Ptr[LmView]
    lm_count: i64
    input_score_count: i64
    value_count: i64
