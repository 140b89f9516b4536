"""What tells a job in a journal from every other."""

import hashlib
import os
import pickle
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any

from grundy._errors import InputError
from grundy._functions import is_users
from grundy._reach import reachable
from grundy._sweep.encoding import encode
from grundy._sweep.jobs import Job

# A collection may hold itself.
_DEEPEST = 6


def identity(job: Job, is_of_a_file: bool) -> dict[str, Any]:
    """Rules count by what they say, so an edit is a new job."""
    game, arguments = job
    name = game if isinstance(game, str) else game.name
    found: dict[str, Any] = {"game": name}
    if arguments:
        found["arguments"] = encode(arguments)
    parts = [_contents(path) for path in files(job, is_of_a_file)]
    if not isinstance(game, str):
        # A function that has only moved within its file is the same game.
        parts += [(game.text or "").strip("\n").encode(), b"misere" * game.misere]
        parts += map(_trace, [*reachable(game.callbacks), arguments]) if game.callbacks else []
    if parts:
        found["digest"] = _digest(*parts)
    return found


def files(job: Job, is_of_a_file: bool) -> Iterator[str]:
    """What a worker may read by itself: a certificate, or what a name or a position mentions."""
    game, arguments = job
    name = game if isinstance(game, str) else game.name
    if is_of_a_file:
        yield name
        return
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


def _trace(value: Any, depth: int = 0) -> bytes:
    """Bytes that are the same in each run for the same value, and for no other."""
    if isinstance(value, CodeType):
        constants = [each for each in value.co_consts if not isinstance(each, CodeType)]
        return value.co_code + _trace([value.co_names, constants])
    if isinstance(value, ModuleType | type) or is_users(value):
        # Whatever of it is the user's own is reached by itself.
        return f"{getattr(value, '__module__', '')}.{value.__name__}".encode()
    if type(value) in (tuple, list, set, frozenset, dict) and depth < _DEEPEST:
        items = [
            _trace(item, depth + 1) for item in (value.items() if type(value) is dict else value)
        ]
        items = sorted(items) if isinstance(value, set | frozenset) else items
        return _digest(type(value).__name__.encode(), *items).encode()
    try:
        return pickle.dumps(value, 5)
    except Exception:
        cause = f"the game reads a {type(value).__name__}, which a journal cannot tell from another"
        raise InputError(cause, "keep that out of its functions, or leave out `journal`") from None


def _digest(*parts: bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()[:32]
