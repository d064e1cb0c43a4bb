"""Choosing each line's path and genre from its source alone, and holding the engine of each such model."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, cast

from moses_wrappers.engine import Engine
from moses_wrappers.errors import UserError
from moses_wrappers.settings import Settings
from semdecode.decoder.engine import open_engine
from semdecode.decoder.rescoring import Scorer
from semdecode.decoder.worker import STORE_BYTES, IdleWorkers
from semdecode.folder.choice import Choice
from semdecode.folder.manifest import GENRES, PATHS, ROUTER, SearchPath
from semdecode.folder.scorers import load_scorers, rescored
from semdecode.genres.topics import Genre, Topics, load_topics
from semdecode.text.pipeline import split_tokens

if TYPE_CHECKING:
    from semdecode.routing.router import Router
    from semdecode.text.syntax import Parse, Parser

_STORES_PER_THREAD = 2  # of prepared options, among all genres and paths


@dataclass(frozen=True)
class Analysis:
    """What a system makes of a line before it decodes."""

    path: SearchPath
    genre: int | None = None  # None is the general model
    topics: tuple[float, ...] = ()  # a weight for each genre
    predicted: Mapping[str, float] = field(default_factory=dict)  # sentence BLEU from 0 to 100, by path
    source_features: Mapping[str, float] = field(default_factory=dict)  # the router's


class Dispatcher:
    """Threads may share one. A model is loaded, or its Moses started, when the first line needs it."""

    def __init__(
        self, choice: Choice, flags: Sequence[str], threads: int, parser: str | os.PathLike[str] | None = None
    ) -> None:
        self.choice = choice
        self._flags, self._threads, self._parser_name = flags, threads, parser
        self._steps = choice.system.manifest.parts if choice.system else {}
        self._idle = IdleWorkers(_STORES_PER_THREAD * STORE_BYTES * threads)
        self._engines: dict[tuple[SearchPath, int | None], Engine] = {}
        self._lock = threading.Lock()
        if parser is not None and not self.takes_parses:
            raise UserError("has no router that was trained on parses; leave out --parser", choice.config)

    def genre_of(self, lines: Iterable[str]) -> Genre:
        """Of a document's prepared lines."""
        return self._topics.infer(lines) if GENRES in self._steps else Genre(None, ())

    def analyse(
        self, line: str, in_full: bool = False, genre: Genre | None = None, parse: "Parse | None" = None
    ) -> Analysis:
        """Of a prepared line, whose document may have given it a `genre`.

        Only `in_full` are the router and the genres asked if they have no say; even then, a router that has no say is
        not asked without the parse that it needs.
        """
        choice, path = self.choice, self.choice.path
        predicted, features = dict[str, float](), dict[str, float]()
        if choice.routes or (in_full and ROUTER in self._steps and (parse or not self.takes_parses)):
            tokens = split_tokens(line)
            if self.takes_parses and parse is None:
                [parse] = self._parser.parse_many([tokens])
            routed, predicted, features = self._router.route(tokens, parse)
            path = cast(SearchPath, routed) if choice.routes else path
        infers = path in choice.genre_paths
        number, topics = genre or (self.genre_of([line]) if infers or in_full else Genre(None, ()))
        return Analysis(path, number if infers else choice.genre, topics, predicted, features)

    def engine(self, path: SearchPath, genre: int | None) -> Engine:
        with self._lock:
            if (path, genre) not in self._engines:
                arguments = ["-f", str(self.choice.ini(path, genre)), *self._flags]
                engine = open_engine(arguments, self.choice.moses, self._threads, idle=self._idle)
                part = self.choice.rescoring(path, genre)
                self._engines[path, genre] = rescored(engine, self._scorers, part) if part else engine
            return self._engines[path, genre]

    def load_all(self) -> None:
        """Load now all that a line may need, so that it fails early or outlasts a later `tune` of the folder."""
        choice = self.choice
        self.require_parser()
        self.genre_of([])
        if choice.routes:
            self.analyse("")
        for path in PATHS if choice.routes else [choice.path]:
            genres = range(choice.system.genre_count) if choice.system and path in choice.genre_paths else ()
            for genre in [choice.genre, *(genres if choice.moses is None else ())]:
                self.engine(path, genre)

    def use(self, engine: Engine) -> None:
        """Take this engine for the one model of the choice."""
        self._engines[self.choice.path, self.choice.genre] = engine

    def close(self) -> None:
        for engine in self._engines.values():
            engine.close()

    @cached_property
    def settings(self) -> Settings:
        return self.choice.settings(self._flags)

    @cached_property
    def takes_parses(self) -> bool:
        system = self.choice.system
        return bool(system and ROUTER in self._steps and system.part(ROUTER).facts["kind"] == "parse")

    def require_parser(self) -> None:
        """Fail now, rather than at the first line, if routing needs a parser and there is none."""
        if self.choice.routes and self.takes_parses:
            self._parser.parse_many([])

    @cached_property
    def _topics(self) -> Topics:
        assert self.choice.system
        return load_topics(self.choice.system.part(GENRES).folder)

    @cached_property
    def _scorers(self) -> dict[str, Scorer]:
        assert self.choice.system
        return load_scorers(self._steps, self.choice.system.part)

    @cached_property
    def _router(self) -> "Router":
        from semdecode.routing.router import load_router

        assert self.choice.system
        return load_router(self.choice.system.part(ROUTER).folder)

    @cached_property
    def _parser(self) -> "Parser":
        from semdecode.folder.parsers import parser_of

        assert self.choice.system
        return parser_of(self.choice.system.part(ROUTER), self._parser_name, self.choice.config)
