"""Runs work so that it shows its progress, and stops for Ctrl-C.

Only the main thread hears of a signal, and only between its own steps. So long work gets a thread,
while the caller waits and watches. That costs more than a small question does, so one that may be
small is first tried in place, for a moment.
"""

import contextvars
import threading
from collections.abc import Callable
from typing import Generic, Literal, TypeVar

from grundy._errors import Error, Stopped
from grundy._native import Budget
from grundy._progress import StatusLine

T = TypeVar("T")
# Whether work may be over at once, is not worth trying so, has a checkpoint to write when it is
# stopped, or calls Python functions.
Nature = Literal["brief", "long", "saving", "calling"]

_MOMENT = 0.005
_TICK = 0.05
# How long stopped work may take to end before it is left behind.
_GRACE, _GRACE_TO_SAVE = 0.5, 30.0


class Stopper:
    """Cancels the jobs of a sweep, on whichever threads they run."""

    def __init__(self) -> None:
        self._is_stopped = False
        self._budgets: dict[int, Budget] = {}

    def watch(self, budget: Budget) -> None:
        self._budgets[threading.get_ident()] = budget
        if self._is_stopped:
            raise Stopped

    def stop(self) -> None:
        self._is_stopped = True
        for budget in list(self._budgets.values()):
            budget.cancel()


job: contextvars.ContextVar[tuple[Stopper, float | None] | None] = contextvars.ContextVar(
    "job", default=None
)
"""Set within a job of a sweep, with any seconds after which it must stop."""


def run(work: Callable[[Budget], T], budget: Budget, nature: Nature, quiet: bool) -> T:
    if sweep := job.get():
        stopper, seconds = sweep
        stopper.watch(budget)
        budget = budget if seconds is None else budget.hasty(seconds)
        if nature != "calling":
            return work(budget)
    elif nature == "brief":
        try:
            return work(budget.hasty(_MOMENT))
        except Stopped:
            pass
    return _Worker(work, budget, nature).finish(StatusLine(quiet))


class _Worker(Generic[T]):
    def __init__(self, work: Callable[[Budget], T], budget: Budget, nature: Nature) -> None:
        self._budget, self._nature = budget, nature
        self._answers: list[T] = []
        self._errors: list[BaseException] = []
        self._done = threading.Event()
        run = contextvars.copy_context().run
        self._thread = threading.Thread(
            target=run, args=(self._run, work), name="grundy", daemon=True
        )

    def _run(self, work: Callable[[Budget], T]) -> None:
        try:
            self._answers.append(work(self._budget))
        except BaseException as error:
            self._errors.append(error)
        finally:
            self._done.set()

    def finish(self, status: StatusLine) -> T:
        try:
            self._thread.start()
            while not self._done.wait(_TICK):
                status.show(*self._budget.progress())
                if self._nature == "calling":
                    self._enforce_budget()
        except BaseException:
            self._stop()
            raise
        finally:
            status.clear()
        if self._errors:
            raise self._errors.pop()
        return self._answers.pop()

    def _enforce_budget(self) -> None:
        """The engine checks the budget only between calls, and a function may never return."""
        try:
            self._budget.check()
        except (Error, Stopped):
            if not self._done.wait(_GRACE):
                raise

    def _stop(self) -> None:
        self._budget.cancel()
        if self._nature == "calling" and self._thread.ident and not self._done.wait(_TICK):
            import ctypes

            thread, exception = ctypes.c_ulong(self._thread.ident), ctypes.py_object(Stopped)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, exception)
        self._done.wait(_GRACE_TO_SAVE if self._nature == "saving" else _GRACE)
