"""Where batches run: on threads of our own, on an executor, or on a Dask cluster."""

import itertools
import pickle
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
# Results are unpickled so many at a time, and mostly die before the garbage collector sees them.
_PIECE = 200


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

    def result(self, future: "Future[Any]") -> batches.Done:
        done: batches.Done = future.result()
        return done

    def dismiss(self, futures: Collection["Future[Any]"]) -> None:
        """Drops the batches that have not started, and stops the others where it can."""
        for future in futures:
            future.cancel()
        if self.stopper:
            self.stopper.stop()
        if self._is_own:
            self._executor.shutdown(wait=False)


class Cluster(Crew):
    seconds = 0.25

    def __init__(self, client: Any) -> None:
        self._client, self.stopper = client, None
        self._size, self._due = 1, 0.0

    def size(self) -> int:
        if time.monotonic() >= self._due:
            self._size = max(sum(self._client.nthreads().values()), 1)
            self._due = time.monotonic() + _CENSUS_SECONDS
        return self._size

    def submit(self, batch: batches.Batch) -> "Future[Any]":
        future: Future[Any] = self._client.submit(_run_pickled, _pickled(batch), pure=False)
        return future

    def result(self, future: "Future[Any]") -> batches.Done:
        pieces, jobs, seconds = future.result()
        results = itertools.chain.from_iterable(map(pickle.loads, pickle.loads(pieces)))
        return batches.Done(results, jobs, seconds)

    def dismiss(self, futures: Collection["Future[Any]"]) -> None:
        if futures and self._client.status == "running":
            self._client.cancel(list(futures))


def _pickled(value: Any) -> bytes:
    """Dask would look through a list of jobs or results item by item, but passes bytes on as such."""
    from distributed.protocol.pickle import dumps

    return bytes(dumps(value))


def _run_pickled(batch: bytes) -> tuple[bytes, int, float]:
    done = batches.run(pickle.loads(batch))
    results = list(done.results)
    pieces = [_pickled(results[at : at + _PIECE]) for at in range(0, done.jobs, _PIECE)]
    return pickle.dumps(pieces), done.jobs, done.seconds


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
