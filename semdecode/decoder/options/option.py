"""One translation option, and its feature values."""

from semdecode.decoder.job import LN_10, Job
from semdecode.decoder.orientation import NO_COLUMN
from semdecode.decoder.tables.table import STEP, UNCHANGED
from semdecode.decoder.views import PHRASES, WORDS, Reading, TableView, Words
from semdecode.kernels.arena import Arena, new, new_array, null, view
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, Tail, f32, i32, i64
from semdecode.lm.composer import append_word, begin, begin_sentence, finish
from semdecode.lm.lookup import UNKNOWN, word_id
from semdecode.lm.state import Fragment, prefixes

COPIED, FORCED = -1, -2
"""In place of a table: the option is an unknown word, or comes from markup."""

OPTIMISM = 0.2
"""The share of its first word's LM cost that a fragment is expected to save when put after fitting words."""


class Target(Struct):
    """A target side and where it comes from."""

    vocabulary: Words
    words: Ptr[i32]  # a negative one is a gap: see `gap_child`
    length: i32
    gaps: i32
    table: i32  # or COPIED or FORCED
    row: i64


class Scores(Struct):
    """Stands for a row of a table, so that there can be arrays of rows, and null ones."""

    values: Tail[f32]


class Option(Struct):
    score: f32  # Moses's isolated score: the weighted table scores, penalties and LM scores of the words alone
    lm_gain: f32  # how much better we guess that it scores after the right words
    jump: f32  # its best forward reordering score for a step that is not monotone
    fragments: Ptr[Fragment]  # for the words before each gap and after the last: one per LM
    target: Target
    rows: Ptr[Scores]  # one per phrase table, then one per reordering table; null where it has none
    reordering: Tail[f32]  # weighted scores: one per forward class, then one per backward class


@inline
def gap_word(child: int) -> int:
    return -1 - child


@inline
def gap_child(word: int) -> int:
    """Which gap of the source side a negative word stands for, counting from the left."""
    return -1 - word


@inline
def stored_scores(table: TableView, row: int) -> Scores:
    """Without a genre's changes."""
    return view(table.scores + row * table.stored_columns, Scores)


@inline
def row_scores(arena: Arena, table: TableView, row: int) -> Scores:
    """Those that a genre changes are worked out in the arena."""
    return _changed_scores(arena, table, row) if table.changes else stored_scores(table, row)


@routine
def _changed_scores(arena: Arena, table: TableView, row: int) -> Scores:
    stored, scores = stored_scores(table, row), new(arena, Scores, table.columns)
    width = table.columns - table.first_changed
    changes = table.changes + (table.change_rows[row] if table.change_rows else row) * width
    for column in range(table.columns):
        scores.values[column] = stored.values[column] if column < table.stored_columns else 0.0
        if column >= table.first_changed:
            scores.values[column] += STEP * (changes[column - table.first_changed] - UNCHANGED)
    return scores


@inline
def point_at_row(target: Target, table: TableView, row: int) -> None:
    target.vocabulary = table.vocabulary
    target.words = table.target_words + table.target_offsets[row]
    target.length = table.target_offsets[row + 1] - table.target_offsets[row]
    target.row, target.gaps = row, 0


@inline
def word_hash(target: Target, at: int) -> int:
    return target.vocabulary.hashes[target.words[at]]


@inline
def matches_at(target: Target, offset: int, part: Target) -> bool:
    """Whether the words of `part` stand in the target at that offset."""
    at = 0
    while at < part.length and word_hash(target, offset + at) == word_hash(part, at):
        at += 1
    return at == part.length


@inline
def same_words(target: Target, other: Target) -> bool:
    return target.length == other.length and matches_at(target, 0, other)


@inline
def weigh_row(job: Job, table: TableView, scores: Scores) -> float:
    total, column = 0.0, 0
    while column < table.columns:
        total += job.settings.weights[table.first_value + column] * scores.values[column]
        column += 1
    return total


@inline
def expected_gain(job: Job, lm: int, fragment: Fragment) -> float:
    weight = job.settings.weights[job.model.lms[lm].first_value]
    return -OPTIMISM * LN_10 * weight * prefixes(fragment).rest if fragment.length > 0 else 0.0


@routine
def weigh_words(job: Job, target: Target, arena: Arena, fragments: Ptr[Fragment]) -> tuple[float, float]:
    """The part of the isolated score that the words decide, and their expected gain.

    With an arena, also keep their fragments there.
    """
    model, weights = job.model, job.settings.weights
    total, gain = weights[PHRASES] - (target.length - target.gaps) * weights[WORDS], 0.0
    for index in range(model.lm_count):
        composer, first_value, piece = job.composers[index], model.lms[index].first_value, index
        begin(composer)
        for at in range(target.length + 1):
            if at < target.length and target.words[at] >= 0:
                word = word_id(composer.lm, word_hash(target, at))
                if word == composer.sentence_start and at == 0 and job.settings.is_chart and target.table >= 0:
                    begin_sentence(composer)
                else:
                    append_word(composer, word)
                total += (word == UNKNOWN) * weights[first_value + 1]
            else:
                total += LN_10 * composer.score * weights[first_value]
                gain += expected_gain(job, index, composer.text)
                if arena:
                    fragments[piece] = finish(composer, arena)
                piece += model.lm_count
                begin(composer)
    return total, gain


@routine
def new_option(job: Job, arena: Arena, target: Target) -> Option:
    """An option that has only its words' score so far. The target is copied."""
    model = job.model
    option = new(arena, Option, model.forward.count + model.backward.count)
    option.fragments = new_array(arena, Fragment, (target.gaps + 1) * model.lm_count)
    option.score, option.lm_gain = weigh_words(job, target, arena, option.fragments)
    option.reordering[0] = 0.0
    option.target = new(arena, Target, 0)
    option.target[0] = target
    option.rows = new_array(arena, Scores, model.table_count + model.reordering_count)
    for index in range(model.table_count):
        option.rows[index] = null(Scores)
    return option


@inline
def add_row(job: Job, option: Option, table: int, scores: Scores) -> None:
    option.rows[table] = scores
    option.score += weigh_row(job, job.model.tables[table], scores)


@inline
def read_reordering(reading: Reading, scores: Scores, orientation: int) -> tuple[int, float]:
    """Which feature value a step adds to, and how much."""
    column = reading.columns[orientation]
    if column == NO_COLUMN or not scores:
        return 0, 0.0
    return reading.values[orientation], scores.values[column]
