"""The models of several genres as one engine, so that they can be tuned together."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing

from moses_wrappers.engine import Engine
from moses_wrappers.model import Weights
from moses_wrappers.nbest import NBest


class PooledEngine:
    """Gives each line to the engine of its genre. All engines have the same features."""

    def __init__(self, engines: Mapping[int, Engine], genre_of: Callable[[str], int]) -> None:
        self._engines, self._genre_of = engines, genre_of
        first = next(iter(engines.values()))
        self.features, self.weights, self.widens_for_lists = first.features, first.weights, first.widens_for_lists

    def with_weights(self, weights: Weights) -> "PooledEngine":
        engines = {genre: engine.with_weights(weights) for genre, engine in self._engines.items()}
        return PooledEngine(engines, self._genre_of)

    def decode(self, line: str, size: int = 1, distinct: bool = False, number: int = 1) -> NBest:
        return self._engines[self._genre_of(line)].decode(line, size, distinct, number)

    def decode_many(self, lines: Iterable[str], size: int = 1, distinct: bool = False) -> Iterator[NBest]:
        """Not lazy: the genres take turns, so that only one holds a process or prepared options at a time."""
        lines = list(lines)
        genres = list(map(self._genre_of, lines))
        found = {genre: iter(self._decode_own(genre, lines, genres, size, distinct)) for genre in sorted(set(genres))}
        return (next(found[genre]) for genre in genres)

    def close(self) -> None:
        for engine in self._engines.values():
            engine.close()

    def _decode_own(
        self, genre: int, lines: Sequence[str], genres: Sequence[int], size: int, distinct: bool
    ) -> list[NBest]:
        with closing(self._engines[genre].with_weights({})) as engine:
            own = (line for line, each in zip(lines, genres, strict=True) if each == genre)
            return list(engine.decode_many(own, size, distinct))
