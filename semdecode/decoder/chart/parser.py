"""Matching the source sides of rules to every span.

Starts are taken from right to left, so all that can follow a rule's first symbol is known when that symbol is matched,
and no dotted rules need be kept (Sennrich 2014). The work for one start is bounded by the span limits.
"""

import math

from semdecode.decoder.chart.cells import Cell, Cube, Stack, has_label, new_cell
from semdecode.decoder.chart.rules import LABELS, Rules, S, Symbols, X, only_rule, table_rules
from semdecode.decoder.job import Job
from semdecode.decoder.options.made import forced_option, unknown_word_option
from semdecode.decoder.tables.index import ABSENT, find_run, prefetch_run
from semdecode.decoder.views import PathView
from semdecode.kernels.arena import new, new_array, null, view
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.keymap import Item, prefetch_slot, slot_for
from semdecode.kernels.structs import Ptr, Struct, f64, i32, i64


class _Match(Struct):
    """The first symbols of some source sides, matched from the current start to `stop`."""

    key: i64
    stop: i32
    arity: i32
    inside: f64  # of its gaps
    gap: Stack  # its last symbol, or null if that is a word
    shorter: "_Match"
    next: "_Match"  # to be extended


class _Parser(Struct):
    start: i64
    starting_at: Ptr[Cell]  # per position after the current start: its shortest cell
    stopping_at: Ptr[Cell]  # per position: the cell from the current start to there, if any
    furthest: i64  # the last such position
    labels_at: Ptr[i32]  # per position: a bit for each label of the cells that start there
    symbols: Symbols
    newest: _Match  # the end of the queue


@routine
def parse(job: Job, symbols: Symbols) -> Cell:
    """Return the last cell parsed, or null. If the input has a parse, that is the cell for all of it."""
    length, parser, last = job.source.length, _new_parser(job, symbols), null(Cell)
    for start in range(length - 1, -1, -1):
        parser.start = parser.furthest = start
        for path in range(job.model.path_count):
            nothing = _new_match(job, null(_Match), EMPTY_KEY, start, null(Stack))
            _match_onwards(job, parser, job.model.paths[path], nothing)
        _add_made_rules(job, parser)
        shorter, stop = null(Cell), start + 1
        while stop <= parser.furthest:
            cell = parser.stopping_at[stop]
            if cell:
                parser.stopping_at[stop] = null(Cell)
                if shorter:
                    shorter.longer = cell
                else:
                    parser.starting_at[start] = cell
                if last:
                    last.later = cell
                cell.earlier, last, shorter = last, cell, cell
                _match_from_gap(job, parser, cell)
            stop += 1
    return last


@inline
def _new_parser(job: Job, symbols: Symbols) -> _Parser:
    parser, size = new(job.arena, _Parser, 0), job.source.length + 1
    parser.starting_at, parser.stopping_at = new_array(job.arena, Cell, size), new_array(job.arena, Cell, size)
    parser.symbols, parser.labels_at = symbols, new_array(job.arena, i32, size)
    for position in range(size):
        parser.labels_at[position] = 0
        parser.starting_at[position] = parser.stopping_at[position] = null(Cell)
    return parser


@inline
def _new_match(job: Job, shorter: _Match, key: int, stop: int, gap: Stack) -> _Match:
    match = new(job.arena, _Match, 0)
    match.key, match.stop, match.gap, match.shorter, match.next = key, stop, gap, shorter, null(_Match)
    match.arity = (shorter.arity if shorter else 0) + bool(gap)
    match.inside = (shorter.inside if shorter else 0.0) + (gap.inside if gap else 0.0)
    return match


@routine
def _look_up(job: Job, parser: _Parser, path: PathView, key: int) -> Rules:
    """Null if no source side begins with these symbols; otherwise the rules, if any, that have no more."""
    table = job.model.tables[path.tables[0]]
    closed, own_key = extend_key(key, parser.symbols.x_label), extend_key(key, path.tables[0])
    prefetch_slot(job.prepared, own_key)
    prefetch_run(table.index, table.slots, closed)
    if find_run(table.index, table.slots, key) == ABSENT:
        return null(Rules)
    slot = slot_for(job.prepared, own_key)
    if not slot.item:
        run = find_run(table.index, table.slots, closed)
        slot.item = view(table_rules(job, parser.symbols, path.tables[0], run), Item)
    return view(slot.item, Rules)


@inline
def _match_from_gap(job: Job, parser: _Parser, cell: Cell) -> None:
    """Match the rules that begin with a gap for this complete cell. A gap alone is no rule."""
    for index in range(job.model.path_count):
        for label in range(LABELS):
            path, stack = job.model.paths[index], cell.stacks[label]
            key = extend_key(EMPTY_KEY, parser.symbols.gaps[label])
            if stack.inside > -math.inf and _look_up(job, parser, path, key):
                _match_onwards(job, parser, path, _new_match(job, null(_Match), key, cell.span.stop, stack))


@routine
def _match_onwards(job: Job, parser: _Parser, path: PathView, match: _Match) -> None:
    last_stop = min(parser.start + path.max_span, job.source.length)
    parser.newest = match
    while match:
        if match.stop < last_stop:
            key = extend_key(match.key, job.source.words.hashes[match.stop])
            rules = _look_up(job, parser, path, key) if _is_matchable(job, parser.symbols, match.stop) else null(Rules)
            if rules:
                _extend(job, parser, path, _new_match(job, match, key, match.stop + 1, null(Stack)), rules)
            for label in range(LABELS):
                _match_gap(job, parser, path, match, label, last_stop)
        match = match.next


@inline
def _match_gap(job: Job, parser: _Parser, path: PathView, match: _Match, label: int, last_stop: int) -> None:
    if parser.labels_at[match.stop] >> label & 1:
        key, cell = extend_key(match.key, parser.symbols.gaps[label]), parser.starting_at[match.stop]
        rules = _look_up(job, parser, path, key)
        while rules and cell and cell.span.stop <= last_stop:
            if cell.stacks[label].inside > -math.inf:
                _extend(job, parser, path, _new_match(job, match, key, cell.span.stop, cell.stacks[label]), rules)
            cell = cell.longer


@inline
def _is_matchable(job: Job, symbols: Symbols, position: int) -> bool:
    """Inside the sentence, <s>, </s> and words that are spelt like gaps or labels are unknown words."""
    hashes, last = job.source.words.hashes, job.source.length - 1
    word = hashes[position]
    is_symbol = (word == symbols.gaps[X]) | (word == symbols.gaps[S]) | (word == symbols.x_label)
    return position == 0 or position == last or not (is_symbol or word == hashes[0] or word == hashes[last])


@inline
def _extend(job: Job, parser: _Parser, path: PathView, match: _Match, rules: Rules) -> None:
    """Queue a match, start loading what its next word will need, and file its rules."""
    parser.newest.next = match
    parser.newest = match
    table = job.model.tables[path.tables[0]]
    next_key = extend_key(match.key, job.source.words.hashes[min(match.stop, job.source.length - 1)])
    prefetch_run(table.index, table.slots, next_key)
    if rules.count > 0:
        _add_cube(job, parser, rules, match.stop, match)


@routine
def _add_cube(job: Job, parser: _Parser, rules: Rules, stop: int, match: _Match) -> None:
    if not parser.stopping_at[stop]:
        parser.stopping_at[stop] = new_cell(job.arena, parser.start, stop)
        parser.furthest = max(parser.furthest, stop)
    cell, arity = parser.stopping_at[stop], match.arity if match else 0
    cube = new(job.arena, Cube, arity)
    cube.rules, cube.arity, cube.estimate = rules, arity, rules.first.estimate + (match.inside if match else 0.0)
    cube.next, cell.cubes = cell.cubes, cube
    parser.labels_at[parser.start] |= rules.labels
    while match:
        if match.gap:
            cube.gaps[match.arity - 1] = match.gap
        match = match.shorter
    for label in range(LABELS):
        if has_label(rules, label):
            cell.stacks[label].inside = max(cell.stacks[label].inside, cube.estimate)


@inline
def _add_made_rules(job: Job, parser: _Parser) -> None:
    """As in Moses, a forced translation only competes with the rules, and leaves an unknown word unknown."""
    source, start = job.source, parser.start
    source.unknown[start] = 0 < start < source.length - 1 and not parser.stopping_at[start + 1]
    if source.unknown[start]:
        _add_cube(job, parser, only_rule(job.arena, unknown_word_option(job, start)), start + 1, null(_Match))
    for index in range(source.markup.forced_count):
        forced = source.markup.forced[index]
        if forced.start == start:
            _add_cube(job, parser, only_rule(job.arena, forced_option(job, forced)), forced.stop, null(_Match))
