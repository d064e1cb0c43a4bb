"""An engine whose models live on the workers of a cluster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple, overload

from moses_wrappers.engine import Engine
from moses_wrappers.errors import UserError
from moses_wrappers.model import Feature, Weights
from moses_wrappers.nbest import Derivation, NBest, check_nbest_size
from moses_wrappers.weights import updated_weights
from semdecode.workers import BATCH_LINES, Resident, Workers


class _Batch(NamedTuple):
    engine: Resident[Engine]
    lines: list[tuple[int, str]]  # with their numbers
    size: int
    distinct: bool


class RemoteEngine:
    """Each worker loads the model once, whatever the weights. Lines go in batches, so one may wait for later ones."""

    def __init__(
        self,
        workers: Workers,
        model: Resident[Engine],
        features: Sequence[Feature],
        weights: Weights,
        widens_for_lists: bool,
        owns_model: bool = True,
    ) -> None:
        self.features = features
        self.weights = weights
        self.widens_for_lists = widens_for_lists
        self._workers = workers
        self._model = model
        self._engine = model if owns_model else Resident(partial(_reweighted, model, weights))

    def with_weights(self, weights: Weights) -> "RemoteEngine":
        weights = updated_weights(self.weights, weights)
        return RemoteEngine(self._workers, self._model, self.features, weights, self.widens_for_lists, owns_model=False)

    def decode(self, line: str, size: int = 1, distinct: bool = False, number: int = 1) -> NBest:
        check_nbest_size(size)
        [nbest] = self._decode([(number, line)], size, distinct)
        return nbest

    def decode_many(self, lines: Iterable[str], size: int = 1, distinct: bool = False) -> Iterator[NBest]:
        check_nbest_size(size)
        return self._decode(enumerate(lines, 1), size, distinct)

    def close(self) -> None:
        self._workers.release(self._engine)

    def _decode(self, lines: Iterable[tuple[int, str]], size: int, distinct: bool) -> Iterator[NBest]:
        rest = iter(lines)
        parts = iter(lambda: list(islice(rest, BATCH_LINES)), [])
        batches = (_Batch(self._engine, part, size, distinct) for part in parts)
        for decoded, error in self._workers.map(_decode_batch, batches):
            for line, nbest in decoded:
                alone = _Batch(self._engine, [line], size, distinct)
                nbest.derivations = _Fetched(len(nbest.texts), partial(self._fetch_derivations, alone))
                yield nbest
            if error:
                raise error

    def _fetch_derivations(self, batch: _Batch) -> list[Derivation]:
        return next(self._workers.map(_derivations, [batch]))


class _Fetched(Sequence[Derivation]):
    """Derivations cost more to send than to decode, and few callers read them: for those, the line is decoded again."""

    def __init__(self, count: int, fetch: Callable[[], list[Derivation]]) -> None:
        self._count = count
        self._fetch = fetch

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Derivation: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Derivation]: ...
    def __getitem__(self, index: int | slice) -> Derivation | Sequence[Derivation]:
        return self._all[index]

    @cached_property
    def _all(self) -> list[Derivation]:
        return self._fetch()


def _reweighted(model: Resident[Engine], weights: Weights) -> Engine:
    return model.get().with_weights(weights)


def _decode_batch(batch: _Batch) -> tuple[list[tuple[tuple[int, str], NBest]], UserError | None]:
    """Each line with its list, up to the first bad line, and then the error of that."""
    engine, decoded = batch.engine.get(), []
    try:
        for number, line in batch.lines:
            nbest = engine.decode(line, batch.size, batch.distinct, number)
            decoded.append(((number, line), replace(nbest, derivations=())))
    except UserError as error:
        return decoded, error
    return decoded, None


def _derivations(batch: _Batch) -> list[Derivation]:
    [(number, line)] = batch.lines
    return list(batch.engine.get().decode(line, batch.size, batch.distinct, number).derivations)
