"""How wide to search, given Moses's limits.

The limits are a promise of quality, not of method. The constants here were chosen on development data, under tuned and
untuned weights, so that the mean model score is above Moses2's at the same flags.
"""

import math

from moses_wrappers.model import LanguageModel, ModelSpec, UnknownWordPenalty, Weights
from moses_wrappers.search_options import Algorithm, SearchOptions
from semdecode.decoder.job import NO_LIMIT
from semdecode.kernels.structs import Struct, f64, i64

_DEFAULT_BEAM = math.log(SearchOptions.beam_threshold)
_COVERAGES = 32  # about as many as a stack can hold under the usual distortion limit


class Limits(Struct):
    capacity: i64  # candidates kept per stack
    width: f64  # how far behind the best they may stand
    margin: f64  # how much better than its estimate a pair is assumed able to rank
    glue: f64
    glue_width: f64
    glue_slope: f64
    slope: f64
    decay: f64
    unit: f64  # see `score_unit`


def score_unit(spec: ModelSpec, weights: Weights) -> float:
    """What one nat of LM probability is worth. Beams are multiples of it, so the scale of the weights is immaterial."""
    lm_weights = sum(abs(weights[lm.name][0]) for lm in spec.of_type(LanguageModel))
    features = (feature for feature in spec.features if not isinstance(feature, UnknownWordPenalty))
    all_weights = sum(abs(weight) for feature in features for weight in weights[feature.name])
    return max(lm_weights, 0.07 * all_weights) or 1.0


def phrase_limits(options: SearchOptions, unit: float, size: int) -> Limits:
    """The limits for a list of `size` translations."""
    if options.algorithm == Algorithm.CUBE_PRUNING:
        capacity, diversity = (options.cube_pruning_pop_limit or NO_LIMIT) // 9 + 7, options.cube_pruning_diversity
    else:
        capacity, diversity = 3 * (options.stack or NO_LIMIT) // 2 + 8, 0
    diversity += options.stack_diversity
    capacity = min(max(capacity + 2 * _COVERAGES * diversity, size // 2) + size // 2, NO_LIMIT)
    width = unit * (8 + 2 * math.log2(capacity))
    if options.beam_threshold <= 0 or diversity:
        width = math.inf
    else:
        beam = math.log(options.beam_threshold)
        width = min(width * max(beam / _DEFAULT_BEAM, 1), max(-2 * beam, 6 * unit))
    return Limits(capacity=capacity, width=width, margin=unit * 0.5 * math.log2(capacity / 7), unit=unit)


def chart_limits(options: SearchOptions, unit: float, size: int) -> Limits:
    width = unit * 15 if options.beam_threshold else math.inf
    return Limits(
        capacity=options.cube_pruning_pop_limit,
        width=width,
        margin=unit,
        unit=unit,
        glue=3,
        glue_width=width,
        slope=0.5,
        glue_slope=0.5,
        decay=0,
    )
