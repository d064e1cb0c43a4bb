"""One thread's memory for decoding."""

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
        self._arena, self._store = make_arena(ARENA_BYTES), make_arena(STORE_BYTES)
        self._job = Job(model=model, settings=settings, arena=self._arena, store=self._store)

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


def _larger(arena: Arena) -> Arena:
    if arena.used > MOST_BYTES:
        raise UserError(f"decoding this input needs more than {MOST_BYTES >> 30} GB; split it, or narrow the search")
    return make_arena(min(4 * arena.used, MOST_BYTES))
