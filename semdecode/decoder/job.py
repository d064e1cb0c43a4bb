"""What the kernels of one decoder share while one thread decodes an input."""

from semdecode.decoder.source_view import Input
from semdecode.decoder.views import ModelView
from semdecode.kernels.arena import Arena
from semdecode.kernels.keymap import KeyMap
from semdecode.kernels.structs import Ptr, Struct, f64, i64
from semdecode.lm.composer import Composer

LN_10 = 2.302585092994046


class Settings(Struct):
    """Weights and search options. Where Moses has 0 or -1 for no limit, the limit here is out of reach."""

    weights: Ptr[f64]
    distortion_limit: i64
    early_distortion_cost: i64
    max_phrase_length: i64
    options_per_span: i64
    option_threshold: f64  # a difference of scores
    drop_unknown: i64
    optimism: f64
    future_optimism: f64


class Job(Struct):
    model: ModelView
    settings: Settings
    store: Arena  # lasts from input to input
    prepared: KeyMap  # in the store: the options of each source phrase met so far; null when the store is empty
    arena: Arena  # for this input only, like everything below
    source: Input
    composers: Ptr[Composer]  # one per LM
    scored: i64
    joined: i64
