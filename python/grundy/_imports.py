"""When each module was imported, which tells whether it is older than its file.

Python keeps no such record. A package that is upgraded while a program runs goes on with its old
code, and a journal must not file those results under the new one.
"""

import sys
import time

_STARTED = time.time_ns()
_first: dict[str, int] = dict.fromkeys(list(sys.modules), _STARTED)
_last: dict[str, int] = {}


class _Clock:
    """A finder that finds nothing, and notes the time."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        _last[name] = now = time.time_ns()
        _first.setdefault(name, now)


def imported_at(name: str, is_native: bool) -> int:
    """In nanoseconds. Native code is loaded only once, however often it is imported."""
    return (_first if is_native else _last).get(name, _STARTED)


sys.meta_path.insert(0, _Clock)
