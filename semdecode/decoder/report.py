"""Writing out the best derivations of a forest: their words, feature values and steps."""

from semdecode.decoder.forest import Arc, Node
from semdecode.decoder.job import LN_10, Job
from semdecode.decoder.kbest import Derivation, Request, best_derivations
from semdecode.decoder.options.option import COPIED, Option, gap_child, read_reordering
from semdecode.decoder.source_view import TEXT
from semdecode.decoder.views import DISTORTION, INPUT_SCORES, PHRASES, UNKNOWN_WORD_VALUE, UNKNOWNS, WORDS, Words
from semdecode.kernels.arena import new_array, new_structs, null
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, f64, i64, u8
from semdecode.lm.composer import append_word, begin_sentence
from semdecode.lm.lookup import UNKNOWN, word_id

_BLANK, _NEWLINE = b" \n"


class StepRecord(Struct):
    """An option applied to the positions start to stop - 1. Steps are listed after the steps that they build on."""

    start: i64
    stop: i64
    length: i64  # of the target side, gaps included
    table: i64
    row: i64


class Report(Struct):
    count: i64
    text: Ptr[u8]  # a line per derivation
    text_size: i64
    values: Ptr[f64]  # a row per derivation: its feature values, its score, and where its steps end
    steps: StepRecord
    step_count: i64
    unknown: Ptr[u8]  # as in Input


class _Word(Struct):
    vocabulary: Words
    id: i64


class _Visit(Struct):
    derivation: Derivation
    position: i64  # the next in its target; -1 for the hypothesis that a phrase extends


@routine
def write_report(job: Job, goal: Node, request: Request, report: Report) -> None:
    """`goal` is null if nothing covers the input."""
    derivations, count = best_derivations(job, goal, request)
    arena, width = job.arena, job.model.value_count + 2
    word_count = step_count = 0
    for index in range(count):
        word_count += derivations[index].words
        step_count += derivations[index].steps
    words, path = new_structs(arena, _Word, word_count), new_structs(arena, _Visit, 2 * job.source.length + 1)
    report.values, report.steps = new_array(arena, f64, count * width), new_structs(arena, StepRecord, step_count)
    report.count, report.step_count, report.unknown = count, 0, job.source.unknown
    first_word = words
    for index in range(count):
        derivation, values = derivations[index], report.values + index * width
        for at in range(width):
            values[at] = 0.0
        _walk(job, derivation, path, words, values, report)
        _set_lm_values(job, derivation, words, values)
        values[width - 2], values[width - 1] = derivation.score, report.step_count
        words = words[derivation.words]
    _write_text(job, derivations, first_word, word_count, report)


@inline
def _walk(job: Job, root: Derivation, path: _Visit, words: _Word, values: Ptr[f64], report: Report) -> None:
    """List a derivation's words and steps, and add up the values of the steps."""
    path.derivation, path.position = root, -1
    depth = 0 if root.arc else -1
    while depth >= 0:
        visit, child = path[depth], null(Derivation)
        derivation, position = visit.derivation, visit.position
        arc, target = derivation.arc, derivation.arc.option.target
        visit.position += 1
        if position < 0:
            child = null(Derivation) if job.settings.is_chart else derivation.children[0]
        elif position == target.length:
            step = report.steps[report.step_count]
            step.start, step.stop = arc.span.start, arc.span.stop
            step.length, step.table, step.row = target.length, target.table, target.row
            report.step_count += 1
            before = null(Arc) if job.settings.is_chart else derivation.children[0].arc
            _add_step_values(job, arc, before.option if before else null(Option), values)
            depth -= 1
        elif target.words[position] < 0:
            child = derivation.children[gap_child(target.words[position])]
        else:
            words.vocabulary, words.id = target.vocabulary, target.words[position]
            words = words[1]
        if child and child.arc:
            depth += 1
            path[depth].derivation, path[depth].position = child, -1


@routine
def _add_step_values(job: Job, arc: Arc, previous: Option, values: Ptr[f64]) -> None:
    model, option = job.model, arc.option
    values[WORDS] -= option.target.length - option.target.gaps
    values[PHRASES] += 1
    values[UNKNOWNS] += UNKNOWN_WORD_VALUE * (option.target.table == COPIED)
    values[DISTORTION] += arc.distortion
    for index in range(model.table_count):
        table = model.tables[index]
        for column in range(table.columns if option.rows[index] else 0):
            values[table.first_value + column] += option.rows[index].values[column]
    for index in range(model.reordering_count):
        reordering, row = model.reorderings[index], model.table_count + index
        value, score = read_reordering(reordering.backward, option.rows[row], arc.orientation)
        values[value] += score
        if previous:
            value, score = read_reordering(reordering.forward, previous.rows[row], arc.orientation)
            values[value] += score
    route, count = arc.span.route, model.input_score_count
    while job.source.markup.kind != TEXT and route and route.shorter:
        for at in range(count):
            values[INPUT_SCORES + at] += job.source.markup.arc_scores[route.arc * count + at]
        route = route.shorter


@routine
def _set_lm_values(job: Job, derivation: Derivation, words: _Word, values: Ptr[f64]) -> None:
    """In a chart the words include <s> and </s>. A quirk: otherwise Moses omits </s> after an empty phrase."""
    for index in range(job.model.lm_count):
        composer, first_value = job.composers[index], job.model.lms[index].first_value
        begin_sentence(composer)
        for at in range(job.settings.is_chart, derivation.words):
            word = word_id(composer.lm, words[at].vocabulary.hashes[words[at].id])
            append_word(composer, word)
            values[first_value + 1] += word == UNKNOWN
        if not job.settings.is_chart and derivation.arc and derivation.arc.option.target.length > 0:
            append_word(composer, composer.sentence_end)
        values[first_value] = LN_10 * composer.score


@inline
def _write_text(job: Job, derivations: Ptr[Derivation], words: _Word, word_count: int, report: Report) -> None:
    room = report.count + word_count
    for at in range(word_count):
        room += words[at].vocabulary.offsets[words[at].id + 1] - words[at].vocabulary.offsets[words[at].id]
    text, size, markers = new_array(job.arena, u8, room), 0, job.settings.is_chart
    for index in range(report.count):
        line_start = size
        for at in range(markers, derivations[index].words - markers):
            vocabulary = words[at].vocabulary
            byte, stop = vocabulary.offsets[words[at].id], vocabulary.offsets[words[at].id + 1]
            while byte < stop:
                text[size] = vocabulary.text[byte]
                size += 1
                byte += 1
            text[size] = _BLANK
            size += 1
        size += size == line_start
        text[size - 1] = _NEWLINE
        words = words[derivations[index].words]
    report.text, report.text_size = text, size
