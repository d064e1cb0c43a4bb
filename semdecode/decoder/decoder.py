"""A model with one set of weights and search options."""

import math
from typing import Protocol

from moses_wrappers.errors import UserError
from moses_wrappers.model import Weights
from moses_wrappers.nbest import NBest
from moses_wrappers.search_options import Algorithm, SearchOptions
from moses_wrappers.source import Source
from semdecode.decoder.job import NO_LIMIT, Settings
from semdecode.decoder.kbest import Request
from semdecode.decoder.limits import most_visits
from semdecode.decoder.model import Model
from semdecode.decoder.worker import IdleWorkers, Worker

_LARGEST_WEIGHT = 1e20  # options are scored in 32-bit floats


class Search(Protocol):
    def run(self, worker: Worker, source: Source, request: Request) -> NBest: ...


class Decoder:
    """Translates inputs. Threads may share one: each borrows a worker, with the options that it has prepared so far."""

    def __init__(self, model: Model, weights: Weights, options: SearchOptions, idle: IdleWorkers | None = None) -> None:
        self.model = model
        self.weights = weights
        self.options = options
        self._settings = _bind_settings(model, weights, options)
        self._search = _choose_search(model, weights, options)
        self._requests: dict[tuple[int, bool], Request] = {}
        self._idle = idle or IdleWorkers()

    def decode(self, source: Source, size: int = 1, distinct: bool = False) -> NBest:
        """The `size` best derivations found, or with `distinct` the best of each of that many texts."""
        worker = self._idle.take(self._settings) or Worker(self.model.view, self._settings)
        if (size, distinct) not in self._requests:
            visits = most_visits(self.options, size)
            self._requests[size, distinct] = Request(size=size, distinct=distinct, visits=visits)
        nbest = self._search.run(worker, source, self._requests[size, distinct])
        self._idle.put(worker)
        return nbest


def _choose_search(model: Model, weights: Weights, options: SearchOptions) -> Search:
    if options.algorithm == Algorithm.CHART:
        from semdecode.decoder.chart.driver import ChartSearch

        return ChartSearch(model, weights, options)
    from semdecode.decoder.phrase.driver import PhraseSearch

    return PhraseSearch(model, weights, options)


def _bind_settings(model: Model, weights: Weights, options: SearchOptions) -> Settings:
    for name, values in weights.items():
        if not all(abs(value) <= _LARGEST_WEIGHT for value in values):
            raise UserError(f"the weights of {name} must be numbers no larger than {_LARGEST_WEIGHT:g}")
    threshold = options.translation_option_threshold
    return Settings(
        weights=model.weight_vector(weights),
        is_chart=options.algorithm == Algorithm.CHART,
        distortion_limit=min(options.distortion_limit, NO_LIMIT) if options.distortion_limit >= 0 else NO_LIMIT,
        early_distortion_cost=options.early_distortion_cost,
        max_phrase_length=min(options.max_phrase_length, NO_LIMIT),
        options_per_span=min(options.max_trans_opt_per_coverage or NO_LIMIT, NO_LIMIT),
        rules_per_span=min(options.rule_limit or NO_LIMIT, NO_LIMIT),
        option_threshold=min(math.log(threshold), 0.0) if threshold > 0 else -math.inf,
        drop_unknown=options.drop_unknown,
    )
