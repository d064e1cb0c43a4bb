"""Running the phrase-based search on an input."""

import dataclasses
import functools

from moses_wrappers.errors import UserError
from moses_wrappers.model import PhraseTable, Weights
from moses_wrappers.nbest import Derivation, NBest, Phrase
from moses_wrappers.search_options import Algorithm, SearchOptions
from moses_wrappers.source import Source
from semdecode.decoder.job import Job, start_job
from semdecode.decoder.kbest import Request
from semdecode.decoder.limits import Limits, phrase_limits, score_unit, sweep_unit
from semdecode.decoder.model import Model
from semdecode.decoder.options.collect import collect_spans
from semdecode.decoder.options.option import COPIED
from semdecode.decoder.phrase.search import search_phrases
from semdecode.decoder.report import Report, write_report
from semdecode.decoder.results import Step, links, read_report
from semdecode.decoder.source_view import Markup, encode
from semdecode.decoder.tables.rule_checks import holds_rules
from semdecode.decoder.worker import Worker
from semdecode.kernels.jit import kernel

_RETRY_STACK = 2000


class PhraseSearch:
    def __init__(self, model: Model, weights: Weights, options: SearchOptions) -> None:
        for feature, table in zip(model.spec.of_type(PhraseTable), model.tables, strict=True):
            if holds_rules(table):
                raise UserError("this is a rule table, which needs chart search; set -search-algorithm 3", feature.path)
        self._model = model
        units = score_unit(model.spec, weights), sweep_unit(model.spec, weights)
        self._limits = functools.cache(functools.partial(phrase_limits, options, *units))
        widest = dataclasses.replace(options, algorithm=Algorithm.STACK, stack=_RETRY_STACK, beam_threshold=0.0)
        self._retry_limits = functools.partial(phrase_limits, widest, *units)
        # A quirk: Moses's cube pruning ignores walls and zones if there is no distortion limit.
        self._is_constrained = options.algorithm != Algorithm.CUBE_PRUNING or options.distortion_limit >= 0

    def run(self, worker: Worker, source: Source, request: Request) -> NBest:
        text, markup = encode(source, self._is_constrained)
        worker.run(_decode, text, len(source.words), markup, self._limits(request.size), request)
        if worker.report.count == 0:  # zones and lattices have dead ends, which can fill a beam
            worker.run(_decode, text, len(source.words), markup, self._retry_limits(request.size), request)
        return read_report(worker.report, self._model, source.words, self._derivation)

    def _derivation(self, steps: list[Step]) -> Derivation:
        alignment, copied, position = [], [], 0
        for step in steps:
            alignment += [(step.start + source, position + target) for source, target in links(self._model, step)]
            if step.table == COPIED and step.length:
                copied.append(position)
            position += step.length
        return Derivation([Phrase(step.start, step.stop, step.length) for step in steps], alignment, copied)


@kernel
def _decode(
    job: Job, report: Report, text: bytes, word_count: int, markup: Markup, limits: Limits, request: Request
) -> None:
    start_job(job, text, word_count, markup)
    write_report(job, search_phrases(job, collect_spans(job), limits), request, report)
