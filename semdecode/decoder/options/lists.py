"""The options for one source phrase, with the estimates by which a search picks among them."""

import math

from semdecode.decoder.job import Job
from semdecode.decoder.options.option import Option
from semdecode.decoder.options.reordering import add_reordering
from semdecode.decoder.orientation import LEFT, pack
from semdecode.kernels.arena import Arena, new, new_array
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, Tail, f32, i32, i64
from semdecode.lm.state import prefixes

GOES_ON, MAY_JUMP, MUST_JUMP, ENDS = range(4)
"""Outlooks: what the next step can be, and so which forward reordering score to expect."""

NO_LEFT_STATE = -1
"""In place of a first word: no bigram ends in it, or there is none."""

_OUTLOOKS = 4
_FUTURE_GAIN = 0.5  # the share of an option's `lm_gain` that counts towards the future score


class OptionList(Struct):
    count: i32
    future: f32  # the best that the phrase is likely to add to a translation
    going_back: f32  # the highest estimate after a monotone step, if the next is a jump to the left but no swap
    options: Ptr[Option]
    first_words: Ptr[i32]  # per LM, per option: its id, or NO_LEFT_STATE
    estimates: Ptr[f32]  # per situation, per option: what it is likely to add
    source_key: i64
    best: Tail[f32]  # per situation: the highest estimate


@inline
def situation_of(backward_class: int, outlook: int) -> int:
    return backward_class * _OUTLOOKS + outlook


@inline
def expected_forward(option: Option, outlook: int) -> float:
    monotone = option.reordering[0]
    if outlook >= MUST_JUMP:
        return option.jump if outlook == MUST_JUMP else 0.0
    return monotone if outlook == GOES_ON else max(monotone, option.jump)


@routine
def new_list(job: Job, arena: Arena, options: Ptr[Option], count: int, source_key: int) -> OptionList:
    """Complete the options with their reordering scores, and list them."""
    model, situations = job.model, job.model.backward.count * _OUTLOOKS
    add_reordering(job, options, count, source_key)
    listed = new(arena, OptionList, situations)
    listed.count = count
    listed.source_key = source_key
    listed.first_words = new_array(arena, i32, model.lm_count * count)
    listed.options = new_array(arena, Option, count)
    listed.estimates = new_array(arena, f32, situations * count)
    listed.future = listed.going_back = -math.inf
    back = model.forward.of_orientation[pack(LEFT, LEFT, False, False)]
    for situation in range(situations):
        listed.best[situation] = -math.inf
    for at in range(count):
        option = listed.options[at] = options[at]
        for lm in range(model.lm_count):
            fragment = option.fragments[lm]
            listed.first_words[lm * count + at] = prefixes(fragment).key if fragment.length > 0 else NO_LEFT_STATE
        backward = option.reordering + model.forward.count
        for situation in range(situations):
            reordering = backward[situation // _OUTLOOKS] + expected_forward(option, situation % _OUTLOOKS)
            estimate = listed.estimates[situation * count + at] = option.score + option.lm_gain + reordering
            listed.best[situation] = max(listed.best[situation], estimate)
        going_back = option.score + option.lm_gain + backward[0] + option.reordering[back]
        listed.going_back = max(listed.going_back, going_back)
        future = option.score + _FUTURE_GAIN * option.lm_gain + backward[0] + option.reordering[0]
        listed.future = max(listed.future, future)
    return listed
