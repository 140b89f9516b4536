"""One line of progress on standard error, where a person is watching."""

import shutil
import sys
import time

# Quicker work shows nothing.
_PATIENCE = 0.5
_REFRESH = 0.2
_BAR = 24


class StatusLine:
    def __init__(self, quiet: bool) -> None:
        self._stream = stream = sys.stderr
        is_notebook = type(stream).__module__.startswith("ipykernel")
        self._is_shown = not quiet and (is_notebook or getattr(stream, "isatty", bool)())
        self._started = time.monotonic()
        self._due = self._started + _PATIENCE
        self._width = 0

    def show(self, text: str, share: float | None = None) -> None:
        if not self._is_shown or (now := time.monotonic()) < self._due:
            return
        self._due = now + _REFRESH
        bar = "" if share is None else f"[{'#' * int(share * _BAR):{_BAR}}] {share:4.0%} "
        line = f"{now - self._started:3.0f}s {bar}{text}"[: shutil.get_terminal_size().columns - 1]
        self._stream.write(f"\r{line:{self._width}}")
        self._stream.flush()
        self._width = len(line)

    def clear(self) -> None:
        if self._width:
            self._stream.write(f"\r{'':{self._width}}\r")
            self._stream.flush()
            self._width = 0
