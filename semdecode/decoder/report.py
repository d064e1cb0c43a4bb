"""Writing out chosen derivations: their words, feature values and steps."""

from semdecode.decoder.forest import Arc
from semdecode.decoder.job import LN_10, Job
from semdecode.decoder.kbest import Derivation
from semdecode.decoder.options.option import COPIED, Option, Target, read_reordering, word_hash
from semdecode.decoder.source_view import TEXT
from semdecode.decoder.views import DISTORTION, INPUT_SCORES, PHRASES, UNKNOWN_WORD_VALUE, UNKNOWNS, WORDS
from semdecode.kernels.arena import new_array, new_structs, null
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, f64, i64, u8
from semdecode.lm.composer import append_word, begin_sentence
from semdecode.lm.lookup import UNKNOWN, word_id

_BLANK, _NEWLINE = b" \n"


class Step(Struct):
    start: i64
    stop: i64
    length: i64  # of the target side
    table: i64
    row: i64


STEP_FIELDS = len(Step.__annotations__)


class Report(Struct):
    count: i64
    text: Ptr[u8]  # a line per derivation
    text_size: i64
    values: Ptr[f64]  # a row per derivation: its feature values, its score, and where its steps end
    steps: Step
    step_count: i64
    unknown: Ptr[u8]  # as in Spans


@inline
def _list_arcs(derivation: Derivation, arcs: Ptr[Arc], room: int) -> tuple[Ptr[Arc], int]:
    """Write the arcs in target order at the end of `arcs`; return the first, and their number."""
    count = 0
    while derivation.arc:
        count += 1
        arcs[room - count] = derivation.arc
        derivation = derivation.children[0]
    return arcs + (room - count), count


@inline
def _text_size(target: Target) -> int:
    size = target.length
    for at in range(target.length):
        size += target.vocabulary.offsets[target.words[at] + 1] - target.vocabulary.offsets[target.words[at]]
    return size


@inline
def _write_words(report: Report, target: Target) -> None:
    text, size, vocabulary = report.text, report.text_size, target.vocabulary
    for at in range(target.length):
        byte, stop = vocabulary.offsets[target.words[at]], vocabulary.offsets[target.words[at] + 1]
        while byte < stop:
            text[size] = vocabulary.text[byte]
            size += 1
            byte += 1
        text[size] = _BLANK
        size += 1
    report.text_size = size


@routine
def _add_step_values(job: Job, arc: Arc, previous: Option, values: Ptr[f64]) -> None:
    model, option = job.model, arc.option
    values[WORDS] -= option.target.length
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
def _set_lm_values(job: Job, arcs: Ptr[Arc], count: int, values: Ptr[f64]) -> None:
    for index in range(job.model.lm_count):
        composer, first_value = job.composers[index], job.model.lms[index].first_value
        begin_sentence(composer)
        for step in range(count):
            target = arcs[step].option.target
            for at in range(target.length):
                word = word_id(composer.lm, word_hash(target, at))
                append_word(composer, word)
                values[first_value + 1] += word == UNKNOWN
        if count > 0 and arcs[count - 1].option.target.length > 0:
            append_word(composer, composer.sentence_end)
        values[first_value] = LN_10 * composer.score


@routine
def write_report(job: Job, derivations: Ptr[Derivation], count: int, report: Report) -> None:
    room, width = job.source.length, job.model.value_count + 2
    scratch = new_array(job.arena, Arc, room)
    text_size = step_count = 0
    for index in range(count):
        arcs, steps = _list_arcs(derivations[index], scratch, room)
        step_count += steps
        for at in range(steps):
            text_size += _text_size(arcs[at].option.target)
    report.text = new_array(job.arena, u8, text_size + count)
    report.values = new_array(job.arena, f64, count * width)
    report.steps = new_structs(job.arena, Step, step_count)
    report.count, report.text_size, report.step_count = count, 0, 0
    for index in range(count):
        arcs, steps = _list_arcs(derivations[index], scratch, room)
        values, line_start, previous = report.values + index * width, report.text_size, null(Option)
        for at in range(width):
            values[at] = 0.0
        for at in range(steps):
            arc, step = arcs[at], report.steps[report.step_count + at]
            target = arc.option.target
            step.start, step.stop = arc.span.start, arc.span.stop
            step.length, step.table, step.row = target.length, target.table, target.row
            _write_words(report, target)
            _add_step_values(job, arc, previous, values)
            previous = arc.option
        _set_lm_values(job, arcs, steps, values)
        report.step_count += steps
        values[width - 2], values[width - 1] = derivations[index].score, report.step_count
        report.text_size += report.text_size == line_start
        report.text[report.text_size - 1] = _NEWLINE
