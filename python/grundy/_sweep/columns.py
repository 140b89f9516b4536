"""Results by column, for the way back from another process.

Small results are much alike, and to unpickle each attribute of each costs a good part of a job.
"""

import dataclasses
import operator
from collections import deque
from itertools import repeat
from typing import Any, NamedTuple


class Columns(NamedTuple):
    kind: type
    size: int
    first: dict[str, Any]
    varying: dict[str, tuple[Any, ...]]
    """Each attribute that is not the same immutable value in all."""


def pack(results: list[Any]) -> Columns | list[Any]:
    """Columns, if all are of one class of result."""
    kind, *others = set(map(type, results))
    if others or not dataclasses.is_dataclass(kind) or issubclass(kind, Exception):
        return results
    first = vars(results[0])
    columns = zip(first, zip(*[vars(each).values() for each in results]))
    varying = {
        name: column
        for name, column in columns
        if not isinstance(column[0], str | int | None) or column.count(column[0]) < len(column)
    }
    return Columns(kind, len(results), first, varying)


def unpack(packed: Columns | list[Any]) -> list[Any]:
    if isinstance(packed, list):
        return packed
    # `map` keeps each loop out of the interpreter, and an empty `deque` runs it.
    attributes = list(map(dict.copy, repeat(packed.first, packed.size)))
    for name, column in packed.varying.items():
        deque(map(operator.setitem, attributes, repeat(name), column), 0)
    results: list[Any] = list(map(object.__new__, repeat(packed.kind, packed.size)))
    deque(map(object.__setattr__, results, repeat("__dict__"), attributes), 0)
    return results
