"""Runs some jobs in a row, wherever a worker is."""

import itertools
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from grundy import _native, _running
from grundy._errors import Error, Stopped
from grundy._sweep.jobs import Job

# The answers of a run are all held until it ends, and should stay in the processor's cache.
_LONGEST_RUN = 256


class Done(NamedTuple):
    """The results of the first jobs of a batch: at least one, unless it was stopped."""

    results: Iterable[Any]
    jobs: int
    seconds: float


@dataclass
class Batch:
    function: Callable[..., Any]
    options: dict[str, Any]
    switches: dict[str, Any] | None
    jobs: list[Job]
    seconds: float
    """It starts no job after this long, so that slow jobs hold back few others."""
    stopper: _running.Stopper | None


def run(batch: Batch) -> Done:
    options, results = dict(batch.options), list[Any]()
    options["memory"] = options["memory"] or _share_of_memory()
    stopper = batch.stopper or _running.Stopper()
    token = _running.stopper.set(stopper)
    started = time.perf_counter()
    try:
        for is_built_in, jobs in _runs(batch.jobs):
            due = len(results) + len(jobs)
            left = batch.seconds - (time.perf_counter() - started)
            if is_built_in and batch.switches is not None:
                question = _native.Question(batch.function.__name__, **batch.switches)
                budget = _native.Budget(options["time"], options["memory"], options["threads"])
                stopper.watch(budget)
                misere = bool(options.get("misere"))
                results += _native.ask_each(question, jobs, misere, budget, left)
            else:
                results += _one_by_one(batch.function, jobs, options, left)
            if len(results) < due or time.perf_counter() - started > batch.seconds:
                break
    except Stopped:
        pass
    finally:
        _running.stopper.reset(token)
    return Done(results, len(results), time.perf_counter() - started)


def _runs(jobs: list[Job]) -> Iterator[tuple[bool, list[Job]]]:
    """The jobs in order, in short runs that are all of built-in games or have none."""
    for is_built_in, group in itertools.groupby(jobs, lambda job: type(job[0]) is str):
        while run := list(itertools.islice(group, _LONGEST_RUN)):
            yield is_built_in, run


def _one_by_one(
    function: Callable[..., Any], jobs: Iterable[Job], options: dict[str, Any], seconds: float
) -> Iterator[Any]:
    started = time.perf_counter()
    for game, arguments in jobs:
        try:
            yield function(game, *arguments, **options)
        except Error as error:
            yield error.with_traceback(None)
        except Exception as error:
            yield error
        if time.perf_counter() - started > seconds:
            return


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
