"""Moses's `translate` method on one model: tokens in, and tokens with their alignments and scores out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate, compress, islice
from typing import Any

from moses_wrappers.engine import Engine
from moses_wrappers.errors import UserError
from moses_wrappers.io_options import InputOptions, OutputOptions
from moses_wrappers.nbest import Derivation, NBest
from moses_wrappers.output import PhraseFormat
from moses_wrappers.search_options import SearchOptions
from semdecode.decoder.engine import DecoderEngine
from semdecode.decoder.rescoring import RescoredEngine
from semdecode.dispatch import Dispatcher
from semdecode.folder.manifest import SearchPath
from semdecode.server.requests import MosesRequest

Reply = dict[str, Any]
Variant = Callable[[DecoderEngine, SearchOptions, InputOptions], Engine]

MOST_VARIANTS = 4  # of the search settings; each keeps memory for every thread that has used it


class MosesModel:
    """As in Moses, the output options of the command line are the defaults of every request."""

    def __init__(
        self, engine: Engine, is_chart: bool, reading: InputOptions, output: OutputOptions, variant: Variant
    ) -> None:
        self.engine = engine
        self._variant = variant
        self._is_chart = is_chart
        self._reading = reading
        self._output = output
        self._formats = {
            markers: PhraseFormat(replace(output, print_segmentation=markers), engine.features)
            for markers in (False, True)
        }

    def translate(self, request: MosesRequest, restore: Callable[[str], str] = str) -> Reply:
        """`restore` is applied to each translation, as Moses would print it."""
        size = _given_or(request.nbest, self._output.nbest_size)
        distinct = _given_or(request.nbest_distinct, self._output.nbest_distinct)
        nbest = self._engine_for(request).decode(request.text, size or 1, distinct and size > 1)
        reply: Reply = self._hypothesis(request, nbest, 0, "text", restore) if nbest.texts else {"text": ""}
        if size:
            reply["nbest"] = [self._entry(request, nbest, rank, restore) for rank in range(len(nbest.texts))]
        return reply

    def _engine_for(self, request: MosesRequest) -> Engine:
        reading = self._reading if request.xml_input is None else replace(self._reading, xml_mode=request.xml_input)
        if not request.search and reading == self._reading:
            return self.engine
        search = self.engine.search if isinstance(self.engine, RescoredEngine) else self.engine
        if not isinstance(search, DecoderEngine):
            raise UserError("a real Moses keeps the search settings that it started with; leave them out")
        if self._is_chart and request.algorithm is not None:
            raise UserError("search-algorithm: this model has rule tables, which need chart search; leave the key out")
        variant = self._variant(search, replace(search.options, **request.search), reading)
        return self.engine.over(variant) if isinstance(self.engine, RescoredEngine) else variant

    def _entry(self, request: MosesRequest, nbest: NBest, rank: int, restore: Callable[[str], str]) -> Reply:
        entry = self._hypothesis(request, nbest, rank, "hyp", restore) | {"totalScore": nbest.scores[rank]}
        if request.add_score_breakdown:
            row = iter(nbest.features[rank].tolist())
            values = {each.name: [*compress([*islice(row, each.size)], each.tuneable)] for each in self.engine.features}
            entry |= breakdown(values, self._output.nbest_labels)
        return entry

    def _hypothesis(
        self, request: MosesRequest, nbest: NBest, rank: int, key: str, restore: Callable[[str], str]
    ) -> Reply:
        output, has_phrases = self._output, not self._is_chart
        markers = has_phrases and (output.print_segmentation or (request.align and not request.no_markers))
        found: Reply = {key: restore(self._formats[markers].words(nbest, rank))}
        if has_phrases and (request.align or markers):
            found["align"] = _phrase_spans(nbest.derivations[rank])
        if _given_or(request.word_align, output.print_alignment):
            links = nbest.derivations[rank].alignment
            links = sorted(links, key=lambda link: link[::-1]) if output.sort_alignment_by_target else links
            found["word-align"] = [{"source-word": source, "target-word": target} for source, target in links]
        return found


class MosesModels:
    """Gives each request to the model of its path and genre."""

    def __init__(self, dispatcher: Dispatcher, reading: InputOptions, output: OutputOptions) -> None:
        variant = lru_cache(MOST_VARIANTS)(_variant)

        @cache
        def model(path: SearchPath, genre: int | None) -> MosesModel:
            return MosesModel(dispatcher.engine(path, genre), path == "chart", reading, output, variant)

        self._dispatcher, self._model = dispatcher, model

    def translate(self, request: MosesRequest, restore: Callable[[str], str] = str) -> Reply:
        analysis = self._dispatcher.analyse(request.text)
        return self._model(analysis.path, analysis.genre).translate(request, restore)


def breakdown(features: Mapping[str, Sequence[float]], labels: bool = True) -> Reply:
    """Feature values as an n-best list shows them, and by name as a pair of dense and sparse ones."""
    shown = {name: [value + 0.0 for value in values] for name, values in features.items() if values}  # -0 becomes 0
    fields = (f" {name}=" * labels + "".join(f" {value:g}" for value in values) for name, values in shown.items())
    return {"fvals": "".join(fields), "scores": {name: [values, {}] for name, values in shown.items()}}


def _phrase_spans(derivation: Derivation) -> list[Reply]:
    stops = accumulate(phrase.length for phrase in derivation.phrases)
    return [
        {"src-start": phrase.start, "src-end": phrase.stop - 1, "tgt-start": stop - phrase.length, "tgt-end": stop - 1}
        for phrase, stop in zip(derivation.phrases, stops, strict=True)
    ]


def _variant(engine: DecoderEngine, search: SearchOptions, reading: InputOptions) -> Engine:
    return DecoderEngine(engine.model, engine.weights, search, 1, reading)


def _given_or(given: Any, default: Any) -> Any:
    return default if given is None else given
