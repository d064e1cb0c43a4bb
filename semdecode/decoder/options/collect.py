"""Collecting the options for every span of a sentence, lattice or confusion network, by Moses's rules."""

import math

from semdecode.decoder.job import Job
from semdecode.decoder.options.lists import OptionList, new_list
from semdecode.decoder.options.lookup import keep_best, path_options
from semdecode.decoder.options.made import forced_option, input_target, unknown_word_option
from semdecode.decoder.options.option import FORCED, Option, Target, matches_at
from semdecode.decoder.options.spans import Route, Span, Spans, add_span, has_span, sublist
from semdecode.decoder.source_view import EXCLUSIVE, INCLUSIVE, LATTICE, TEXT, arc_stop, first_arc
from semdecode.decoder.tables.index import ABSENT, find_run
from semdecode.decoder.views import INPUT_SCORES
from semdecode.kernels.arena import new, new_array, null
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import f64


@routine
def collect_spans(job: Job) -> Spans:
    source = job.source
    spans = new(job.arena, Spans, 0)
    spans.longest = 1
    spans.starting_at = new_array(job.arena, Span, source.length)
    for start in range(source.length):
        spans.starting_at[start] = null(Span)
    for index in range(source.markup.forced_count):
        forced = source.markup.forced[index]
        if forced.stop - forced.start <= job.settings.max_phrase_length:
            options = _alone(job, forced_option(job, forced), forced.start, forced.stop)
            add_span(job, spans, forced.start, forced.stop, options, null(Route))
    for start in range(source.length):
        for path in range(job.model.path_count):
            if path == 0 or job.model.paths[path].backoff == 0:
                _add_table_options(job, spans, start, path, job.model.paths[path].backoff or source.length)
        for path in range(1, job.model.path_count):  # a quirk: in Moses, back-off serves single words only
            if job.model.paths[path].backoff > 0 and not has_span(spans, start, start + 1):
                _add_table_options(job, spans, start, path, 1)
        _add_unknown_words(job, spans, start)
        _prune(job, spans.starting_at[start])
    return spans


@routine
def _alone(job: Job, option: Option, first_word: int, stop_word: int) -> OptionList:
    options, source_key = new_array(job.arena, Option, 1), EMPTY_KEY
    options[0] = option
    for word in range(first_word, stop_word):
        source_key = extend_key(source_key, job.source.words.hashes[word])
    return new_list(job, job.arena, options, 1, source_key)


@routine
def _add_table_options(job: Job, spans: Spans, start: int, path: int, longest: int) -> None:
    """Follow every route from `start`, for as long as the path's first table has a phrase that begins with it."""
    source, table = job.source, job.model.tables[job.model.paths[path].tables[0]]
    last_stop = start + min(longest, job.settings.max_phrase_length)
    route = newest = new(job.arena, Route, 0)
    route.shorter = route.next = null(Route)
    route.stop, route.key, route.score = start, EMPTY_KEY, 0.0
    while route:
        for arc in range(first_arc(source, route.stop), first_arc(source, route.stop + 1)):
            key = extend_key(route.key, source.words.hashes[arc])
            run = find_run(table.index, table.slots, key)
            if run != ABSENT and (arc_stop(source, arc) <= last_stop or not route.shorter):
                newest.next = _extend(job, route, arc, key)
                newest = newest.next
                if run >= 0:
                    options = path_options(job, path, key)
                    if source.markup.xml_mode != INCLUSIVE:
                        options = _obey_markup(job, options, start, newest.stop)
                    add_span(job, spans, start, newest.stop, options, newest)
        route = route.next


@inline
def _extend(job: Job, route: Route, arc: int, key: int) -> Route:
    longer = new(job.arena, Route, 0)
    longer.shorter, longer.next = route, null(Route)
    longer.arc, longer.stop, longer.key, longer.score = arc, arc_stop(job.source, arc), key, route.score
    count = 0 if job.source.markup.kind == TEXT else job.model.input_score_count
    for at in range(count):
        longer.score += job.settings.weights[INPUT_SCORES + at] * job.source.markup.arc_scores[arc * count + at]
    return longer


@inline
def _contains(target: Target, part: Target) -> bool:
    offset = target.length - part.length
    while offset >= 0 and not matches_at(target, offset, part):
        offset -= 1
    return offset >= 0


@routine
def _obey_markup(job: Job, listed: OptionList, start: int, stop: int) -> OptionList:
    """Drop the options that conflict with a forced translation. As in Moses, the first that overlaps decides."""
    markup = job.source.markup
    for index in range(markup.forced_count):
        forced = markup.forced[index]
        if forced.start < stop and start < forced.stop:
            may_contain = markup.xml_mode != EXCLUSIVE and start <= forced.start and forced.stop <= stop
            words = input_target(job, forced.first_word, forced.length, FORCED)
            scores = new_array(job.arena, f64, listed.count)
            for at in range(listed.count):
                scores[at] = 0.0 if may_contain and _contains(listed.options[at].target, words) else -math.inf
            return sublist(job, listed, scores)
    return listed


@inline
def _has_entry(spans: Spans, start: int, arc: int) -> bool:
    span = spans.starting_at[start]
    while span and not (span.route and span.route.arc == arc):
        span = span.next
    return bool(span)


@routine
def _add_unknown_words(job: Job, spans: Spans, start: int) -> None:
    """In a lattice each arc needs an option of its own; elsewhere each position does. Input scores are not counted."""
    source = job.source
    is_covered = has_span(spans, start, start + 1)
    for arc in range(first_arc(source, start), first_arc(source, start + 1)):
        source.unknown[arc] = not (_has_entry(spans, start, arc) if source.markup.kind == LATTICE else is_covered)
        if source.unknown[arc]:
            options = _alone(job, unknown_word_option(job, arc), arc, arc + 1)
            add_span(job, spans, start, arc_stop(source, arc), options, null(Route))


@routine
def _prune(job: Job, first: Span) -> None:
    """Apply max-trans-opt-per-coverage and translation-option-threshold to the spans of one start."""
    while first:
        count, after = 0, first
        while after and after.stop == first.stop:
            count += after.options.count
            after = after.next
        if count > job.settings.options_per_span or job.settings.option_threshold > -math.inf:
            _prune_together(job, first, count)
        first = after


@inline
def _prune_together(job: Job, first: Span, count: int) -> None:
    scores = new_array(job.arena, f64, count)
    best, count, span = -math.inf, 0, first
    while span and span.stop == first.stop:
        for at in range(span.options.count):
            scores[count] = span.options.options[at].score + span.input_score
            best = max(best, scores[count])
            count += 1
        span = span.next
    keep_best(job.arena, scores, count, job.settings.options_per_span)
    for at in range(count):
        if scores[at] < best + job.settings.option_threshold:
            scores[at] = -math.inf
    count, span = 0, first
    while span and span.stop == first.stop:
        listed = span.options
        span.options = sublist(job, listed, scores + count)
        count += listed.count
        span = span.next
