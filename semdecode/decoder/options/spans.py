"""Options placed on the input."""

import math

from semdecode.decoder.job import Job
from semdecode.decoder.options.lists import OptionList, new_list
from semdecode.decoder.options.option import Option
from semdecode.kernels.arena import new, new_array
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, f32, f64, i32, i64


class Route(Struct):
    """A way through the input from some start: a source phrase."""

    shorter: "Route"  # without the last arc; null for the empty route
    arc: i32
    stop: i32
    key: i64
    score: f64  # the weighted input scores
    next: "Route"


class Span(Struct):
    """A list of options for the positions start to stop - 1. Those positions may have several such lists."""

    start: i32
    stop: i32
    options: OptionList
    next: "Span"  # with the same start, and a stop that is no smaller
    input_score: f32
    route: Route  # null if no input score is counted


class Spans(Struct):
    starting_at: Ptr[Span]  # per position
    longest: i64


@routine
def add_span(job: Job, spans: Spans, start: int, stop: int, options: OptionList, route: Route) -> None:
    if options.count == 0:
        return
    span = new(job.arena, Span, 0)
    span.start = start
    span.stop = stop
    span.options = options
    span.route = route
    span.input_score = route.score if route else 0.0
    spans.longest = max(spans.longest, stop - start)
    before = spans.starting_at[start]
    if not before or before.stop >= stop:
        span.next = before
        spans.starting_at[start] = span
    else:
        while before.next and before.next.stop < stop:
            before = before.next
        span.next = before.next
        before.next = span


@inline
def has_span(spans: Spans, start: int, stop: int) -> bool:
    span = spans.starting_at[start]
    while span and span.stop < stop:
        span = span.next
    return bool(span) and span.stop == stop


@routine
def sublist(job: Job, listed: OptionList, scores: Ptr[f64]) -> OptionList:
    """The options whose entry in `scores` is not minus infinity."""
    options = new_array(job.arena, Option, listed.count)
    count = 0
    for at in range(listed.count):
        options[count] = listed.options[at]
        count += scores[at] > -math.inf
    return listed if count == listed.count else new_list(job, job.arena, options, count, listed.source_key)
