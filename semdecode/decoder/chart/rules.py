"""The rules of a source side. Most that match are never used, so a rule becomes an option only when it first is."""

import math

from semdecode.decoder.job import Job
from semdecode.decoder.options.lookup import keep_best, list_rows
from semdecode.decoder.options.option import (
    Option,
    Target,
    add_row,
    gap_word,
    new_option,
    point_at_row,
    row_scores,
    stored_scores,
    weigh_row,
    weigh_words,
)
from semdecode.decoder.views import TableView
from semdecode.kernels.arena import Arena, new, new_array, new_structs, null, view
from semdecode.kernels.hashing import hash_word
from semdecode.kernels.heap import new_heap, pop, push
from semdecode.kernels.intrinsics import prefetch
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.keymap import Item
from semdecode.kernels.structs import Struct, Tail, f32, f64, i32, i64
from semdecode.lm.state import Fragment

LABELS = 2
X, S = range(LABELS)

_X_LABEL, _S_LABEL, _X_GAP, _S_GAP = b"[X]", b"[S]", b"[X][X]", b"[X][S]"
_DASH, _BLANK, _ZERO = b"- 0"


class Symbols(Struct):
    """The hashes of the words in a rule table that stand for no text."""

    x_label: i64  # closes every source side
    s_label: i64
    gaps: Tail[i64]  # by label


class Rule(Struct):
    estimate: f32  # its score, plus what its words are expected to gain from those before them
    label: i32
    row: i64
    option: Option  # null until needed


class Rules(Struct):
    count: i32
    table: i32
    labels: i64  # a bit for each that occurs
    first: Rule  # best first


@routine
def new_symbols(arena: Arena) -> Symbols:
    symbols = new(arena, Symbols, LABELS)
    symbols.x_label, symbols.s_label = hash_word(_X_LABEL, 0, len(_X_LABEL)), hash_word(_S_LABEL, 0, len(_S_LABEL))
    symbols.gaps[X], symbols.gaps[S] = hash_word(_X_GAP, 0, len(_X_GAP)), hash_word(_S_GAP, 0, len(_S_GAP))
    return symbols


@inline
def _new_rules(arena: Arena, count: int, table: int) -> Rules:
    rules = new(arena, Rules, 0)
    rules.count, rules.table, rules.labels, rules.first = count, table, 0, new_structs(arena, Rule, count)
    return rules


@inline
def only_rule(arena: Arena, option: Option) -> Rules:
    rules = _new_rules(arena, 1, option.target.table)
    rules.labels = 1 << X
    rules.first.estimate, rules.first.label, rules.first.option = option.score + option.lm_gain, X, option
    return rules


@routine
def _read_target(arena: Arena, symbols: Symbols, table: TableView, row: int, target: Target) -> int:
    """Point at a row's target side, with its gaps not yet told apart; return its label."""
    point_at_row(target, table, row)
    row_words, hashes = target.words, table.vocabulary.hashes
    target.length -= 1
    target.words = new_array(arena, i32, target.length)
    for at in range(target.length):
        is_gap = hashes[row_words[at]] == symbols.gaps[X] or hashes[row_words[at]] == symbols.gaps[S]
        target.words[at] = gap_word(0) if is_gap else row_words[at]
        target.gaps += is_gap
    return S if hashes[row_words[target.length]] == symbols.s_label else X


@routine
def table_rules(job: Job, symbols: Symbols, index: int, first_run: int) -> Rules:
    """The rules that the table-limit keeps, in the store. There are none if the run is negative."""
    table, arena, used = job.model.tables[index], job.arena, job.arena.used
    rows, count = list_rows(arena, table, first_run)
    for at in range(min(count, 8)):
        prefetch(stored_scores(table, rows[at]))
    target, scores, found = new(arena, Target, 0), new_array(arena, f64, count), new_structs(arena, Rule, count)
    target.table = index
    for at in range(count):
        rule = found[at]
        rule.label, rule.row, rule.option = (
            _read_target(arena, symbols, table, rows[at], target),
            rows[at],
            null(Option),
        )
        score, gain = weigh_words(job, target, null(Arena), new_array(arena, Fragment, 0))
        scores[at] = score + weigh_row(job, table, row_scores(job.arena, table, rows[at]))
        rule.estimate = scores[at] + gain
    keep_best(arena, scores, count, table.limit or count)
    queue = new_heap(arena, count)
    for at in range(count):
        if scores[at] > -math.inf:
            push(queue, arena, found[at].estimate, view(found[at], Item))
    rules = _new_rules(job.store, queue.count, index)
    for at in range(rules.count):
        rules.first[at] = view(pop(queue), Rule)
        rules.labels |= 1 << rules.first[at].label
    arena.used = used
    return rules


@inline
def _linked_source(table: TableView, row: int, position: int) -> int:
    """The source position that a row's alignment, a text such as "0-0 2-1", links to a target position."""
    links, alignment = table.alignment_vocabulary, table.alignments[row]
    stop = links.offsets[alignment + 1]
    found = source = number = 0
    for at in range(links.offsets[alignment], stop + 1):
        byte = links.text[at] if at < stop else _BLANK
        if byte == _DASH:
            source, number = number, 0
        elif byte == _BLANK:
            found, number = source if number == position else found, 0
        else:
            number = 10 * number + byte - _ZERO
    return found


@inline
def _number_gaps(arena: Arena, table: TableView, target: Target) -> None:
    """Gaps are numbered in source order."""
    sources = new_array(arena, i32, target.length)
    for at in range(target.length):
        sources[at] = _linked_source(table, target.row, at) if target.words[at] < 0 else -1
    for at in range(target.length):
        if sources[at] >= 0:
            child = other = 0
            while other < target.length:
                child += 0 <= sources[other] < sources[at]
                other += 1
            target.words[at] = gap_word(child)


@routine
def make_option(job: Job, symbols: Symbols, index: int, rule: Rule) -> None:
    table, target = job.model.tables[index], new(job.arena, Target, 0)
    target.table = index
    _read_target(job.store, symbols, table, rule.row, target)
    if target.gaps > 1:
        _number_gaps(job.arena, table, target)
    option = new_option(job, job.store, target)
    add_row(job, option, index, row_scores(job.store, table, rule.row))
    rule.option = option
