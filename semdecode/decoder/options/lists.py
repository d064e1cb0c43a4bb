"""The options for one source phrase, with the estimates by which a search picks among them."""

import math

from semdecode.decoder.job import LN_10, Job
from semdecode.decoder.options.option import Option
from semdecode.decoder.options.reordering import add_reordering
from semdecode.kernels.arena import Arena, new, new_array
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, Tail, f32, i32, i64
from semdecode.lm.state import prefixes


class OptionList(Struct):
    count: i32
    future: f32  # the best that the phrase is likely to add to a translation
    options: Ptr[Option]
    first_words: Ptr[i32]  # per option: its id in the first LM, or NO_LEFT_STATE
    estimates: Ptr[f32]  # per backward class, per option: what it is likely to add, a monotone next step included
    source_key: i64
    best: Tail[f32]  # per backward class: the highest estimate


NO_LEFT_STATE = -1
"""No bigram ends in the option's first word, or it has none."""


@inline
def _lm_gain(job: Job, option: Option) -> float:
    gain = 0.0
    for index in range(job.model.lm_count):
        fragment = option.fragments[index]
        if fragment.length > 0:
            gain -= job.settings.weights[job.model.lms[index].first_value] * LN_10 * prefixes(fragment).rest
    return gain


@routine
def new_list(job: Job, arena: Arena, options: Ptr[Option], count: int, source_key: int) -> OptionList:
    """Complete the options with their reordering scores, and list them."""
    model = job.model
    add_reordering(job, options, count, source_key)
    listed = new(arena, OptionList, model.backward.count)
    listed.count = count
    listed.source_key = source_key
    listed.estimates = new_array(arena, f32, model.backward.count * count)
    listed.first_words = new_array(arena, i32, count)
    listed.options = new_array(arena, Option, count)
    listed.future = -math.inf
    for kind in range(model.backward.count):
        listed.best[kind] = -math.inf
    for at in range(count):
        option = listed.options[at] = options[at]
        has_left_state = model.lm_count > 0 and option.fragments[0].length > 0
        listed.first_words[at] = prefixes(option.fragments[0]).key if has_left_state else NO_LEFT_STATE
        gain = _lm_gain(job, option)
        option.lm_gain = job.settings.optimism * gain
        score = option.score + option.reordering[0]
        for kind in range(model.backward.count):
            estimate = score + option.lm_gain + option.reordering[model.forward.count + kind]
            listed.estimates[kind * count + at] = estimate
            listed.best[kind] = max(listed.best[kind], estimate)
        future = score + job.settings.future_optimism * gain + option.reordering[model.forward.count]
        listed.future = max(listed.future, future)
    return listed
