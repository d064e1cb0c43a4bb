"""Running jobs on this machine's threads or on a Dask cluster, through one interface."""

import threading
import uuid
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from semdecode.parallel import ordered_map

if TYPE_CHECKING:
    from semdecode.cluster import Cluster

BATCH_LINES = 32  # a job costs Dask about as much as a sentence costs the decoder
MOST_RESIDENTS = 16  # in one process; this bounds what killed runs leave behind in a worker

T = TypeVar("T")
R = TypeVar("R")


class Workers:
    """`threads` threads here or, given a scheduler's address, the workers of that cluster."""

    def __init__(self, threads: int, scheduler: str | None = None) -> None:
        self.threads = threads
        self.scheduler = scheduler
        self._cluster: Cluster | None = None
        if scheduler is not None:
            from semdecode import cluster

            self._cluster = cluster.Cluster(scheduler)

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """The results, lazily and in order. Only a few items per thread are drawn ahead of them.

        For a cluster, the function is module-level or a `partial` of one, arguments are small, and paths are absolute
        and in a folder that all machines share. A job whose worker dies is run again, so it must be safe to repeat.
        """
        if self._cluster is None:
            return ordered_map(function, items, self.threads)
        return self._cluster.map(function, items)

    def release(self, resident: "Resident[Any]") -> None:
        """Free its memory wherever it was loaded."""
        resident.forget()
        if self._cluster is not None:
            self._cluster.broadcast(resident.forget)

    def close(self) -> None:
        if self._cluster is not None:
            self._cluster.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Resident(Generic[T]):
    """A small stand-in that jobs carry for something large, such as a model, which each process loads only once."""

    def __init__(self, load: Callable[[], T]) -> None:
        self._load = load
        self._name = uuid.uuid4()  # not the file's name: a cluster outlives a run, and the file may change

    def get(self) -> T:
        with _places_lock:
            place: _Place[T] = _places.setdefault(self._name, _Place())
            _places.move_to_end(self._name)
            if len(_places) > MOST_RESIDENTS:
                _places.popitem(last=False)
        return place.filled_by(self._load)

    def forget(self) -> None:
        with _places_lock:
            _places.pop(self._name, None)


class _Place(Generic[T]):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._value: T | None = None

    def filled_by(self, load: Callable[[], T]) -> T:
        with self._lock:
            if self._value is None:
                self._value = load()
            return self._value


_places: OrderedDict[uuid.UUID, _Place[Any]] = OrderedDict()  # the last used comes last
_places_lock = threading.Lock()
