"""Jobs and results as JSON, for a journal. Nothing in one is ever run, as a pickle would be."""

import base64
import dataclasses
import hashlib
import operator
import os
import pickle
import zlib
from collections.abc import Iterator, Mapping
from types import CodeType, ModuleType
from typing import Any

from grundy import _errors, _results
from grundy._errors import Error, InputError
from grundy._functions import reachable
from grundy._rules import Bag
from grundy._sweep.jobs import Job
from grundy._table import Table

_CLASSES = {
    name: each
    for name, each in vars(_results).items()
    if isinstance(each, type) and dataclasses.is_dataclass(each)
}
# Python refuses to write much longer integers in decimal.
_MOST_BITS = 2000


def encode(value: Any) -> Any:
    kind = type(value)
    if (
        value is None
        or kind in (str, bool, float)
        or kind is int
        and value.bit_length() <= _MOST_BITS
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
        return {"type": "object", "text": repr(value), "digest": _digest(_pickled(value, b""))}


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


def identity(job: Job, is_of_a_file: bool) -> dict[str, Any]:
    """What tells a job from every other. Rules count by what they say, so an edit is a new job."""
    game, arguments = job
    name = game if isinstance(game, str) else game.name
    found: dict[str, Any] = {"game": name}
    if arguments:
        found["arguments"] = encode(arguments)
    parts = [_contents(path) for path in ([name] if is_of_a_file else _files(name, arguments))]
    if not isinstance(game, str):
        # A function that has only moved within its file is the same game.
        parts += [(game.text or "").strip("\n").encode(), b"misere" * game.misere]
        parts += map(_trace, reachable(game.callbacks)) if game.callbacks else []
    if parts:
        found["digest"] = _digest(*parts)
    return found


def _files(name: str, arguments: tuple[Any, ...]) -> Iterator[str]:
    """The files that a built-in game's name or a position may mention."""
    if "@" in name:
        yield name.partition("@")[2]
    for each in arguments:
        if isinstance(each, os.PathLike):
            yield os.fspath(each)
        elif isinstance(each, str):
            words = (word.strip("'\"") for word in [each, *each.split()])
            yield from (
                w.removeprefix("@") for w in words if w.startswith("@") or w.endswith(".py")
            )


def _contents(path: str) -> bytes:
    try:
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        # The job will say so.
        return b""


def _trace(value: Any) -> bytes:
    if isinstance(value, CodeType):
        constants = [each for each in value.co_consts if not isinstance(each, CodeType)]
        return value.co_code + repr(encode([value.co_names, constants])).encode()
    if isinstance(value, ModuleType):
        return value.__name__.encode()
    return _pickled(value, None)


def _pickled(value: Any, otherwise: bytes | None) -> bytes:
    try:
        return pickle.dumps(value, 5)
    except Exception:
        if otherwise is not None:
            return otherwise
        cause = f"the game reads a {type(value).__name__}, which a journal cannot tell from another"
        raise InputError(cause, "keep that out of its functions, or leave out `journal`") from None


def _digest(*parts: bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()[:32]
