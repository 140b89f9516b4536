"""Arguments and results as JSON, for a journal. Unlike a pickle, none of it is ever run."""

import base64
import dataclasses
import operator
import os
import zlib
from collections.abc import Mapping
from typing import Any

from grundy import _errors, _results
from grundy._errors import Error
from grundy._rules import Bag
from grundy._table import Table

_CLASSES = {
    name: each
    for name, each in vars(_results).items()
    if isinstance(each, type) and dataclasses.is_dataclass(each)
}
# Python refuses to write much longer integers in decimal.
_MAX_BITS = 2000


def encode(value: Any) -> Any:
    kind = type(value)
    if (
        value is None
        or kind in (str, bool, float)
        or kind is int
        and value.bit_length() <= _MAX_BITS
    ):
        return value
    if kind in (list, tuple, Bag):
        return [encode(item) for item in value]
    if kind is _CLASSES.get(kind.__name__):
        return {"type": kind.__name__, **{name: encode(each) for name, each in vars(value).items()}}
    if kind is Table:
        state = value.__getstate__()
        state["data"] = base64.b64encode(zlib.compress(state["data"])).decode()
        return {"type": "Table", **encode(state)}
    if isinstance(value, Error):
        return {"type": "Error", "kind": value.kind, "message": value.message, "help": value.help}
    if kind is int:
        return {"type": "int", "hex": hex(value)}
    if isinstance(value, Mapping):
        return {str(name): encode(each) for name, each in value.items()}
    if kind in (set, frozenset):
        return {"type": "set", "items": sorted(map(encode, value), key=repr)}
    if kind is range:
        return {"type": "range", "items": encode([value.start, value.stop, value.step])}
    if isinstance(value, os.PathLike):
        return {"type": "path", "text": os.fspath(value)}
    try:
        return encode(int(operator.index(value)))
    except TypeError:
        return {"type": "object", "text": repr(value)}


def decode(value: Any) -> Any:
    """A result. An object of the user's own, in a position, comes back as its `repr`."""
    if isinstance(value, list):
        return [decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {name: decode(each) for name, each in value.items()}
    match fields.pop("type", None):
        case None:
            return fields
        case "int":
            return int(fields["hex"], 16)
        case "Error":
            return _errors.of_kind(**fields)
        case "Table":
            table = Table.__new__(Table)
            table.__setstate__(
                {**fields, "data": zlib.decompress(base64.b64decode(fields["data"]))}
            )
            return table
        case name:
            return _CLASSES[name](**fields) if name in _CLASSES else fields.get("text", fields)
