"""Translation from Python."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, repeat, starmap, tee
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from moses_wrappers.config import available_cores
from moses_wrappers.engine import Engine
from moses_wrappers.errors import UserError
from moses_wrappers.input_reader import MAX_CHARACTERS
from moses_wrappers.io_options import InputType, read_input_options
from moses_wrappers.model import Weights
from moses_wrappers.nbest import check_nbest_size
from moses_wrappers.process import LINES_IN_FLIGHT
from moses_wrappers.streams import ordered_batches
from moses_wrappers.tokens import check_line
from semdecode.dispatch import Analysis, Dispatcher
from semdecode.folder.choice import choose
from semdecode.folder.manifest import SearchPath
from semdecode.genres.topics import Genre
from semdecode.text.documents.ids import documents
from semdecode.text.lines import Source
from semdecode.text.pipeline import Pipeline, TokenizedText, load_pipeline, split_tokens

if TYPE_CHECKING:
    from semdecode.text.syntax import Parse

OnBadLine = Callable[[UserError], object]


@dataclass(frozen=True)
class Translation:
    """The fields from `path` on are those of `Analysis`."""

    text: str
    score: float  # the sum of weight times feature value; -inf, with no text, if nothing covers the input
    features: Mapping[str, tuple[float, ...]]
    path: SearchPath
    genre: int | None = None
    topics: tuple[float, ...] = ()
    predicted: Mapping[str, float] = field(default_factory=dict)
    source_features: Mapping[str, float] = field(default_factory=dict)


class _Line(NamedTuple):
    number: int
    text: str
    genre: Genre | None  # of its document
    parse: "Parse | None"


class System:
    """Loaded models, with the way from text to their tokens and back. Threads may share it."""

    def __init__(self, dispatcher: Dispatcher, pipeline: Pipeline | None, threads: int, explains: bool = False) -> None:
        self.dispatcher = dispatcher
        self.path = dispatcher.choice.path
        self.pipeline = pipeline  # None passes lines to the engine as they are
        self._threads, self._explains = threads, explains

    @property
    def engine(self) -> Engine:
        """Where lines differ in path or genre, that of the default path's general model."""
        return self.dispatcher.engine(self.path, self.dispatcher.choice.genre)

    @property
    def weights(self) -> Weights:
        """Those of `engine`."""
        return self.engine.weights

    def with_weights(self, weights: Weights) -> "System":
        """A system of `engine` alone, with the weights of some features replaced. Our decoder loads nothing again."""
        dispatcher = Dispatcher(replace(self.dispatcher.choice, routes=False, genre_paths=()), (), self._threads)
        dispatcher.use(self.engine.with_weights(weights))
        return System(dispatcher, self.pipeline, self._threads, self._explains)

    def analyse(self, text: str) -> Analysis:
        """The path and genre that a line would get, and why. Nothing is decoded."""
        return self.dispatcher.analyse(self._prepared(text), in_full=True)

    def translate(self, text: str) -> Translation:
        return next(self.translate_many([text]))

    def translate_many(
        self,
        lines: Iterable[str],
        on_bad_line: OnBadLine | None = None,
        docs: Iterable[str] | None = None,
        conllu: Source | None = None,
    ) -> Iterator[Translation]:
        """One translation per line, lazily and in order.

        A bad line raises UserError, unless `on_bad_line` takes that error; the line then gets an empty translation.
        `docs` has an id for each line, and a run of lines with one id shares a genre. `conllu` names their parses.
        """
        nothing = Translation("", float("-inf"), {}, self.path)
        return (found[0] if found else nothing for found in self._lists(lines, 1, False, on_bad_line, docs, conllu))

    def nbest(self, text: str, size: int = 10, distinct: bool = True) -> list[Translation]:
        """Up to `size` translations, best first. Unless `distinct` or rescored, a text comes for each derivation."""
        return next(self.nbest_many([text], size, distinct))

    def nbest_many(
        self, lines: Iterable[str], size: int = 10, distinct: bool = True, docs: Iterable[str] | None = None
    ) -> Iterator[list[Translation]]:
        return self._lists(lines, size, distinct, None, docs, None)

    def close(self) -> None:
        self.dispatcher.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _lists(
        self,
        lines: Iterable[str],
        size: int,
        distinct: bool,
        on_bad_line: OnBadLine | None,
        docs: Iterable[str] | None,
        conllu: Source | None,
    ) -> Iterator[list[Translation]]:
        if isinstance(lines, str) or isinstance(docs, str):
            raise TypeError("expected an iterable of lines, not one string")
        check_nbest_size(size)
        if conllu is None:
            self.dispatcher.require_parser()
        elif not self.dispatcher.takes_parses:
            config = self.dispatcher.choice.config
            raise UserError("has no router that was trained on parses; leave out --conllu", config)

        def attempt(line: _Line) -> tuple[list[Translation], UserError | None]:
            try:
                return self._translations(line, size, distinct), None
            except UserError as error:
                if error.file is not None:  # the model or a real Moses is at fault, not the line
                    raise
                return [], UserError(error.message, line=line.number)

        def settle(translations: list[Translation], error: UserError | None) -> list[Translation]:
            if error:
                if on_bad_line is None:
                    raise error
                on_bad_line(error)
            return translations

        threads = max(min(self._threads, len(lines)), 1) if isinstance(lines, Sized) else self._threads
        batches = ordered_batches(attempt, self._annotated(lines, docs, conllu), threads)
        return (found for batch in batches for found in starmap(settle, batch))

    def _annotated(self, lines: Iterable[str], docs: Iterable[str] | None, conllu: Source | None) -> Iterator[_Line]:
        parses: Iterator[Parse | None] = repeat(None)
        if conllu is not None:
            from semdecode.text.syntax_files import read_conllu

            lines, ahead = tee(lines)
            parses = read_conllu(conllu, (split_tokens(self._prepared_or_empty(line)) for line in ahead))
        with_genres = zip(lines, repeat(None)) if docs is None else self._by_document(lines, docs)
        for number, (line, genre) in enumerate(with_genres, 1):
            yield _Line(number, line, genre, next(parses))
        next(parses, None)  # which finds any surplus

    def _by_document(self, lines: Iterable[str], docs: Iterable[str]) -> Iterator[tuple[str, Genre]]:
        for texts in documents(lines, docs):
            yield from zip(texts, repeat(self.dispatcher.genre_of(map(self._prepared_or_empty, texts))))

    def _translations(self, line: _Line, size: int, distinct: bool) -> list[Translation]:
        prepared = self._prepared(line.text)
        analysis = self.dispatcher.analyse(prepared, self._explains, line.genre, line.parse)
        engine = self.dispatcher.engine(analysis.path, analysis.genre)
        nbest = engine.decode(prepared, size, distinct, line.number)
        translations: list[Translation] = []
        seen = set()  # different tokens can make the same text
        for tokens, score, values in zip(nbest.texts, nbest.scores, map(iter, nbest.features.tolist()), strict=True):
            text = self.pipeline.restore(tokens, line.text) if self.pipeline else tokens
            if not (distinct and text in seen):
                features = {feature.name: tuple(islice(values, feature.size)) for feature in engine.features}
                translations.append(Translation(text, score, features, **vars(analysis)))
                seen.add(text)
        return translations

    def _prepared(self, line: str) -> str:
        if self.pipeline is None or len(line) > MAX_CHARACTERS:  # which the engine refuses
            return line
        check_line(line.strip())
        return self.pipeline.prepare(line)

    def _prepared_or_empty(self, line: str) -> str:
        """A bad line is reported when its turn comes."""
        with suppress(UserError):
            return self._prepared(line)
        return ""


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
    parser: str | os.PathLike[str] | None = None,
    explain: bool = False,
) -> System:
    """Load a system folder, which takes text as it was trained on, or a moses.ini, which takes tokens.

    `path` is "phrase", "chart" or "route"; `genre` is a number, "none", or "infer" for each line's own. With "auto",
    and a `context_lm` of None, a part is used if it won on the dev set. `parser` replaces the one that the router was
    trained with. With `explain`, translations carry topic weights and predictions even of parts that are not in use.

    `moses` names a real Moses program to decode with, `threads` defaults to all cores, and `options` are Moses flags
    such as ["-distortion-limit", "3"]. Without `escape`, lines reach the decoder and return as they are: use that for
    tokens that are already escaped or hold markup. Lattices and confusion networks always do.
    """
    threads = available_cores() if threads is None else threads
    choice = choose(Path(config), path, genre, context_lm, options, moses)
    dispatcher = Dispatcher(choice, options, threads, parser)
    dispatcher.engine(choice.path, choice.genre)  # so that bad options show at once
    pipeline: Pipeline | None = None
    if escape and read_input_options(dispatcher.settings).kind in (InputType.TEXT, InputType.TREE):
        pipeline = load_pipeline(choice.system.part("text").folder) if choice.system else TokenizedText()
    return System(dispatcher, pipeline, threads if moses is None else LINES_IN_FLIGHT * threads, explain)
