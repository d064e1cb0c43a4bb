"""One thread's memory for decoding."""

import threading
from collections.abc import Callable

from moses_wrappers.errors import UserError
from semdecode.decoder.job import Job, Settings
from semdecode.decoder.report import Report
from semdecode.decoder.views import ModelView
from semdecode.kernels.arena import Arena, ArenaFullError, make_arena

ARENA_BYTES = 32 << 20
STORE_BYTES = 192 << 20
MOST_BYTES = 4 << 30


class Worker:
    """When its memory runs out, the input is decoded again: with more, or after forgetting the prepared options."""

    def __init__(self, model: ModelView, settings: Settings) -> None:
        self.report = Report()
        self.settings = settings
        self._arena, self._store = make_arena(ARENA_BYTES), make_arena(STORE_BYTES)
        self._job = Job(model=model, settings=settings, arena=self._arena, store=self._store)

    @property
    def stored_bytes(self) -> int:
        return self._store.used

    def run(self, search: Callable[..., None], *arguments: object) -> None:
        """Call a kernel with the job, the report and the arguments."""
        store_was_emptied = False
        while True:
            try:
                return search(self._job, self.report, *arguments)
            except ArenaFullError:
                if self._store.used > self._store.size:
                    self._store = _larger(self._store) if store_was_emptied else self._store
                    self._job.update(store=self._store, prepared=None)
                    store_was_emptied = True
                else:
                    self._job.arena = self._arena = _larger(self._arena)


class IdleWorkers:
    """Workers between two inputs. Decoders that share one of these also share a bound on their prepared options."""

    def __init__(self, most_bytes: float = float("inf")) -> None:
        self._free = most_bytes
        self._workers: list[tuple[Worker, int]] = []  # the last used comes last
        self._lock = threading.Lock()

    def take(self, settings: Settings) -> Worker | None:
        with self._lock:
            for at in reversed(range(len(self._workers))):
                if self._workers[at][0].settings is settings:
                    return self._remove(at)
        return None

    def put(self, worker: Worker) -> None:
        with self._lock:
            self._workers.append((worker, worker.stored_bytes))
            self._free -= self._workers[-1][1]
            while self._free < 0 and len(self._workers) > 1:
                self._remove(0)

    def _remove(self, at: int) -> Worker:
        worker, size = self._workers.pop(at)
        self._free += size
        return worker


def _larger(arena: Arena) -> Arena:
    if arena.used > MOST_BYTES:
        raise UserError(f"decoding this input needs more than {MOST_BYTES >> 30} GB; split it, or narrow the search")
    return make_arena(min(4 * arena.used, MOST_BYTES))
