"""Keeps a pool supplied with batches of the right size, and hands on their results."""

import pickle
import queue
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from typing import Any

from grundy._asking import Path
from grundy._errors import InputError
from grundy._progress import StatusLine
from grundy._sweep.batches import Batch
from grundy._sweep.jobs import Job, Plan, has_callbacks
from grundy._sweep.journal import Journal, Key
from grundy._sweep.pickling import sealed
from grundy._sweep.pools import Pool

Results = Generator[tuple[Any, Any], None, None]

_MAX_JOBS = 1 << 15
# Each worker has a batch waiting, so that it never waits for us.
_BATCHES_PER_WORKER = 2
_TICK = 0.1

# An item of `games`, its job, its key in any journal, and the job as a worker gets it.
_Task = tuple[Any, Job, Key, Job | bytes]


def run(plan: Plan, games: Iterator[Any], pool: Pool, path: Path | None) -> Results:
    journal = None if path is None else Journal(path, plan)
    driver = _Driver(plan, games, pool, journal)
    try:
        yield from driver.results()
    finally:
        try:
            driver.stop()
        finally:
            if journal:
                journal.close()


class _Driver:
    def __init__(
        self, plan: Plan, games: Iterator[Any], pool: Pool, journal: Journal | None
    ) -> None:
        self._plan, self._games, self._pool, self._journal = plan, games, pool, journal
        self._running: dict[Future[Any], list[_Task]] = {}
        self._ended: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        # Jobs that a batch did not get to; and as batches, slow jobs and halves of failed batches.
        self._left: deque[_Task] = deque()
        self._suspects: deque[list[_Task]] = deque()
        # A job that died with its worker may only have stood beside the one that killed it. So it
        # gets a trial, while nothing else runs.
        self._accused: deque[_Task] = deque()
        self._trial: Future[Any] | None = None
        # Games and results that are in any journal, and are yet to be yielded.
        self._ready: deque[Iterable[tuple[Any, Any]]] = deque()
        self._size = 1
        self._done = 0
        self._status = StatusLine(plan.quiet)
        self._broken: Exception | None = None

    def results(self) -> Results:
        while True:
            if self._accused and not self._running:
                self._trial = self._submit([self._accused.popleft()])
            while self._has_room():
                tasks = self._suspects.popleft() if self._suspects else (yield from self._take())
                if not tasks:
                    break
                self._submit(tasks)
                yield from self._hand_on()
            if not self._running:
                break
            self._collect(self._wait())
            yield from self._hand_on()
        if self._broken:
            raise self._broken

    def _has_room(self) -> bool:
        if self._accused or self._trial in self._running:
            return False
        return len(self._running) < _BATCHES_PER_WORKER * max(self._pool.size(), 1)

    def stop(self) -> None:
        self._status.clear()
        self._pool.dismiss(self._running)

    def _take(self) -> Generator[tuple[Any, Any], None, list[_Task]]:
        """The next batch. On the way it yields the games that need none."""
        tasks = [self._left.popleft() for _ in range(min(self._size, len(self._left)))]
        journal, to_job = self._journal, self._plan.job
        # `games` may be slow, and finished results should not wait for it.
        due = time.perf_counter() + self._pool.seconds
        while len(tasks) < self._size and not self._broken:
            if tasks and time.perf_counter() > due:
                break
            try:
                item = next(self._games)
            except StopIteration:
                break
            except Exception as error:
                # The games so far still get their results first.
                self._broken = error
                break
            try:
                job = to_job(item)
                key = journal.key(job) if journal else ""
            except Exception as error:
                yield item, error
                continue
            # A journal that cannot be read is no fault of this job's, so that is raised.
            if journal and (known := journal.find(key)) is not None:
                self._done += 1
                yield item, known
                continue
            try:
                is_urgent = type(job[0]) is not str and has_callbacks(job)
                sent = sealed(job) if is_urgent and not self._pool.is_local else job
            except Exception as error:
                yield item, error
                continue
            if is_urgent and sent is job:
                yield from self._run_now((item, job, key, job))
                if self._suspects:
                    return tasks or self._suspects.popleft()
            else:
                tasks.append((item, job, key, sent))
        return tasks

    def _run_now(self, task: _Task) -> Results:
        """Runs a callback before any other code of the caller's can change what it reads."""
        future = self._submit([task])
        while future in self._running:
            self._collect(self._wait())
        yield from self._hand_on()

    def _hand_on(self) -> Results:
        while self._ready:
            yield from self._ready.popleft()

    def _submit(self, tasks: list[_Task]) -> "Future[Any] | None":
        plan, pool, jobs = self._plan, self._pool, [task[3] for task in tasks]
        batch = Batch(
            plan.function,
            plan.options,
            plan.switches,
            jobs,
            2 * pool.seconds,
            max(pool.size(), 1),
            pool.hosts(),
            self._journal.packages_of(task[2] for task in tasks) if self._journal else set(),
            pool.stopper,
        )
        try:
            future = pool.submit(batch)
        except (AttributeError, TypeError, pickle.PicklingError) as error:
            cause = f"this job cannot be sent to another process: {error}"
            self._fail(tasks, InputError(cause, "give it plain values as arguments"))
            return None
        self._running[future] = tasks
        future.add_done_callback(self._ended.put)
        return future

    def _wait(self) -> "Future[Any]":
        while True:
            idle = "" if self._pool.size() else "; waiting for the cluster to have a worker"
            self._status.show(f"{self._done:,} games{idle}")
            if self._journal:
                self._journal.sync()
            try:
                future = self._ended.get(timeout=_TICK)
            except queue.Empty:
                continue
            self._status.clear()
            return future

    def _collect(self, future: "Future[Any]") -> None:
        tasks = self._running.pop(future)
        try:
            results, count, seconds, packages = self._pool.result(future)
        except (BrokenExecutor, CancelledError, ImportError) as error:
            # No other job would fare better.
            error.add_note(
                "The workers are gone, or lack a module. A `journal` lets a sweep go on."
            )
            raise
        except Exception as error:
            if len(tasks) == 1 and future is not self._trial and not self._pool.is_local:
                self._accused += tasks
            else:
                self._fail(tasks, error)
            return
        if count < len(tasks):
            self._suspects.append(tasks[count : count + 1])
            self._left.extend(tasks[count + 1 :])
        fitting = count * self._pool.seconds / max(seconds, 1e-6)
        self._size = max(1, min(int(fitting), 8 * count, _MAX_JOBS))
        self._done += count
        if self._journal:
            results = list(results)
            entries = [(task[1], task[2], result) for task, result in zip(tasks, results)]
            self._journal.add(entries, packages)
        self._ready.append(zip([task[0] for task in tasks], results))

    def _fail(self, tasks: list[_Task], error: Exception) -> None:
        """A batch failed as a whole, as when a job kills each worker. Halving finds that job."""
        if len(tasks) == 1:
            self._ready.append([(tasks[0][0], error)])
        else:
            self._suspects += [tasks[: len(tasks) // 2], tasks[len(tasks) // 2 :]]
