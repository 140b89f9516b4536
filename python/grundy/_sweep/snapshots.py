"""Callbacks as they are now, for a job that runs later.

In `(lambda n: ... k ... for k in ...)`, `k` has moved on by the time that a worker calls it.
"""

import dis
import functools
from types import CellType, CodeType, FunctionType
from typing import Any

from grundy._functions import Functions, is_users, outer_names, reachable


def snapshot(functions: Functions) -> Functions:
    """Copies that keep what each variable is now. The values themselves are shared."""
    if any(isinstance(each, CodeType) and _rebinds(each) for each in reachable(functions)):
        # Code that we cannot copy may read what they write.
        return functions
    copier = _Copier()
    return Functions(*map(copier.copy, functions))


@functools.lru_cache(maxsize=256)
def _rebinds(code: CodeType) -> bool:
    return any(
        step.opname == "STORE_GLOBAL"
        or step.opname == "STORE_DEREF"
        and step.argval in code.co_freevars
        for step in dis.get_instructions(code)
    )


class _Copier:
    def __init__(self) -> None:
        # The copies of functions and of modules' variables, by the ids of the originals.
        self._copies: dict[int, Any] = {}

    def copy(self, value: Any) -> Any:
        if type(value) is functools.partial:
            return functools.partial(self.copy(value.func), *value.args, **value.keywords)
        if not is_users(value):
            return value
        if id(value) in self._copies:
            return self._copies[id(value)]
        code, names = value.__code__, value.__globals__
        if id(names) not in self._copies:
            self._copies[id(names)] = dict(names)
        cells = {name: CellType() for name in code.co_freevars}
        twin = FunctionType(
            code, self._copies[id(names)], None, value.__defaults__, (*cells.values(),)
        )
        self._copies[id(value)] = twin
        twin.__kwdefaults__, twin.__annotations__ = value.__kwdefaults__, value.__annotations__
        twin.__dict__, twin.__name__, twin.__doc__ = value.__dict__, value.__name__, value.__doc__
        for name, read in outer_names(value).items():
            if (known := read()) is not ... and name in cells:
                cells[name].cell_contents = self.copy(known)
            elif known is not ...:
                twin.__globals__[name] = self.copy(known)
        return twin
