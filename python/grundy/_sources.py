"""What the argument `game` means: a built-in name, a file, compiled functions, or Python's own."""

import inspect
import os
import stat
import time
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from grundy import _kinds, _native
from grundy._brute_forces import Script, gives_answers, packed
from grundy._capture import Capture
from grundy._errors import CallbackWarning, InputError
from grundy._functions import CACHED, Function, Functions, Refusal, innermost, name_of, place_of

K = TypeVar("K")
V = TypeVar("V")
Game = str | os.PathLike[str] | Function
Helpers = tuple[Function | None, Function | None, Function | None, Function | None]

_MAX_REMEMBERED = 64
_MAX_PARAMETERS = 32
# In nanoseconds, for file systems whose times have fractions of a second, and for the others.
_FINE_TICK, _COARSE_TICK = 50 * 10**6, 3 * 10**9
_NO_HELPERS = (None, None, None, None)


class Source(NamedTuple):
    """A game as it can be opened on any machine."""

    name: str
    text: str | None = None
    """Its rule file, unless it is built in or runs as callbacks."""
    callbacks: Functions | None = None
    misere: bool = False
    """Whether the module of its functions sets `MISERE`."""
    shifts: tuple[tuple[int, str, int], ...] | None = None
    """For text that was written from functions: a line of it, and the file and line behind that."""
    is_program: bool = False
    """Whether it is a brute force or a problem file. Nothing tells when one has changed."""
    script: Script | None = None
    """A brute force that was given as a function."""


class _Captured(NamedTuple):
    source: Source
    refusal: Refusal | None
    checks: list[Callable[[], bool]]
    functions: Functions
    """They are held so that no other function gets their ids."""


_captures: dict[tuple[Any, ...], _Captured] = {}
_files: dict[str, tuple[tuple[int, ...], Source]] = {}
# Python's record of the warnings that it has shown.
_warned: dict[Any, Any] = {}


def remember(cache: dict[K, V], key: K, value: V, most: int) -> None:
    """Adds to a cache, and drops the oldest entries. Any thread may do so at any time."""
    cache[key] = value
    if len(cache) > most:
        for old in list(cache)[:-most]:
            cache.pop(old, None)


def source_of(game: Game | Source, helpers: Helpers, position: Sequence[Any] = ()) -> Source:
    """`helpers` are `end`, `start`, `valid` and `samples`."""
    if isinstance(game, Source):
        return game
    if callable(game):
        return _of_functions(Functions(game, *helpers), position)
    if not isinstance(game, str | os.PathLike):
        raise TypeError(f"a game is a name, a path or a function, not {type(game).__name__}")
    if helpers != _NO_HELPERS:
        raise TypeError("`end`, `start`, `valid` and `samples` go only with a function as the game")
    name = game if isinstance(game, str) else os.path.join(os.curdir, os.fspath(game))
    if _native.is_built_in(name):
        return Source(name)
    return Source(name, is_program=True) if _native.names_a_program(name) else _of_file(name)


def of_brute_force(function: Function) -> Source:
    return Source(name_of(function), is_program=True, script=packed(function))


def _of_file(name: str) -> Source:
    """Reads a rule file, unless it is as it was. Opening it costs more than a small question."""
    try:
        now, status = time.time_ns(), os.stat(name)
    except (OSError, ValueError):
        return Source(name, _native.rule_text(name))
    stamp = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    known = _files.get(name)
    if known and known[0] == stamp:
        return known[1]
    source = Source(name, _native.rule_text(name))
    # Another write within one tick of the file system's clock would leave the stamp as it is.
    tick = _FINE_TICK if status.st_mtime_ns % 10**9 else _COARSE_TICK
    if now - max(stamp[-2:]) > tick and stat.S_ISREG(status.st_mode):
        remember(_files, name, (stamp, source), _MAX_REMEMBERED)
    return source


def _shape(argument: Any) -> Any:
    """All that an argument says about what to compile."""
    if type(argument) is float and argument.is_integer():
        # Past 2 ** 53, a move would lead back to the same position, and the answer be a draw.
        raise InputError(f"{argument!r} is a float", "use an int: write 10**6, not 1e6")
    if type(argument) in (list, tuple):
        # It may hold all the arguments.
        kinds = tuple(map(_kinds.of_value, argument[:_MAX_PARAMETERS]))
        return _kinds.of_value(argument), kinds if len(argument) <= _MAX_PARAMETERS else None
    return _kinds.of_value(argument) or 0


def _of_functions(functions: Functions, position: Sequence[Any]) -> Source:
    shape = [None if type(each) is int and each >= 0 else _shape(each) for each in position]
    key = (*map(id, functions), *shape)
    captured = _captures.pop(key, None)
    if captured is None or not all([check() for check in captured.checks]):
        captured = _capture(functions, position)
    remember(_captures, key, captured, _MAX_REMEMBERED)
    if captured.source.is_program:
        return of_brute_force(functions.moves)
    if captured.refusal:
        _warn(functions.moves, captured.refusal)
    misere = getattr(innermost(functions.moves), "__globals__", {}).get("MISERE")
    if isinstance(misere, int) and misere:
        return captured.source._replace(misere=True)
    return captured.source


def _capture(functions: Functions, position: Sequence[Any]) -> _Captured:
    for role, function in functions._asdict().items():
        if function is not None and not callable(function):
            raise TypeError(f"`{role}` must be a function, not {type(function).__name__}")
        if isinstance(function, CACHED) and inspect.isgeneratorfunction(innermost(function)):
            # As a callback it would give its moves to the first call alone.
            cause = f"`{name_of(function)}` has a cache and gives a generator"
            raise InputError(
                f"{cause}, which Python would find empty the second time",
                "leave out the cache, or return a tuple",
            )
    capture, name = Capture(functions), name_of(functions.moves)
    if functions[1:] == _NO_HELPERS and gives_answers(functions.moves):
        return _Captured(Source(name, is_program=True), None, [], functions)
    try:
        capture.write(position)
        source = Source(name, capture.text, shifts=tuple(capture.shifts))
        _try_to_compile(source, place_of(functions.moves))
    except Refusal as refusal:
        source = Source(name, callbacks=functions)
        return _Captured(source, refusal.with_traceback(None), capture.checks, functions)
    return _Captured(source, None, capture.checks, functions)


def _try_to_compile(source: Source, start: tuple[str, int]) -> None:
    budget = _native.Budget(None, None, None)
    try:
        _native.Game(source.name, source.text, source.shifts, [], False, None, budget)
    except InputError as error:
        raise Refusal(*(error._fault or (error.message, *start)), error.help) from None


def _warn(moves: Function, refusal: Refusal) -> None:
    message = (
        f"line {refusal.line}: {refusal.cause}. So `{name_of(moves)}` runs as a callback, which is"
        " tens to hundreds of times slower than compiled rules, holds the GIL, and gives no proofs."
    )
    message += f" To compile it: {refusal.help}." if refusal.help else ""
    message = _native.printable(message)
    warnings.warn_explicit(message, CallbackWarning, refusal.file, refusal.line, registry=_warned)
