"""Running the chart search on an input."""

import functools
from typing import NamedTuple

from moses_wrappers.errors import UnsupportedError, UserError
from moses_wrappers.model import PhraseTable, Weights
from moses_wrappers.nbest import Derivation, NBest
from moses_wrappers.search_options import SearchOptions
from moses_wrappers.source import Source
from semdecode.decoder.chart.search import search_chart
from semdecode.decoder.job import Job, start_job
from semdecode.decoder.kbest import Request
from semdecode.decoder.limits import Limits, chart_limits, score_unit
from semdecode.decoder.model import Model
from semdecode.decoder.options.option import COPIED
from semdecode.decoder.report import Report, write_report
from semdecode.decoder.results import Step, links, read_report
from semdecode.decoder.source_view import Markup, encode
from semdecode.decoder.tables.labels import is_label
from semdecode.decoder.tables.rule_checks import holds_rules, require_plain_labels
from semdecode.decoder.worker import Worker
from semdecode.kernels.jit import kernel
from semdecode.lm.markers import END_WORD, START_WORD


class _Piece(NamedTuple):
    """The translation of a span: for each target word, its source positions, and whether it is a copied word."""

    start: int
    stop: int
    words: list[tuple[list[int], bool]]


class ChartSearch:
    def __init__(self, model: Model, weights: Weights, options: SearchOptions) -> None:
        if any(len(path.tables) > 1 for path in model.spec.paths):
            raise UnsupportedError("several tables on one decoding path in chart search")
        for feature, table in zip(model.spec.of_type(PhraseTable), model.tables, strict=True):
            if len(table.scores) and not holds_rules(table):
                raise UserError("chart search needs rules that end in a label; set -search-algorithm 0", feature.path)
            require_plain_labels(table, feature.path)
        self._model = model
        self._limits = functools.cache(functools.partial(chart_limits, options, score_unit(model.spec, weights)))

    def run(self, worker: Worker, source: Source, request: Request) -> NBest:
        words = [START_WORD, *source.words, END_WORD]
        forced = [forced._replace(start=forced.start + 1, stop=forced.stop + 1) for forced in source.forced]
        text, markup = encode(Source(words, forced=forced), constrained=False)
        worker.run(_decode, text, len(words), markup, self._limits(request.size), request)
        nbest = read_report(worker.report, self._model, words, self._derivation)
        nbest.unknown_words = nbest.unknown_words[::-1]  # in the order that Moses meets them
        return nbest

    def _derivation(self, steps: list[Step]) -> Derivation:
        pieces: list[_Piece] = []
        for step in steps:
            is_gap = self._gaps(step)
            first_child = len(pieces) - sum(is_gap)
            pieces[first_child:] = [self._apply(step, is_gap, pieces[first_child:])]
        words = list(enumerate(pieces[0].words[1:-1]))
        alignment = [(source - 1, target) for target, (sources, _) in words for source in sources]
        return Derivation([], sorted(alignment), [target for target, (_, is_copied) in words if is_copied])

    def _gaps(self, step: Step) -> list[bool]:
        """For each symbol of a step's target side, whether it is a gap."""
        if step.table < 0:
            return [False] * step.length
        table = self._model.tables[step.table]
        words = table.target_words[table.target_offsets[step.row] :][: step.length]
        return [is_label(table.target_vocabulary[word]) for word in words]

    def _apply(self, step: Step, is_gap: list[bool], children: list[_Piece]) -> _Piece:
        """`children` are in target order."""
        stops, symbol_starts = {child.start: child.stop for child in children}, [step.start]
        while symbol_starts[-1] < step.stop:
            symbol_starts.append(stops.get(symbol_starts[-1], symbol_starts[-1] + 1))
        points, remaining, words = links(self._model, step), iter(children), []
        for position, gap in enumerate(is_gap):
            sources = [symbol_starts[source] for source, target in points if target == position]
            words += next(remaining).words if gap else [(sources, step.table == COPIED)]
        return _Piece(step.start, step.stop, words)


@kernel
def _decode(
    job: Job, report: Report, text: bytes, word_count: int, markup: Markup, limits: Limits, request: Request
) -> None:
    start_job(job, text, word_count, markup)
    write_report(job, search_chart(job, limits), request, report)
