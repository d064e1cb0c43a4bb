"""The connection to a Dask scheduler. Callers use `Workers`, which imports this only when it is given an address."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import semdecode
from moses_wrappers.errors import UserError

try:
    import distributed
except ImportError:
    raise UserError("--scheduler needs Dask; install it with: pip install 'semdecode[cluster]'") from None

CONNECT_SECONDS = 10
POLL_SECONDS = 5
MOST_SECONDS_WITHOUT_WORKERS = 600  # a batch queue may take a while to start them
JOBS_PER_THREAD = 3

T = TypeVar("T")
R = TypeVar("R")

_log = logging.getLogger(__name__)


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it logs tracebacks of what we report
        remedy = "give the address that `dask scheduler` prints, such as tcp://HOST:8786"
        if not address.strip():
            raise UserError(f"the scheduler's address is empty; {remedy}")
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise UserError(f"no Dask scheduler answers at {address} ({error}); {remedy}") from None

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        pending: deque[distributed.Future] = deque()  # Dask cancels a job when its future is dropped
        most = JOBS_PER_THREAD * max(self._threads(), 1)
        try:
            for item in items:
                job = partial(_attempt, semdecode.__version__, function, item)  # so that Dask does not look into `item`
                with self._explaining_failures():
                    pending.append(self._client.submit(job, pure=False))
                if len(pending) >= most:
                    yield self._result(pending.popleft())
                    most = JOBS_PER_THREAD * max(self._threads(), 1)  # workers come and go
            while pending:
                yield self._result(pending.popleft())
        finally:
            pending.clear()

    def broadcast(self, function: Callable[[], object]) -> None:
        """Call it on every worker that can be reached."""
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(function, on_error="ignore")

    def close(self) -> None:
        self._client.close()

    def _result(self, future: "distributed.Future") -> Any:
        self._wait_for(future)
        with self._explaining_failures():
            result, error = future.result()
        if error is not None:
            raise error
        return result

    def _wait_for(self, future: "distributed.Future") -> None:
        alone = 0.0
        while alone < MOST_SECONDS_WITHOUT_WORKERS:
            with self._explaining_failures(), suppress(TimeoutError):
                future.exception(timeout=POLL_SECONDS)
                return
            alone = 0 if self._threads() else alone + POLL_SECONDS
            if alone == POLL_SECONDS:
                _log.warning("waiting for a worker to join the scheduler at %s", self._address)
        raise UserError(f"the cluster had no worker for {alone:g} s; start one with: dask worker {self._address}")

    def _threads(self) -> int:
        with self._explaining_failures():
            return sum(self._client.nthreads().values())

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        lost = f"lost the Dask scheduler at {self._address}; start it again, and run the same command"
        if self._client.status != "running":
            raise UserError(lost)
        try:
            yield
        except distributed.KilledWorker:
            remedy = "see their logs, and if they ran out of memory give them more, or fewer threads"
            raise UserError(f"one job killed several workers in turn; {remedy}") from None
        except (CancelledError, OSError):  # those of jobs come as results
            raise UserError(lost) from None
        except (ImportError, RuntimeError) as error:
            if not (isinstance(error, ImportError) or "deserialization" in str(error)):
                raise
            remedy = f"install semdecode {semdecode.__version__} for the scheduler and for every worker"
            raise UserError(f"the cluster cannot load the job's code; {remedy}") from error


def _attempt(version: str, function: Callable[[T], R], item: T) -> tuple[R | None, Exception | None]:
    """Runs on a worker. What the user can mend returns as a value, which Dask neither logs nor shortens."""
    try:
        if version != semdecode.__version__:
            raise UserError(f"a worker has semdecode {semdecode.__version__}; install {version} there, as it is here")
        return function(item), None
    except (UserError, OSError) as error:
        return None, error
