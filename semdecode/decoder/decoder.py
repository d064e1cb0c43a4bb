"""A model with one set of weights and search options."""

import math

from moses_wrappers.errors import UnsupportedError, UserError
from moses_wrappers.model import Weights
from moses_wrappers.nbest import NBest
from moses_wrappers.search_options import Algorithm, SearchOptions
from moses_wrappers.source import Source
from semdecode.decoder.job import Job, Settings
from semdecode.decoder.kbest import Derivation, best_derivations
from semdecode.decoder.limits import NO_LIMIT, beam_limits
from semdecode.decoder.model import Model
from semdecode.decoder.options.collect import collect_spans
from semdecode.decoder.phrase.beam import Limits
from semdecode.decoder.phrase.search import search_phrases
from semdecode.decoder.report import Report, write_report
from semdecode.decoder.results import read_report
from semdecode.decoder.source_view import Markup, encode, read_input
from semdecode.kernels.arena import Arena, ArenaFullError, make_arena, new_array
from semdecode.kernels.jit import kernel
from semdecode.kernels.keymap import new_map
from semdecode.lm.composer import Composer, new_composer

_ARENA_BYTES = 32 << 20
_STORE_BYTES = 128 << 20
_MOST_BYTES = 4 << 30


class Decoder:
    """Translates inputs. Threads may share one: each borrows a job, with the options that it has prepared so far."""

    def __init__(self, model: Model, weights: Weights, options: SearchOptions) -> None:
        if options.algorithm == Algorithm.CHART:
            raise UnsupportedError("chart search")
        self.model = model
        self.weights = weights
        self.options = options
        self._settings = _bind_settings(model, weights, options)
        self._limits = beam_limits(model.spec, weights, options, 1)
        # A quirk: Moses's cube pruning ignores walls and zones if there is no distortion limit.
        self._is_constrained = options.algorithm != Algorithm.CUBE_PRUNING or options.distortion_limit >= 0
        self._idle: list[_Worker] = []

    def decode(self, source: Source, size: int = 1, distinct: bool = False) -> NBest:
        """The `size` best derivations found, or with `distinct` the best of each of that many texts."""
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = _Worker(self.model, self._settings)
        text, markup = encode(source, self._is_constrained)
        limits = self._limits if size == 1 else beam_limits(self.model.spec, self.weights, self.options, size)
        factor = self.options.n_best_factor
        visits = 0 if factor is None else size * (factor or 1000)
        worker.run(text, len(source.words), markup, limits, size, distinct, visits)
        nbest = read_report(worker.report, self.model, source)
        self._idle.append(worker)
        return nbest


def _bind_settings(model: Model, weights: Weights, options: SearchOptions) -> Settings:
    threshold = options.translation_option_threshold
    return Settings(
        weights=model.weight_vector(weights),
        distortion_limit=min(options.distortion_limit, NO_LIMIT) if options.distortion_limit >= 0 else NO_LIMIT,
        early_distortion_cost=options.early_distortion_cost,
        max_phrase_length=min(options.max_phrase_length, NO_LIMIT),
        options_per_span=min(options.max_trans_opt_per_coverage or NO_LIMIT, NO_LIMIT),
        option_threshold=min(math.log(threshold), 0.0) if threshold > 0 else -math.inf,
        drop_unknown=options.drop_unknown,
        optimism=0.2,
        future_optimism=0.2,
    )


class _Worker:
    """One thread's memory. When it runs out, the input is decoded again with more."""

    def __init__(self, model: Model, settings: Settings) -> None:
        self.report = Report()
        self._arena, self._store = make_arena(_ARENA_BYTES), make_arena(_STORE_BYTES)
        self._job = Job(model=model.view, settings=settings, arena=self._arena, store=self._store)

    def run(
        self, text: bytes, words: int, markup: Markup, limits: Limits, size: int, distinct: bool, visits: int
    ) -> None:
        self._was_emptied = False
        while True:
            try:
                _decode(self._job, text, words, markup, limits, size, distinct, visits, self.report)
                return
            except ArenaFullError:
                self._make_room()

    def _make_room(self) -> None:
        store, arena = self._store, self._arena
        if store.used <= store.size:
            self._arena = _larger(arena)
        elif self._was_emptied:
            self._store = _larger(store)
        if store.used > store.size:
            self._was_emptied = True
            self._job.prepared = None
        self._job.update(arena=self._arena, store=self._store)


def _larger(arena: Arena) -> Arena:
    if arena.used > _MOST_BYTES:
        raise UserError(
            f"decoding this input needs more than {_MOST_BYTES >> 30} GB; split it, or set lower search limits"
        )
    return make_arena(min(4 * arena.used, _MOST_BYTES))


@kernel
def _decode(
    job: Job,
    text: bytes,
    word_count: int,
    markup: Markup,
    limits: Limits,
    size: int,
    distinct: bool,
    visits: int,
    report: Report,
) -> None:
    job.arena.used = 0
    if not job.prepared:
        job.store.used = 0
        job.prepared = new_map(job.store, 1024)
    job.composers = new_array(job.arena, Composer, job.model.lm_count)
    for index in range(job.model.lm_count):
        job.composers[index] = new_composer(job.arena, job.model.lms[index].lm)
    job.source = read_input(job.arena, text, word_count, markup)
    spans = collect_spans(job)
    goal = search_phrases(job, spans, limits, size > 1)
    derivations, count = new_array(job.arena, Derivation, 0), 0
    if goal:
        derivations, count = best_derivations(job, goal, size, distinct, visits)
    write_report(job, derivations, count, report)
    report.unknown = spans.unknown
