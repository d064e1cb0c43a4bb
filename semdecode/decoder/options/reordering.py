"""Giving options their lexical reordering scores."""

from semdecode.decoder.job import Job
from semdecode.decoder.options.option import (
    Option,
    Scores,
    Target,
    point_at_row,
    read_reordering,
    row_scores,
    same_words,
)
from semdecode.decoder.tables.index import find_run
from semdecode.decoder.views import ReorderingView
from semdecode.kernels.arena import Arena, new, view
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr


@inline
def _find_scores(store: Arena, reordering: ReorderingView, run: int, target: Target, probe: Target) -> Scores:
    table = reordering.table
    if run >= 0 and reordering.has_target and table.run_rows[run] <= target.row < table.run_rows[run + 1]:
        point_at_row(probe, table, target.row)  # as trained, the two tables list the same pairs in the same order
        if same_words(target, probe):
            return row_scores(store, table, target.row)
    scores = view(reordering.default_scores, Scores)
    while run >= 0:
        for row in range(table.run_rows[run], table.run_rows[run + 1]):
            point_at_row(probe, table, row)
            if not reordering.has_target or same_words(target, probe):
                scores = row_scores(store, table, row)
        run = table.next_run[run]
    return scores


@routine
def add_reordering(job: Job, options: Ptr[Option], count: int, source_key: int) -> None:
    """Look up the rows of options that share a source phrase, and weigh them for every class of orientation."""
    model = job.model
    forward, backward = model.forward, model.backward
    for at in range(count):
        for kind in range(forward.count + backward.count):
            options[at].reordering[kind] = 0.0
    probe = new(job.arena, Target, 0)
    for index in range(model.reordering_count):
        reordering = model.reorderings[index]
        run = find_run(reordering.table.index, reordering.table.slots, source_key)
        for at in range(count):
            option = options[at]
            scores = _find_scores(job.store, reordering, run, option.target, probe)
            option.rows[model.table_count + index] = scores
            for kind in range(forward.count + backward.count):
                if kind < forward.count:
                    value, score = read_reordering(reordering.forward, scores, forward.examples[kind])
                else:
                    value, score = read_reordering(reordering.backward, scores, backward.examples[kind - forward.count])
                option.reordering[kind] += job.settings.weights[value] * score
    for at in range(count):
        option = options[at]
        option.jump = option.reordering[forward.count - 1]
        for kind in range(1, forward.count):
            option.jump = max(option.jump, option.reordering[kind])
