"""Runs functions that cannot be compiled, for the engine, which knows each part by its number.

A move is a list of words: `1, number` for each part that it leaves, and then the complement of
its verdict.
"""

import inspect
import itertools
import reprlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from grundy import _kinds
from grundy._errors import InputError
from grundy._functions import Function, Functions, innermost, name_of, place_of
from grundy._kinds import NATURAL, Kind, Negative, Parameter
from grundy._reach import reachable
from grundy._rules import DRAW, LOSS, WIN, Bag, Sum, said

_VERDICTS = (None, WIN, LOSS, DRAW)
# A search stops at a winning move, so the first batch of moves is short.
_FIRST_WORDS, _MAX_WORDS = 6, 192
# What a part costs beyond its fields: its tuple, its number, and their places in the tables.
_BYTES_PER_PART = 200


class HasSums(BaseException):
    """A move gave a `Sum`, which the engine was not set up for."""


class GivesAnswers(BaseException):
    """The function has returned a truth or a number, and so is a brute force."""


class _List(tuple[Any, ...]):
    """A list in a position, while it is a key. Like a list, it equals no tuple."""

    def __eq__(self, other: object) -> bool:
        return type(other) is _List and tuple.__eq__(self, other)

    def __hash__(self) -> int:
        return tuple.__hash__(self)


class _Set(frozenset[Any]):
    """A set, likewise."""


def _thawed(value: Any) -> Any:
    if type(value) is _List:
        return list(map(_thawed, value))
    if type(value) is tuple:
        return tuple(map(_thawed, value))
    return set(value) if type(value) is _Set else value


def _plain(value: Any) -> Any:
    """A field as JSON would have it, as far as it is data."""
    if type(value) in (frozenset, _Set):
        try:
            return sorted(map(_plain, value))
        except TypeError:
            return list(map(_plain, value))
    return list(map(_plain, value)) if type(value) in (tuple, _List, Bag) else value


def _parameters(function: Function, count: int) -> list[Parameter]:
    """Its parameters. A function of `*position` has as many as `count`."""
    found = _kinds.parameters(function)
    return [Parameter(f"x{i}", None, False) for i in range(count)] if found is None else found


class Callbacks:
    """The engine reads the public attributes. `given` is a position, ranges or a formula."""

    def __init__(
        self, functions: Functions, given: Sequence[Any], is_position: bool, has_sums: bool
    ) -> None:
        self._functions = functions
        self._parts: list[tuple[Any, ...]] = []
        self._numbers: dict[Any, int] = {}
        self._has_mutable_fields = False
        self.verdicts: list[int] = []
        self.bytes = 0
        self.has_end, self.has_sums = functions.end is not None, has_sums
        self.constants, self.alphabet = _numbers_and_letters(functions)

        count = max(len(given), 1)
        opening = _parameters(functions.start or functions.moves, count)
        given = _kinds.spread(given, len(opening)) if is_position else ()
        # Where they are not one for each parameter, the engine reads them or says what is wrong.
        values = given if len(given) == len(opening) else [0] * len(opening)
        kinds = [_kinds.of_value(each) if type(each) is int else None for each in values]
        is_data = [p.declared or kind for p, kind in zip(opening, kinds)]
        self.holds_arguments = not all(is_data)
        """Whether the arguments stay here, since the engine cannot read them."""
        self._given = given
        self.arguments: list[tuple[str, Kind]] = [
            (p.name, p.declared or kind or NATURAL) for p, kind in zip(opening, kinds)
        ] * (not self.holds_arguments)
        self._opening = [self._converter(each, True, True) for each in opening]

        fields = _parameters(functions.moves, count)
        if not fields:
            cause = f"`{name_of(functions.moves)}` has no parameters"
            raise InputError(cause, "its parameters are the position, as in `def moves(n):`")
        signs = [False] * len(fields) if functions.start else [kind != NATURAL for kind in kinds]
        self._names = [each.name for each in fields]
        self._strict = [self._converter(each, False, sign) for each, sign in zip(fields, signs)]
        self._lenient = [self._converter(each, True, True) for each in fields]

    def _converter(
        self, parameter: Parameter, is_lenient: bool, is_signed: bool
    ) -> Callable[[Any], Any]:
        if parameter.declared:
            return _kinds.converter(parameter.declared, is_lenient)
        return self._frozen if is_signed else self._frozen_natural

    def _frozen(self, value: Any) -> Any:
        kind = type(value)
        if kind is tuple:
            return tuple(map(self._frozen, value))
        if kind is list or kind is set:
            self._has_mutable_fields = True
            return _List(map(self._frozen, value)) if kind is list else _Set(value)
        return value

    def _frozen_natural(self, value: Any) -> Any:
        if type(value) is int and value < 0:
            raise Negative(value)
        return self._frozen(value)

    def _fields(self, part: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(map(_thawed, part)) if self._has_mutable_fields else part

    def _number(self, value: Any) -> int:
        """The number of one part. It raises `Negative`, or `TypeError` or `ValueError` if unfit."""
        is_lone = len(self._strict) == 1
        fields, negative = (value,) if is_lone else tuple(value), None
        if len(fields) != len(self._strict):
            raise ValueError(f"it has {len(fields)} fields, not {len(self._strict)}")
        try:
            part = tuple([to(field) for to, field in zip(self._strict, fields)])
        except Negative as error:
            part, negative = tuple([to(field) for to, field in zip(self._lenient, fields)]), error
        key = part[0] if is_lone else part
        number = self._numbers.get(key)
        if number is None:
            if negative and not self.has_end:
                raise negative
            number = self._numbers[key] = len(self._parts)
            self._parts.append(part)
            # The verdict is asked for later, so that an exception in `end` passes for no bad value.
            self.verdicts.append(-2 if negative else -1)
            self.bytes += _BYTES_PER_PART + sum(map(sys.getsizeof, part))
        return number

    def _verdict(self, number: int) -> int:
        end = self._functions.end
        verdict = end(*self._fields(self._parts[number])) if end else None
        if end and verdict not in _VERDICTS:
            cause = f"`{name_of(end)}` returns {reprlib.repr(verdict)}, not a verdict"
            help = "return `WIN`, `LOSS` or `DRAW` for the player to move, or `None`"
            raise InputError(f"{_at(end, 0)}: {cause}", help)
        return _VERDICTS.index(verdict)

    def _put(self, value: Any, words: list[int], origin: tuple[Function, int, Any]) -> int:
        """Adds the parts of a position, and gives the first verdict among them."""
        if isinstance(value, Sum):
            if not self.has_sums:
                raise HasSums
            verdicts = [self._put(part, words, origin) for part in value.parts]
            return next(filter(None, verdicts), 0)
        try:
            number = self._number(value)
        except Negative:
            raise _negative(value, *origin) from None
        except (TypeError, ValueError) as error:
            raise _unfit(value, error, *origin) from None
        if (state := self.verdicts[number]) < 0:
            self.verdicts[number] = self._verdict(number)
            if state == -2 and not self.verdicts[number]:
                raise _negative(value, *origin)
        words += (1, number)
        return self.verdicts[number]

    def _options(self, fields: tuple[Any, ...]) -> Iterable[Any]:
        moves = self._functions.moves
        options: Iterable[Any] | None = moves(*fields)
        if options is None:
            return ()
        if isinstance(options, int) and len(self._parts) == 1 and not any(self._functions[1:]):
            raise GivesAnswers
        if not hasattr(options, "__iter__"):
            cause = (
                f"`{name_of(moves)}` returns {reprlib.repr(options)}, not a collection of positions"
            )
            raise InputError(f"{_at(moves, 0)}: {cause}", "`yield` each position one move away")
        return options

    def moves(self, number: int) -> Iterator[list[int]]:
        moves, fields = self._functions.moves, self._fields(self._parts[number])
        options = self._options(fields)
        frame, known, verdicts = (
            getattr(options, "gi_frame", None),
            self._numbers.get,
            self.verdicts,
        )
        words: list[int] = []
        enough = _FIRST_WORDS
        for option in options:
            try:
                found = known(option)
            except TypeError:
                found = None
            if found is None:
                verdict = self._put(option, words, (moves, frame.f_lineno if frame else 0, fields))
                words.append(~verdict)
            else:
                words += (1, found, ~verdicts[found])
            if len(words) >= enough:
                yield words
                words, enough = [], min(2 * enough, _MAX_WORDS)
        yield words

    def named_moves(self, number: int) -> Iterator[tuple[list[int], str | None]]:
        """Each move, with the words that `say` gave its position."""
        moves, fields = self._functions.moves, self._fields(self._parts[number])
        heard: dict[int, tuple[Any, str]] = {}

        def listening(function: Callable[..., Any], *arguments: Any) -> Any:
            token = said.set(heard)
            try:
                return function(*arguments)
            finally:
                said.reset(token)

        options, finished = listening(lambda: iter(self._options(fields))), object()
        frame = getattr(options, "gi_frame", None)
        while (option := listening(next, options, finished)) is not finished:
            words: list[int] = []
            verdict = self._put(option, words, (moves, frame.f_lineno if frame else 0, fields))
            yield [*words, ~verdict], heard.pop(id(option), (None, None))[1]

    def _arguments(self, read: list[Any]) -> tuple[Any, ...]:
        values = self._given if self.holds_arguments else read
        try:
            return self._fields(tuple([to(value) for to, value in zip(self._opening, values)]))
        except (TypeError, ValueError) as error:
            raise InputError(f"the position does not fit the annotations: {error}") from None

    def is_valid(self, read: list[Any]) -> bool:
        valid = self._functions.valid
        return valid is None or bool(valid(*self._arguments(read)))

    def invalid(self, read: list[Any]) -> str:
        return f"{_written(self._arguments(read))} is not a valid starting position"

    def start(self, read: list[Any]) -> list[int]:
        start, arguments = self._functions.start, self._arguments(read)
        value = start(*arguments) if start else arguments[0] if len(arguments) == 1 else arguments
        words: list[int] = []
        verdict = self._put(value, words, (start or self._functions.moves, 0, arguments))
        return [*words, ~verdict]

    def samples(self, most: int) -> list[list[Any]] | None:
        if self._functions.samples is None:
            return None
        found = itertools.islice(self._functions.samples(), most)
        lists = ([each] if len(self._opening) == 1 else list(each) for each in found)
        return [_plain(self._arguments(each)) for each in lists]

    def fields(self, number: int) -> list[str]:
        values = self._fields(self._parts[number])
        if len(values) == 1:
            return [repr(values[0])]
        return [f"{name} = {value!r}" for name, value in zip(self._names, values)]

    def values(self, number: int) -> list[str]:
        return list(map(repr, self._fields(self._parts[number])))

    def is_blank(self, number: int) -> bool:
        kinds = (int, str, tuple, frozenset)
        return all(isinstance(each, kinds) and not each for each in self._parts[number])

    def shown(self, to: Any) -> Any:
        """What a move leaves, from the numbers of its parts."""
        if isinstance(to, dict):
            return {"sum": list(map(self.shown, to["sum"]))}
        return _plain(self._parts[to[0]])


def _written(fields: Sequence[Any]) -> str:
    return reprlib.repr(fields[0] if len(fields) == 1 else tuple(fields))


def _at(function: Function, line: int) -> str:
    file, first = place_of(function)
    return f"{file}:{line if line and inspect.isgeneratorfunction(innermost(function)) else first}"


def _negative(value: Any, function: Function, line: int, fields: Any) -> InputError:
    cause = f"this leads to a negative number: {reprlib.repr(value)}, from {_written(fields)}"
    help = (
        "guard the move with an `if`, or annotate the parameter as `Signed` if it may be negative"
    )
    return InputError(f"{_at(function, line)}: {cause}", help)


def _unfit(value: Any, error: Exception, function: Function, line: int, fields: Any) -> InputError:
    cause = f"{reprlib.repr(value)}, from {_written(fields)}, is not a position: {error}"
    help = "give a value for each parameter, of its annotated type, and hashable or a list or a set"
    return InputError(f"{_at(function, line)}: {cause}", help)


def _numbers_and_letters(functions: Functions) -> tuple[list[int], str]:
    """The numbers that the rules mention, and the characters of their text."""
    docstrings = {getattr(innermost(each), "__doc__", None) for each in functions if each}
    numbers, letters = set[int](), set[str]()
    for value in reachable((functions.moves, functions.end, functions.start), is_whole=False):
        if type(value) is int:
            numbers.add(min(abs(value), 2**63))
        elif type(value) is str and value not in (*docstrings, *_VERDICTS) and " " not in value:
            letters.update(value)
    return sorted(numbers), "".join(sorted(letters)) or "abc"
