"""How wide to search, given Moses's limits."""

import math

from moses_wrappers.model import LanguageModel, ModelSpec, Weights
from moses_wrappers.search_options import Algorithm, SearchOptions
from semdecode.decoder.phrase.beam import Limits

NO_LIMIT = 1 << 28


def beam_limits(spec: ModelSpec, weights: Weights, options: SearchOptions, size: int) -> Limits:
    unit = sum(abs(weights[lm.name][0]) for lm in spec.of_type(LanguageModel))
    capacity = 2 * options.stack or NO_LIMIT
    if options.algorithm == Algorithm.CUBE_PRUNING:
        capacity = options.cube_pruning_pop_limit // 8
    width = 20 * unit if options.beam_threshold else math.inf
    return Limits(
        capacity=capacity,
        width=width,
        margin=2 * unit,
        late_margin=unit,
        first_wave=0.6,
        next_wave=0.25,
        jump_factor=0.5,
    )
