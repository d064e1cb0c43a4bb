"""How wide to search, given Moses's limits.

The limits are a promise of quality, not of method. The constants here were chosen on development data, under tuned and
untuned weights, so that the mean model score is above Moses2's at the same flags.
"""

import math

from moses_wrappers.model import Distortion, Feature, LanguageModel, LexicalReordering, ModelSpec, Weights
from moses_wrappers.search_options import Algorithm, SearchOptions
from semdecode.decoder.job import NO_LIMIT
from semdecode.kernels.structs import Struct, f64, i64

_DEFAULT_BEAM = math.log(SearchOptions.beam_threshold)
_USUAL_FACTOR = 20
_COVERAGES = 32  # about as many as a stack can hold under the usual distortion limit


class Limits(Struct):
    capacity: i64  # candidates kept per stack, or corners popped in a cell of the best promise
    width: f64  # how far behind the best they may rank
    margin: f64  # how much better than its estimate a candidate is assumed able to rank
    unit: f64  # see `score_unit` and `sweep_unit`


def score_unit(spec: ModelSpec, weights: Weights) -> float:
    """What one nat of LM probability is worth. Beams are multiples of it, so the scale of the weights is immaterial.

    Where the LM counts for little, it is the reordering scores that estimates miss.
    """

    def total(*kinds: type[Feature]) -> float:
        return sum(abs(weight) for kind in kinds for feature in spec.of_type(kind) for weight in weights[feature.name])

    return max(_lm_weight(spec, weights), 0.1 * total(LexicalReordering, Distortion)) or 1.0


def sweep_unit(spec: ModelSpec, weights: Weights) -> float:
    """The scale of the change that the LM makes to a phrase's estimate.

    Tuning can make reordering a thousand times as costly as the LM, as for characters. A margin in `score_unit` would
    then have every pair of hypothesis and option scored.
    """
    return min(score_unit(spec, weights), 4 * _lm_weight(spec, weights) or math.inf)


def _lm_weight(spec: ModelSpec, weights: Weights) -> float:
    return sum(abs(weights[lm.name][0]) for lm in spec.of_type(LanguageModel))


def phrase_limits(options: SearchOptions, unit: float, sweep: float, size: int) -> Limits:
    """The limits for a list of `size` translations, given `score_unit` and `sweep_unit`."""
    if options.algorithm == Algorithm.CUBE_PRUNING:
        capacity, diversity = options.cube_pruning_pop_limit // 9 + 8, options.cube_pruning_diversity
    else:
        capacity, diversity = 3 * (options.stack or NO_LIMIT) // 2 + 8, 0
    diversity += options.stack_diversity
    capacity = min(max(capacity + 2 * _COVERAGES * diversity, size // 4) + 3 * size // 4, NO_LIMIT)
    width = math.inf if diversity else _width(options, unit, 8 + 2 * math.log2(capacity) + 1.5 * math.log2(size))
    return Limits(capacity=capacity, width=width, margin=sweep * 0.5 * math.log2(capacity / 7), unit=sweep)


def chart_limits(options: SearchOptions, unit: float, size: int) -> Limits:
    """Moses scores a corner of every cube and two or three more per pop. Few of those count until its limit is high."""
    pops = options.cube_pruning_pop_limit * (1 + options.cube_pruning_diversity)
    capacity = min(int(pops * min(0.07 * pops**0.38, 1.0)) + 8 + size // 2, NO_LIMIT)
    width = _width(options, unit, 22 + 0.75 * math.log2(capacity) + math.log2(size))
    return Limits(capacity=capacity, width=width, margin=unit * 0.3 * math.log2(capacity / 7), unit=unit)


def most_visits(options: SearchOptions, size: int) -> int:
    """Among how many derivations to seek `size` distinct texts; 0 is no limit.

    Cube pruning at the usual limits loses many derivations that only repeat a text, so Moses's lists get further on the
    same factor than ours would. There we fill the list, unless the factor was lowered.
    """
    factor, is_narrow = options.n_best_factor, options.cube_pruning_pop_limit <= SearchOptions.cube_pruning_pop_limit
    if factor is None or (options.algorithm == Algorithm.CUBE_PRUNING and is_narrow and not 0 < factor < _USUAL_FACTOR):
        return 0
    return min(size * (factor or 1000), NO_LIMIT)


def _width(options: SearchOptions, unit: float, units: float) -> float:
    """A beam-threshold below the default widens our beam in proportion; a tight one narrows it less than Moses's."""
    if options.beam_threshold <= 0:
        return math.inf
    beam = math.log(options.beam_threshold)
    return min(unit * units * max(beam / _DEFAULT_BEAM, 1), max(-2 * beam, 6 * unit))
