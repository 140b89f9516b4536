"""What tells a job in a journal from every other."""

import hashlib
import os
from collections.abc import Iterator
from typing import Any

from grundy._errors import InputError
from grundy._reach import Opaque, Package, reachable
from grundy._sweep.encoding import encode
from grundy._sweep.jobs import Job
from grundy._sweep.packages import Fingerprint, fingerprint


def identity(job: Job, is_of_a_file: bool, packages: dict[str, Fingerprint]) -> dict[str, Any]:
    """Rules count by what they say, so an edit is a new job. The packages that it reads are put in
    `packages`."""
    game, arguments = job
    name = game if isinstance(game, str) else game.name
    found: dict[str, Any] = {"game": name}
    if arguments:
        found["arguments"] = encode(arguments)
    parts = [_contents(path) for path in files(job, is_of_a_file)]
    if not isinstance(game, str):
        # A function that has only moved within its file is the same game.
        parts += [(game.text or "").strip("\n").encode(), b"misere" * game.misere]
        parts += _trace((*game.callbacks, arguments), packages) if game.callbacks else []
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
            yield from (w.split("@", 1)[-1] for w in words if "@" in w or w.endswith(".py"))


def _contents(path: str) -> bytes:
    try:
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        # The job will say so.
        return b""


def _trace(value: Any, packages: dict[str, Fingerprint]) -> Iterator[bytes]:
    """Bytes that are the same in each run for the same callbacks, and for no others."""
    try:
        for each in reachable(value, is_whole=True):
            yield type(each).__name__.encode()
            if type(each) is bytes:
                yield each
            elif type(each) is Package:
                packages[str(each)] = found = fingerprint(str(each))
                yield found.digest()
            elif type(each) is int:
                yield hex(each).encode()
            else:
                yield ascii(each).encode()
    except Opaque as error:
        kind = type(error.args[0]).__name__
        cause = f"the game reads a {kind}, which a journal cannot tell from another"
        raise InputError(cause, "keep that out of its functions, or leave out `journal`") from None


def _digest(*parts: bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()[:32]
