"""What the kernels of one decoder share while one thread decodes an input."""

from semdecode.decoder.source_view import Input, Markup, read_input
from semdecode.decoder.views import ModelView
from semdecode.kernels.arena import Arena, new_array
from semdecode.kernels.jit import inline
from semdecode.kernels.keymap import KeyMap, new_map
from semdecode.kernels.structs import Ptr, Struct, f64, i64
from semdecode.lm.composer import Composer, new_composer

LN_10 = 2.302585092994046
NO_LIMIT = 1 << 28


class Settings(Struct):
    """Weights and search options. Where Moses has 0 or -1 for no limit, the limit here is NO_LIMIT."""

    weights: Ptr[f64]
    is_chart: i64
    distortion_limit: i64
    early_distortion_cost: i64
    max_phrase_length: i64
    options_per_span: i64
    rules_per_span: i64  # matches of source sides, in a chart
    option_threshold: f64  # a difference of scores
    drop_unknown: i64


class Job(Struct):
    model: ModelView
    settings: Settings
    store: Arena  # lasts from input to input
    prepared: KeyMap  # in the store: the options of each source phrase met so far; null when the store is empty
    arena: Arena  # for this input only, like everything below
    source: Input
    composers: Ptr[Composer]  # one per LM


@inline
def start_job(job: Job, text: bytes, word_count: int, markup: Markup) -> None:
    job.arena.used = 0
    if not job.prepared:
        job.store.used = 0
        job.prepared = new_map(job.store, 1024)
    job.composers = new_array(job.arena, Composer, job.model.lm_count)
    for index in range(job.model.lm_count):
        job.composers[index] = new_composer(job.arena, job.model.lms[index].lm)
    job.source = read_input(job.arena, text, word_count, markup)
