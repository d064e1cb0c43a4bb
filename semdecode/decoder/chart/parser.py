"""Matching the source sides of rules to every span.

Starts are taken from right to left, so all that can follow a rule's first symbol is known when that symbol is matched,
and no dotted rules need be kept (Sennrich 2014). The work for one start is bounded by the span limits.
"""

import math

from semdecode.decoder.chart.cells import Cell, Cube, Stack, has_label, new_cell
from semdecode.decoder.job import Job
from semdecode.decoder.options.lists import OptionList
from semdecode.decoder.options.lookup import path_options
from semdecode.decoder.options.made import forced_option, unknown_word_option
from semdecode.decoder.options.rules import LABELS
from semdecode.decoder.tables.index import ABSENT, find_run
from semdecode.kernels.arena import new, new_array, null
from semdecode.kernels.hashing import EMPTY_KEY, extend_key, hash_word
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, f64, i32, i64

_CLOSING, _X_GAP, _S_GAP = b"[X]", b"[X][X]", b"[X][S]"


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
    closing: i64  # hashes of table words
    gaps: Ptr[i64]  # by label


@routine
def parse(job: Job) -> Cell:
    """Return the last cell parsed, or null. If the input has a parse, that is the cell for all of it."""
    length, parser, last = job.source.length, _new_parser(job), null(Cell)
    for start in range(length - 1, -1, -1):
        parser.start = parser.furthest = start
        for path in range(job.model.path_count):
            _match_onwards(job, parser, path, _new_match(job, null(_Match), EMPTY_KEY, start, null(Stack)))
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
def _new_parser(job: Job) -> _Parser:
    parser, size = new(job.arena, _Parser, 0), job.source.length + 1
    parser.starting_at, parser.stopping_at = new_array(job.arena, Cell, size), new_array(job.arena, Cell, size)
    for position in range(size):
        parser.starting_at[position] = parser.stopping_at[position] = null(Cell)
    parser.closing = hash_word(_CLOSING, 0, len(_CLOSING))
    parser.gaps = new_array(job.arena, i64, LABELS)
    parser.gaps[0], parser.gaps[1] = hash_word(_X_GAP, 0, len(_X_GAP)), hash_word(_S_GAP, 0, len(_S_GAP))
    return parser


@inline
def _new_match(job: Job, shorter: _Match, key: int, stop: int, gap: Stack) -> _Match:
    match = new(job.arena, _Match, 0)
    match.key, match.stop, match.gap, match.shorter, match.next = key, stop, gap, shorter, null(_Match)
    match.arity = (shorter.arity if shorter else 0) + bool(gap)
    match.inside = (shorter.inside if shorter else 0.0) + (gap.inside if gap else 0.0)
    return match


@routine
def _look_up(job: Job, parser: _Parser, path: int, key: int) -> tuple[bool, OptionList]:
    """Whether any source side begins with these symbols, and the rules that have no more, or null."""
    table = job.model.tables[job.model.paths[path].tables[0]]
    if find_run(table.index, table.slots, key) == ABSENT:
        return False, null(OptionList)
    closed = extend_key(key, parser.closing)
    return True, path_options(job, path, closed) if find_run(table.index, table.slots, closed) >= 0 else null(
        OptionList
    )


@inline
def _match_from_gap(job: Job, parser: _Parser, cell: Cell) -> None:
    """Match the rules that begin with a gap for this complete cell. A gap alone is no rule."""
    for path in range(job.model.path_count):
        for label in range(LABELS):
            key, stack = extend_key(EMPTY_KEY, parser.gaps[label]), cell.stacks[label]
            if stack.inside > -math.inf and _look_up(job, parser, path, key)[0]:
                _match_onwards(job, parser, path, _new_match(job, null(_Match), key, cell.span.stop, stack))


@routine
def _match_onwards(job: Job, parser: _Parser, path: int, match: _Match) -> None:
    source = job.source
    last_stop = min(parser.start + job.model.paths[path].max_span, source.length)
    newest = match
    while match:
        if match.stop < last_stop:
            key = extend_key(match.key, source.words.hashes[match.stop])
            found, rules = (
                _look_up(job, parser, path, key) if _is_matchable(job, match.stop) else (False, null(OptionList))
            )
            if found:
                newest = _extend(job, parser, newest, match, key, match.stop + 1, null(Stack), rules)
            for label in range(LABELS):
                key, is_known = extend_key(match.key, parser.gaps[label]), False
                cell = parser.starting_at[match.stop]
                while cell and cell.span.stop <= last_stop and (found or not is_known):
                    if cell.stacks[label].inside > -math.inf:
                        if not is_known:
                            (found, rules), is_known = _look_up(job, parser, path, key), True
                        if found:
                            newest = _extend(job, parser, newest, match, key, cell.span.stop, cell.stacks[label], rules)
                    cell = cell.longer
        match = match.next


@inline
def _is_matchable(job: Job, position: int) -> bool:
    """Inside the sentence, <s> and </s> are unknown words rather than markers."""
    hashes, last = job.source.words.hashes, job.source.length - 1
    return position == 0 or position == last or (hashes[position] != hashes[0] and hashes[position] != hashes[last])


@inline
def _extend(
    job: Job, parser: _Parser, newest: _Match, match: _Match, key: int, stop: int, gap: Stack, rules: OptionList
) -> _Match:
    """Queue a longer match after the newest, and return it."""
    longer = newest.next = _new_match(job, match, key, stop, gap)
    if rules:
        _add_cube(job, parser, rules, stop, longer)
    return longer


@routine
def _add_cube(job: Job, parser: _Parser, rules: OptionList, stop: int, match: _Match) -> None:
    if not parser.stopping_at[stop]:
        parser.stopping_at[stop] = new_cell(job.arena, parser.start, stop)
        parser.furthest = max(parser.furthest, stop)
    cell, arity = parser.stopping_at[stop], match.arity if match else 0
    cube = new(job.arena, Cube, arity)
    cube.rules, cube.arity, cube.estimate = rules, arity, rules.best[0] + (match.inside if match else 0.0)
    cube.next, cell.cubes = cell.cubes, cube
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
        _add_cube(job, parser, unknown_word_option(job, start), start + 1, null(_Match))
    for index in range(source.markup.forced_count):
        forced = source.markup.forced[index]
        if forced.start == start:
            _add_cube(job, parser, forced_option(job, forced), forced.stop, null(_Match))
