"""Runs some jobs in a row, wherever a worker is."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from grundy import _native, _running
from grundy._errors import Error, Stopped
from grundy._sweep.jobs import Job


@dataclass
class Batch:
    function: Callable[..., Any]
    options: dict[str, Any]
    jobs: list[Job]
    seconds: float
    """It starts no job after this long, so that slow jobs hold back few others."""
    stopper: _running.Stopper | None


def run(batch: Batch) -> tuple[list[Any], float]:
    """The results of the first jobs, at least one unless it was stopped, and the time they took."""
    options, results = dict(batch.options), list[Any]()
    options["memory"] = options["memory"] or _share_of_memory()
    token = _running.stopper.set(batch.stopper or _running.Stopper())
    started = time.perf_counter()
    try:
        for game, arguments in batch.jobs:
            try:
                results.append(batch.function(game, *arguments, **options))
            except Error as error:
                results.append(error.with_traceback(None))
            except Exception as error:
                results.append(error)
            if time.perf_counter() - started > batch.seconds:
                break
    except Stopped:
        pass
    finally:
        _running.stopper.reset(token)
    return results, time.perf_counter() - started


def _share_of_memory() -> int:
    """Half of a Dask worker's limit for each of its threads, or else the default for each core."""
    machine = _native.Budget(None, None, None)
    if distributed := sys.modules.get("distributed"):
        try:
            worker = distributed.get_worker()
        except ValueError:
            pass
        else:
            limit = worker.memory_manager.memory_limit or 2 * machine.memory
            return int(limit // 2 // worker.state.nthreads)
    return machine.memory // machine.threads
