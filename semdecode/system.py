"""Translation from Python."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal, Self

from moses_wrappers.engine import Engine
from moses_wrappers.io_options import InputType, read_input_options
from moses_wrappers.model import Weights
from moses_wrappers.nbest import NBest
from moses_wrappers.search_options import Algorithm
from moses_wrappers.settings import read_settings
from semdecode.decoder.engine import open_engine
from semdecode.text import escaping

SearchPath = Literal["phrase", "chart"]


@dataclass(frozen=True)
class Translation:
    text: str
    score: float  # the sum of weight times feature value; -inf, with no text, if nothing covers the input
    features: Mapping[str, tuple[float, ...]]
    path: SearchPath
    genre: int | None = None


class System:
    """A loaded model. Threads may share it. It takes and gives tokens that are split at blanks."""

    def __init__(self, engine: Engine, path: SearchPath = "phrase", escape: bool = True) -> None:
        self.engine = engine
        self.path = path
        self.escape = escape

    @property
    def weights(self) -> Weights:
        return self.engine.weights

    def with_weights(self, weights: Weights) -> "System":
        """The same model with the weights of some features replaced. Our decoder loads nothing again."""
        return System(self.engine.with_weights(weights), self.path, self.escape)

    def translate(self, text: str) -> Translation:
        return next(self.translate_many([text]))

    def translate_many(self, lines: Iterable[str]) -> Iterator[Translation]:
        """One translation per line, lazily and in order."""
        nothing = Translation("", float("-inf"), {}, self.path)
        return (found[0] if found else nothing for found in self.nbest_many(lines, 1, distinct=False))

    def nbest(self, text: str, size: int = 10, distinct: bool = True) -> list[Translation]:
        """Up to `size` translations, best first. Unless `distinct`, a text comes once for each derivation."""
        return next(self.nbest_many([text], size, distinct))

    def nbest_many(self, lines: Iterable[str], size: int = 10, distinct: bool = True) -> Iterator[list[Translation]]:
        if isinstance(lines, str):
            raise TypeError("expected an iterable of lines, not one string")
        if self.escape:
            escaped = map(escaping.escape, lines)
            lines = list(escaped) if isinstance(lines, Sequence) and len(lines) == 1 else escaped  # needs no thread
        return map(self._translations, self.engine.decode_many(lines, size, distinct))

    def close(self) -> None:
        self.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _translations(self, nbest: NBest) -> list[Translation]:
        translations = []
        sizes = [(feature.name, feature.size) for feature in self.engine.features]
        for text, score, values in zip(nbest.texts, nbest.scores, map(iter, nbest.features.tolist()), strict=True):
            features = {name: tuple(islice(values, size)) for name, size in sizes}
            translations.append(
                Translation(escaping.unescape(text) if self.escape else text, score, features, self.path)
            )
        return translations


def load(
    path: str | os.PathLike[str],
    *,
    moses: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    options: Sequence[str] = (),
    escape: bool = True,
) -> System:
    """Load a moses.ini.

    `moses` names a real Moses program to decode with, `threads` defaults to all cores, and `options` are Moses flags
    such as ["-distortion-limit", "3"]. With `escape`, the characters that Moses reserves are escaped on the way in
    and restored on the way out; turn it off for text that is already escaped or holds markup. Lattices and confusion
    networks are never escaped.
    """
    arguments = ["-f", str(Path(path).absolute()), *options]
    settings = read_settings(arguments)
    is_text = read_input_options(settings).kind in (InputType.TEXT, InputType.TREE)
    chart = settings.value("search-algorithm", 0).integer() > Algorithm.CUBE_PRUNING
    return System(open_engine(arguments, moses, threads), "chart" if chart else "phrase", escape and is_text)
