"""The file in which a sweep keeps its results. `docs/sweeps.md` has the format."""

import json
import os
import sys
import time
from typing import Any

from grundy._asking import Path
from grundy._errors import BudgetError, Error, InputError
from grundy._sweep import encoding
from grundy._sweep.jobs import Job, Plan

_FORMAT, _VERSION = "grundy-journal", 1
# Results reach the system at once, which suffices if only the program dies, and the disk so often.
_SYNC_SECONDS = 1.0
_LEFT_ALONE = "name another file; this one is left as it is"

Key = str
"""The JSON that says which job a line is about."""

# A lock keeps out other processes, but not other sweeps of this one.
_in_use: set[str] = set()


def _dumps(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


class Journal:
    def __init__(self, path: Path, plan: Plan) -> None:
        self._name, self._path, self._plan = os.fspath(path), os.path.realpath(path), plan
        # Where the line of each job starts, for those that need not be run again.
        self._offsets: dict[Key, int] = {}
        self._limits = encoding.encode(plan.limits)
        self._synced = time.monotonic()
        if self._path in _in_use:
            raise self._busy()
        if os.path.exists(path) and not os.path.isfile(path):
            raise InputError(f"{self._name}: a journal must be a plain file", _LEFT_ALONE)
        try:
            self._file = open(path, "a+b")
        except OSError as error:
            help = "check that its folder exists and can be written to"
            raise InputError(
                f"{self._name}: cannot open the journal: {error.strerror}", help
            ) from None
        _in_use.add(self._path)
        try:
            self._lock()
            self._read()
        except BaseException:
            _in_use.discard(self._path)
            self._file.close()
            raise

    def _busy(self) -> InputError:
        help = "wait for that sweep or close it, or name another file"
        return InputError(f"{self._name}: another sweep is using this journal", help)

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                raise self._busy() from None
            except OSError:
                # The file system has no locks.
                pass

    def _read(self) -> None:
        question = encoding.encode(dict(sorted(self._plan.question.items())))
        header = {"format": _FORMAT, "version": _VERSION}
        header |= {"function": self._plan.function.__name__, "options": question}
        expected = _dumps(header).encode() + b"\n"
        self._file.seek(0)
        first = self._file.readline(len(expected) + (1 << 20))
        if first != expected and expected.startswith(first):
            self._file.truncate(0)
            self._append(expected)
            return
        self._check_header(first, header)
        offset, line = len(first), first
        for number, line in enumerate(self._file, 2):
            try:
                self._note(line, offset)
            except (ValueError, KeyError, TypeError):
                if not line.endswith(b"\n"):
                    # A run was killed while it wrote this line, and so never yielded its result.
                    self._file.truncate(offset)
                    return
                cause = f"{self._name}, line {number}: the journal is damaged"
                raise InputError(cause, "delete that line, and its game is run again") from None
            offset += len(line)
        if not line.endswith(b"\n"):
            self._append(b"\n")

    def _check_header(self, line: bytes, ours: dict[str, Any]) -> None:
        try:
            theirs = json.loads(line)
            is_journal = theirs["format"] == _FORMAT
        except (ValueError, KeyError, TypeError):
            is_journal = False
        if not is_journal:
            raise InputError(f"{self._name}: this file is not a journal", _LEFT_ALONE)
        if theirs.get("version") != _VERSION:
            version = theirs.get("version")
            cause = f"this journal has version {version}, and this grundy reads version {_VERSION}"
            help = "resume it with the grundy that wrote it, or a later one"
            raise InputError(f"{self._name}: {cause}", help)
        if theirs != ours:
            was, now = (f"`{h.get('function')}` with {h.get('options')}" for h in (theirs, ours))
            raise InputError(f"{self._name}: this is a journal of {was}, not of {now}", _LEFT_ALONE)

    def _note(self, line: bytes, offset: int) -> None:
        if line.strip():
            entry = json.loads(line)
            key, is_final = _dumps(entry["job"]), "limits" not in entry
            if "result" not in entry:
                raise KeyError("result")
            # What fell short for want of a budget is worth another try under a new one.
            if is_final or entry["limits"] == self._limits:
                self._offsets[key] = offset

    def key(self, job: Job) -> Key:
        return _dumps(encoding.identity(job, self._plan.function.__name__ == "verify"))

    def find(self, key: Key) -> Any:
        """The result that the file has for a job, or `None`."""
        if (offset := self._offsets.get(key)) is None:
            return None
        self._file.seek(offset)
        return encoding.decode(json.loads(self._file.readline())["result"])

    def add(self, results: list[tuple[Key, Any]]) -> None:
        lines, offset = [], self._file.seek(0, os.SEEK_END)
        for key, result in results:
            # Any other exception may be the machine's fault, so that job runs again.
            if (
                key in self._offsets
                or isinstance(result, Exception)
                and not isinstance(result, Error)
            ):
                continue
            is_limited = isinstance(result, BudgetError) or getattr(result, "status", 0) in (
                "none",
                "checked",
            )
            limits = f',"limits":{_dumps(self._limits)}' if is_limited else ""
            lines.append(
                f'{{"job":{key},"result":{_dumps(encoding.encode(result))}{limits}}}\n'.encode()
            )
            self._offsets[key] = offset
            offset += len(lines[-1])
        self._append(b"".join(lines))

    def _append(self, lines: bytes) -> None:
        try:
            self._file.write(lines)
            self._file.flush()
            if time.monotonic() - self._synced > _SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()
        except OSError as error:
            help = "what it holds is whole; make room for it, and run the sweep again"
            raise InputError(
                f"{self._name}: cannot write the journal: {error.strerror}", help
            ) from None

    def close(self) -> None:
        _in_use.discard(self._path)
        try:
            with self._file:
                os.fsync(self._file.fileno())
        except OSError:
            # Only what a failed write left behind can fail here, and that has been reported.
            pass
