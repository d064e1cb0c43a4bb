"""From the body of a request to the body of its reply. Threads may share a service."""

import json
import math
import os
from collections.abc import Mapping
from functools import partial
from typing import Any

from moses_wrappers.errors import UserError
from moses_wrappers.io_options import InputOptions, OutputOptions, read_input_options, read_output_options
from moses_wrappers.tokens import check_line
from semdecode.dispatch import Dispatcher
from semdecode.server.moses_replies import MosesModels, Reply, breakdown
from semdecode.server.requests import JsonRequest, MosesRequest, read_request
from semdecode.server.rpc import answer_call
from semdecode.system import System, Translation, load
from semdecode.text.escaping import unescape
from semdecode.text.pipeline import Pipeline, RawText


class Service:
    """If the system has a pipeline, text is what `semdecode translate` takes and gives; otherwise, what Moses does.

    A system's translations carry no alignments and have fixed search settings, so requests for those go to its models.
    """

    def __init__(self, system: System, reading: InputOptions, output: OutputOptions) -> None:
        system.dispatcher.load_all()
        self._system = system
        self._models = MosesModels(system.dispatcher, reading, output)
        self._pipeline = system.pipeline

    def answer_rpc(self, body: bytes) -> bytes:
        return answer_call(self._translate, body)

    def answer_json(self, body: bytes) -> bytes:
        """Raises UserError, without a file, for a bad request."""
        request = read_request(JsonRequest, body)
        lines = request.sentences
        replies = [_fields(best) for best in self._system.translate_many(lines, docs=request.docs)]
        if request.nbest:
            lists = self._system.nbest_many(lines, request.nbest, request.distinct, request.docs)
            for reply, entries in zip(replies, lists, strict=True):
                reply["nbest"] = [_fields(entry) | {"features": dict(entry.features)} for entry in entries]
        return json.dumps(replies[0] if request.lines is None else {"translations": replies}).encode()

    def close(self) -> None:
        self._system.close()

    def _translate(self, fields: Mapping[str, Any]) -> Reply:
        request = read_request(MosesRequest, fields)
        if self._pipeline is None:
            return self._models.translate(request)
        if request.xml_input not in (None, "pass-through"):
            raise UserError("xml-input: this server reads markup as text; for markup run semdecode -f CONFIG --server")
        if request.align or request.word_align or request.search:
            return self._from_model(request, self._pipeline)
        return self._from_system(request)

    def _from_system(self, request: MosesRequest) -> Reply:
        reply: Reply = {"text": self._ended(self._system.translate(request.text).text)}
        if request.nbest:
            reply["nbest"] = [
                {"hyp": self._ended(entry.text), "totalScore": entry.score}
                | (breakdown(entry.features) if request.add_score_breakdown else {})
                for entry in self._system.nbest(request.text, request.nbest, bool(request.nbest_distinct))
            ]
        return reply

    def _from_model(self, request: MosesRequest, pipeline: Pipeline) -> Reply:
        """Alignments count tokens, so with them the reply has tokens, and those of the source as well."""
        check_line(request.text.strip())
        prepared = request.model_copy(update={"text": pipeline.prepare(request.text)})
        if request.align or request.word_align:
            return self._models.translate(prepared, unescape) | {"source": unescape(prepared.text)}
        return self._models.translate(prepared, partial(self._restored, pipeline, request.text))

    def _restored(self, pipeline: Pipeline, original: str, tokens: str) -> str:
        return self._ended(pipeline.restore(tokens.removesuffix(" "), original))

    def _ended(self, text: str) -> str:
        """Moses prints a blank after every token."""
        return text if not text or isinstance(self._pipeline, RawText) else f"{text} "


def system_service(
    config: str | os.PathLike[str], *, moses: str | None = None, threads: int = 1, **choices: Any
) -> Service:
    """The service of `semdecode serve`. The arguments are those of `load`; `threads` are for a real Moses."""
    system = load(config, moses=moses, threads=threads if moses else 1, **choices)  # a server's thread takes a request
    return Service(system, read_input_options(system.dispatcher.settings), OutputOptions())


def drop_in_service(dispatcher: Dispatcher) -> Service:
    """The service of Moses's --server flag."""
    settings = dispatcher.settings
    return Service(System(dispatcher, None, 1), read_input_options(settings), read_output_options(settings))


def _fields(translation: Translation) -> Reply:
    score = translation.score if math.isfinite(translation.score) else None
    return {"text": translation.text, "score": score, "path": translation.path, "genre": translation.genre}
