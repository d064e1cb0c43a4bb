"""Translation from Python."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, starmap
from pathlib import Path
from typing import Self

from moses_wrappers.config import available_cores
from moses_wrappers.engine import Engine
from moses_wrappers.errors import UserError
from moses_wrappers.input_reader import MAX_CHARACTERS
from moses_wrappers.io_options import InputType, read_input_options
from moses_wrappers.model import Weights
from moses_wrappers.nbest import check_nbest_size
from moses_wrappers.process import LINES_IN_FLIGHT
from moses_wrappers.settings import read_settings
from moses_wrappers.streams import decode_in_order
from moses_wrappers.tokens import check_line
from semdecode.decoder.engine import open_engine
from semdecode.folder.choice import choose_model, refuse_semantics
from semdecode.folder.manifest import SearchPath
from semdecode.text.pipeline import Pipeline, TokenizedText, load_pipeline


@dataclass(frozen=True)
class Translation:
    text: str
    score: float  # the sum of weight times feature value; -inf, with no text, if nothing covers the input
    features: Mapping[str, tuple[float, ...]]
    path: SearchPath
    genre: int | None = None


class System:
    """A loaded model, with the way from text to its tokens and back. Threads may share it."""

    def __init__(self, engine: Engine, path: SearchPath, pipeline: Pipeline | None, threads: int) -> None:
        self.engine = engine
        self.path = path
        self.pipeline = pipeline  # None passes lines to the engine as they are
        self._threads = threads
        self._sizes = [(feature.name, feature.size) for feature in engine.features]

    @property
    def weights(self) -> Weights:
        return self.engine.weights

    def with_weights(self, weights: Weights) -> "System":
        """The same model with the weights of some features replaced. Our decoder loads nothing again."""
        return System(self.engine.with_weights(weights), self.path, self.pipeline, self._threads)

    def translate(self, text: str) -> Translation:
        return next(self.translate_many([text]))

    def translate_many(
        self, lines: Iterable[str], on_bad_line: Callable[[UserError], object] | None = None
    ) -> Iterator[Translation]:
        """One translation per line, lazily and in order.

        A bad line raises UserError, unless `on_bad_line` takes that error; the line then gets an empty translation.
        """
        nothing = Translation("", float("-inf"), {}, self.path)
        return (found[0] if found else nothing for found in self._lists(lines, 1, False, on_bad_line))

    def nbest(self, text: str, size: int = 10, distinct: bool = True) -> list[Translation]:
        """Up to `size` translations, best first. Unless `distinct`, a text comes once for each derivation."""
        return next(self.nbest_many([text], size, distinct))

    def nbest_many(self, lines: Iterable[str], size: int = 10, distinct: bool = True) -> Iterator[list[Translation]]:
        return self._lists(lines, size, distinct, None)

    def close(self) -> None:
        self.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _lists(
        self, lines: Iterable[str], size: int, distinct: bool, on_bad_line: Callable[[UserError], object] | None
    ) -> Iterator[list[Translation]]:
        if isinstance(lines, str):
            raise TypeError("expected an iterable of lines, not one string")
        check_nbest_size(size)

        def attempt(line: str, number: int) -> tuple[list[Translation], UserError | None]:
            try:
                return self._translations(line, size, distinct, number), None
            except UserError as error:
                if error.file is not None:  # the model or a real Moses is at fault, not the line
                    raise
                return [], UserError(error.message, line=number)

        def settle(translations: list[Translation], error: UserError | None) -> list[Translation]:
            if error:
                if on_bad_line is None:
                    raise error
                on_bad_line(error)
            return translations

        return starmap(settle, decode_in_order(attempt, lines, self._threads))

    def _translations(self, line: str, size: int, distinct: bool, number: int) -> list[Translation]:
        nbest = self.engine.decode(self._prepared(line), size, distinct, number)
        translations: list[Translation] = []
        seen = set()  # different tokens can make the same text
        for tokens, score, values in zip(nbest.texts, nbest.scores, map(iter, nbest.features.tolist()), strict=True):
            text = self.pipeline.restore(tokens, line) if self.pipeline else tokens
            if not (distinct and text in seen):
                features = {name: tuple(islice(values, size)) for name, size in self._sizes}
                translations.append(Translation(text, score, features, self.path))
                seen.add(text)
        return translations

    def _prepared(self, line: str) -> str:
        if self.pipeline is None or len(line) > MAX_CHARACTERS:  # which the engine refuses
            return line
        check_line(line.strip())
        return self.pipeline.prepare(line)


def load(
    config: str | os.PathLike[str],
    *,
    path: str = "auto",
    genre: str | int = "auto",
    context_lm: bool | None = None,
    moses: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    options: Sequence[str] = (),
    escape: bool = True,
) -> System:
    """Load a system folder, which takes text as it was trained on, or a moses.ini, which takes tokens.

    `path` is "phrase", "chart", or "auto" for the one that won on the dev set. `moses` names a real Moses program to
    decode with, `threads` defaults to all cores, and `options` are Moses flags such as ["-distortion-limit", "3"].
    Without `escape`, lines reach the decoder and return as they are: use that for tokens that are already escaped or
    hold markup. Lattices and confusion networks always do.
    """
    refuse_semantics(genre, context_lm)
    threads = available_cores() if threads is None else threads
    model = choose_model(Path(config), path, options, moses)
    arguments = ["-f", str(model.ini), *options]
    pipeline: Pipeline | None = None
    if escape and read_input_options(read_settings(arguments)).kind in (InputType.TEXT, InputType.TREE):
        pipeline = load_pipeline(model.system.part("text").folder) if model.system else TokenizedText()
    engine = open_engine(arguments, moses, threads)
    return System(engine, model.path, pipeline, threads if moses is None else LINES_IN_FLIGHT * threads)
