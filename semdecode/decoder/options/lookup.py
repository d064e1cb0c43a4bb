"""Preparing the options that the phrase tables hold for a source phrase. Each phrase is prepared once."""

import math

from semdecode.decoder.job import Job
from semdecode.decoder.options.lists import OptionList, new_list
from semdecode.decoder.options.option import (
    Option,
    Target,
    add_row,
    new_option,
    point_at_row,
    row_scores,
    same_words,
    weigh_row,
    weigh_words,
)
from semdecode.decoder.tables.index import find_run
from semdecode.decoder.views import TableView
from semdecode.kernels.arena import Arena, new, new_array, null, view
from semdecode.kernels.hashing import extend_key
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.keymap import Item, slot_for
from semdecode.kernels.selection import cutoff
from semdecode.kernels.structs import Ptr, f64, i64
from semdecode.lm.state import Fragment


@routine
def keep_best(arena: Arena, scores: Ptr[f64], count: int, limit: int) -> None:
    """Set all but the `limit` highest scores to minus infinity. Of equal scores, the earlier stay."""
    if count > limit:
        copy = new_array(arena, f64, count)
        for at in range(count):
            copy[at] = scores[at]
        lowest, ties = cutoff(copy, count, limit)
        for at in range(count):
            ties -= scores[at] == lowest
            if scores[at] < lowest or (scores[at] == lowest and ties < 0):
                scores[at] = -math.inf


@inline
def list_rows(arena: Arena, table: TableView, first_run: int) -> tuple[Ptr[i64], int]:
    count, run = 0, first_run
    while run >= 0:
        count += table.run_rows[run + 1] - table.run_rows[run]
        run = table.next_run[run]
    rows = new_array(arena, i64, count)
    count, run = 0, first_run
    while run >= 0:
        for row in range(table.run_rows[run], table.run_rows[run + 1]):
            rows[count] = row
            count += 1
        run = table.next_run[run]
    return rows, count


@routine
def _table_options(job: Job, index: int, source_key: int) -> tuple[Ptr[Option], int]:
    """The entries of one table that its table-limit keeps."""
    table, arena = job.model.tables[index], job.arena
    rows, count = list_rows(arena, table, find_run(table.index, table.slots, source_key))
    limit = min(count, table.limit or count)
    target, scores = new(arena, Target, 0), new_array(arena, f64, count)
    target.table = index
    for at in range(count):
        scores[at] = 0.0
        if count > limit:
            point_at_row(target, table, rows[at])
            scores[at] = weigh_words(job, target, null(Arena), new_array(arena, Fragment, 0))[0]
            scores[at] += weigh_row(job, table, row_scores(arena, table, rows[at]))
    keep_best(arena, scores, count, limit)
    options, kept = new_array(arena, Option, count), 0
    for at in range(count):
        if scores[at] > -math.inf:
            point_at_row(target, table, rows[at])
            options[kept] = new_option(job, job.store, target)
            add_row(job, options[kept], index, row_scores(job.store, table, rows[at]))
            kept += 1
    return options, kept


@routine
def _join(job: Job, options: Ptr[Option], count: int, others: Ptr[Option], other_count: int) -> tuple[Ptr[Option], int]:
    """The pairs that are also among the options of another table, with the scores of both."""
    joint = new_array(job.arena, Option, count * other_count)
    scores = new_array(job.arena, f64, count * other_count)
    found = 0
    for pair in range(count * other_count):
        option, other = options[pair // other_count], others[pair % other_count]
        if same_words(option.target, other.target):
            both = joint[found] = new_option(job, job.store, option.target)
            for table in range(job.model.table_count):
                row = option.rows[table] or other.rows[table]
                if row:
                    add_row(job, both, table, row)
            scores[found] = both.score
            found += 1
    if found > 2 * job.settings.max_phrase_length:  # a quirk: Moses takes this option for the size of its list
        keep_best(job.arena, scores, found, job.settings.max_phrase_length)
    kept = 0
    for at in range(found):
        joint[kept] = joint[at]
        kept += scores[at] > -math.inf
    return joint, kept


@routine
def path_options(job: Job, path_index: int, source_key: int) -> OptionList:
    """The options of one decoding path."""
    slot = slot_for(job.prepared, extend_key(source_key, path_index))
    if not slot.item:
        used = job.arena.used
        path = job.model.paths[path_index]
        options, count = _table_options(job, path.tables[0], source_key)
        for step in range(1, path.table_count):
            others, other_count = _table_options(job, path.tables[step], source_key)
            options, count = _join(job, options, count, others, other_count)
        slot.item = view(new_list(job, job.store, options, count, source_key), Item)
        job.arena.used = used
    return view(slot.item, OptionList)
