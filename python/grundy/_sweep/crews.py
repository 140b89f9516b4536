"""Where batches run: on threads of our own, on an executor, or on a Dask cluster."""

import sys
import time
from collections.abc import Collection
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

from grundy import _native
from grundy._running import Stopper
from grundy._sweep import batches

# How often a cluster is asked for its size, which may change.
_CENSUS_SECONDS = 2.0


class Crew:
    """An executor of `concurrent.futures`, or without one a thread for each core."""

    seconds = 0.05
    """How long a batch should take for the cost of handing it over not to matter."""

    def __init__(self, executor: Executor | None) -> None:
        self._cores = _native.Budget(None, None, None).threads
        self._is_own = executor is None
        self._executor = executor or ThreadPoolExecutor(self._cores, "grundy-sweep")
        self.stopper = Stopper() if isinstance(self._executor, ThreadPoolExecutor) else None

    def size(self) -> int:
        return self._cores

    def submit(self, batch: batches.Batch) -> "Future[Any]":
        return self._executor.submit(batches.run, batch)

    def dismiss(self, futures: Collection["Future[Any]"]) -> None:
        """Drops the batches that have not started, and stops the others where it can."""
        for future in futures:
            future.cancel()
        if self.stopper:
            self.stopper.stop()
        if self._is_own:
            self._executor.shutdown(wait=False)


class Cluster(Crew):
    seconds = 0.5

    def __init__(self, client: Any) -> None:
        self._client, self.stopper = client, None
        self._size, self._due = 1, 0.0

    def size(self) -> int:
        if time.monotonic() >= self._due:
            self._size = max(sum(self._client.nthreads().values()), 1)
            self._due = time.monotonic() + _CENSUS_SECONDS
        return self._size

    def submit(self, batch: batches.Batch) -> "Future[Any]":
        future: Future[Any] = self._client.submit(batches.run, batch, pure=False)
        return future

    def dismiss(self, futures: Collection["Future[Any]"]) -> None:
        if futures and self._client.status == "running":
            self._client.cancel(list(futures))


def choose(executor: Any) -> Crew:
    if executor is None or isinstance(executor, Executor):
        return Crew(executor)
    distributed = sys.modules.get("distributed")
    if distributed and isinstance(executor, distributed.Client) and not executor.asynchronous:
        return Cluster(executor)
    raise TypeError(
        "`executor` must be a blocking Dask `Client` or a `concurrent.futures.Executor`,"
        f" not {type(executor).__name__}"
    )
