"""Writes Python functions out as a rule file, with the helpers and constants that they use."""

import ast
import bisect
import builtins
import collections
import copy
import functools
import heapq
import inspect
import itertools
import keyword
import math
import operator
from collections.abc import Callable, Collection, Sequence
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import grundy
from grundy import _kinds
from grundy._functions import (
    CACHED,
    Definition,
    Function,
    Functions,
    Refusal,
    definition,
    first_line,
    innermost,
    is_users,
    name_of,
    outer_names,
    place_of,
)
from grundy._kinds import Kind
from grundy._rules import Bag

_MODULES = (math, itertools, functools, grundy, bisect, collections, heapq, operator)
_VERDICTS = ("WIN", "LOSS", "DRAW")
# More than fit in the largest rule file.
_MAX_ITEMS = 1 << 17
_DEEPEST = 16

Place = tuple[str, int]


class Block(NamedTuple):
    """The lines of one function, and where the first of them is in its own file."""

    place: Place
    lines: list[str]


class Capture:
    """`text` is the rule file. A function keeps its line numbers there wherever it can, so that a
    certificate has them too; `shifts` has the file and the lines of each."""

    def __init__(self, functions: Functions) -> None:
        self.text = ""
        self.shifts: list[tuple[int, str, int]] = []
        self.checks: list[Callable[[], bool]] = []
        """All are true for as long as what was read of the functions stays as it is."""
        self._functions = functions
        self._blocks: list[Block] = []
        self._imports: list[str] = []
        self._constants: list[str] = []
        # A rule file gives these names a meaning, so nothing else may have them.
        self._values: dict[str, Any] = dict.fromkeys([*Functions._fields, "MISERE"], object())
        self._values |= vars(builtins)

    def write(self, position: Sequence[Any]) -> None:
        """Raises a `Refusal`, or fills in the text. `position` has a say in the types."""
        functions = self._functions
        roles = {role: each for role, each in functions._asdict().items() if each}
        self._values |= {role: each for role, each in roles.items() if self._is_own(each)}
        for role, function in roles.items():
            is_first = role == ("start" if functions.start else "moves")
            kinds = self._kinds(function, position if is_first else ())
            self._entry(role, function, kinds if role in ("moves", "start") else {})
        self._lay_out(place_of(functions.moves)[0])

    def write_brute_force(self, annotations: dict[str, str]) -> str:
        """The same for a function that gives answers. It returns the function's name there."""
        function, entry = self._functions.moves, "valid"
        if isinstance(function, CACHED) and isinstance(function.__wrapped__, FunctionType):
            self._imports.append("import functools")
            self._values[entry] = function
            self._define(entry, function.__wrapped__, annotations, is_cached=True)
        elif isinstance(function, FunctionType):
            self._define(entry, function, annotations)
        else:
            self._entry(entry, function, {})
        # A script is run from the top down.
        lines = [line for block in self._blocks for line in block.lines]
        self.text = "\n".join([*dict.fromkeys(self._imports), *self._constants, *lines, ""])
        return entry

    def _kinds(self, function: Function, position: Sequence[Any]) -> dict[str, Kind | None]:
        parameters = _kinds.parameters(function) or []
        position = _kinds.spread(position, len(parameters))
        if len(position) == len(parameters):
            return {p.name: p.declared or _kinds.of_value(v) for p, v in zip(parameters, position)}
        return {p.name: p.declared if p.is_annotated else _kinds.NATURAL for p in parameters}

    def _entry(self, role: str, function: Function, kinds: dict[str, Kind | None]) -> None:
        place, annotations = place_of(function), {}
        for name, kind in kinds.items():
            if kind is None:
                help = "give it an int, a str, a tuple or a frozenset, or annotate it as one"
                raise Refusal(f"`{name}` has a type that rule files lack", *place, help)
            if kind != _kinds.NATURAL:
                annotations[name] = _kinds.spelled(
                    kind, lambda n, value: self._name(n, value, place)
                )
        if not isinstance(innermost(function), FunctionType) or inspect.ismethod(function):
            cause = f"`{name_of(function)}` is a method or an object, not a plain function"
            raise Refusal(cause, *place, "use a function, or `functools.partial` of one")
        if isinstance(function, FunctionType) and not function.__code__.co_kwonlyargcount:
            self._define(role, function, annotations)
            return
        # What is bound already is no part of the position, so a function of ours passes it on.
        bound = function if type(function) is functools.partial else functools.partial(function)
        self.checks.append(functools.partial(operator.eq, bound.keywords, dict(bound.keywords)))
        names = [each.name for each in _kinds.parameters(function) or []]
        given = [self._expression(value, place, names) for value in bound.args] + names
        given += [f"{key}={self._expression(v, place, names)}" for key, v in bound.keywords.items()]
        header = ", ".join(f"{n}: {annotations[n]}" if n in annotations else n for n in names)
        call = f"{self._expression(bound.func, place, names)}({', '.join(given)})"
        verb = "yield from" if role in ("moves", "samples") else "return"
        self._blocks.append(Block(place, [f"def {role}({header}): {verb} {call}"]))

    def _name(self, name: str, value: Any, place: Place, taken: Collection[str] = ()) -> str:
        """Defines the value, and gives its name: this one, unless that means something else."""
        wanted = name
        while self._values.get(name, value) is not value or name != wanted and name in taken:
            name += "_"
        if name in self._values:
            return name
        self._values[name] = value
        member = wanted if wanted in _VERDICTS else getattr(value, "__name__", None)
        home = next((m for m in _MODULES if getattr(m, str(member), ...) is value), None)
        if isinstance(value, ModuleType) and value in _MODULES:
            self._imports.append(f"import {value.__name__} as {name}")
        elif home:
            self._imports.append(f"from {home.__name__} import {member} as {name}")
        elif self._is_own(value):
            self._define(name, value, {})
        elif isinstance(value, CACHED) and isinstance(value.__wrapped__, FunctionType):
            self._imports.append("import functools")
            self._define(name, value.__wrapped__, {}, is_cached=True)
        else:
            self._constants.append(f"{name} = {self._constant(wanted, value, place)}")
        return name

    def _is_own(self, value: Any) -> bool:
        """Whether it is a plain function of the user's, or of the package that has the game."""
        if not isinstance(value, FunctionType):
            return False
        home = getattr(innermost(self._functions.moves), "__module__", None) or ""
        return is_users(value) or (value.__module__ or "").split(".")[0] == home.split(".")[0]

    def _constant(self, name: str, value: Any, place: Place) -> str:
        try:
            text = _literal(value, itertools.count(), 0)
        except TypeError as error:
            what = "the module" if isinstance(value, ModuleType) else "the value"
            cause = f"{what} `{name}` is outside the subset of Python that rule files use"
            raise Refusal(cause, *place, None if callable(value) else str(error) or None) from None
        if "[" in text or "set(" in text.replace("frozenset(", ""):
            self.checks.append(functools.partial(operator.eq, value, copy.deepcopy(value)))
        return text

    def _expression(self, value: Any, place: Place, taken: Collection[str]) -> str:
        if not callable(value):
            return self._constant(_abridged(value), value, place)
        name = name_of(value)
        name = name if name.isidentifier() and not keyword.iskeyword(name) else "function"
        while name in taken:
            name += "_"
        return self._name(name, value, place, taken)

    def _define(
        self,
        name: str,
        function: FunctionType,
        annotations: dict[str, str],
        is_cached: bool = False,
    ) -> None:
        for attribute in ("__code__", "__defaults__", "__kwdefaults__"):
            self._watch(functools.partial(getattr, function, attribute))
        for key in (keywords := function.__kwdefaults__ or {}):
            self._watch(functools.partial(keywords.get, key))
        node, lines = definition(function)
        file, body = function.__code__.co_filename, _body(node)
        uses = [each for part in body for each in ast.walk(part) if isinstance(each, ast.Name)]
        taken = {each.id for each in uses} | set(function.__code__.co_varnames)
        renamed = {}
        for old, read in outer_names(function).items():
            line = min((each.lineno for each in uses if each.id == old), default=node.lineno)
            if (value := self._watch(read)) is ...:
                if old not in vars(builtins):
                    raise Refusal(f"`{old}` is not defined", file, line)
            elif (new := self._name(old, value, (file, line), taken)) != old:
                renamed[old] = new
        header = self._header(node, function, annotations, taken)
        text = _with_header(f"def {name}({header}):", node, _renamed(node, lines, renamed, file))
        decorators = ["@functools.cache"] * is_cached
        self._blocks.append(Block((file, node.lineno - is_cached), decorators + text))

    def _watch(self, read: Callable[[], Any]) -> Any:
        value = read()
        self.checks.append(lambda: read() is value)
        return value

    def _header(
        self, node: Definition, function: FunctionType, annotations: dict[str, str], taken: set[str]
    ) -> str:
        """The parameters, with the values that their defaults had when it was defined."""
        place, given = (function.__code__.co_filename, node.lineno), node.args
        plain = [each.arg for each in given.posonlyargs + given.args]
        defaults = dict(zip(reversed(plain), reversed(function.__defaults__ or ())))
        defaults |= function.__kwdefaults__ or {}

        def spelled(name: str) -> str:
            annotation = f": {annotations[name]}" if name in annotations else ""
            default = self._expression(defaults[name], place, taken) if name in defaults else ""
            return name + annotation + (default and f"={default}")

        rest = [f"*{given.vararg.arg}"] if given.vararg else ["*"] * bool(given.kwonlyargs)
        last = [f"**{given.kwarg.arg}"] if given.kwarg else []
        keywords = [spelled(each.arg) for each in given.kwonlyargs]
        return ", ".join([*map(spelled, plain), *rest, *keywords, *last])

    def _lay_out(self, home: str) -> None:
        lines: list[str] = []
        late = []

        def add(block: Block) -> None:
            self.shifts.append((len(lines) + 1, *block.place))
            lines.extend(block.lines)

        for block in sorted(self._blocks, key=lambda block: block.place):
            file, line = block.place
            if file == home and line > len(lines):
                lines += [""] * (line - 1 - len(lines))
                add(block)
            else:
                late.append(block)
        for block in late:
            add(block)
        add(Block(place_of(self._functions.moves), [*dict.fromkeys(self._imports)]))
        self.text = "\n".join([*lines, *self._constants, ""])


def _abridged(value: Any) -> str:
    return repr(value)[:40] if isinstance(value, float | None) else type(value).__name__


def _literal(value: Any, counter: "itertools.count[int]", depth: int) -> str:
    """Raises a `TypeError`, with any help, for a value that a rule file cannot hold."""
    kind = type(value)
    if next(counter) > _MAX_ITEMS or depth > _DEEPEST:
        raise TypeError("it is too large to write out; work it out within a cached function")
    if kind is int and value.bit_length() > 64:
        raise TypeError("compiled rules work on 64-bit integers")
    if kind in (int, bool, str, range):
        return repr(value)
    if kind not in (tuple, Bag, list, set, frozenset):
        help = f"use ints, strings, tuples, lists or sets in place of the {kind.__name__}"
        raise TypeError("" if kind is ModuleType else help)
    items = [_literal(item, counter, depth + 1) for item in value]
    is_set = kind in (set, frozenset)
    row = "".join(f"{item}," for item in (sorted(items) if is_set else items))
    if is_set:
        return f"{kind.__name__}(({row}))" if row else f"{kind.__name__}()"
    return f"[{row}]" if kind is list else f"({row})"


def _body(node: Definition) -> Sequence[ast.stmt | ast.expr]:
    return [node.body] if isinstance(node, ast.Lambda) else node.body


def _renamed(node: Definition, lines: list[str], names: dict[str, str], file: str) -> list[bytes]:
    """The lines of its body with other names, cut at its end. Columns count the bytes of UTF-8."""
    body = _body(node)
    first, last = first_line(body[0]), body[-1].end_lineno or 0
    text = [line.rstrip("\r\n").encode() for line in lines[first - 1 : last]]
    text[-1] = text[-1][: body[-1].end_col_offset]
    edits = []
    for each in (each for part in body for each in ast.walk(part)):
        # An inner function's own variable of that name changes with it, and so keeps its meaning.
        if isinstance(each, ast.Name | ast.arg):
            old = each.id if isinstance(each, ast.Name) else each.arg
            edits += [(each.lineno - first, each.col_offset, old)] * (old in names)
        elif isinstance(each, ast.FunctionDef) and each.name in names:
            cause = f"`{each.name}` names two things"
            raise Refusal(cause, file, each.lineno, "give one of them another name")
    for line, column, old in sorted(edits, reverse=True):
        text[line] = (
            text[line][:column] + names[old].encode() + text[line][column + len(old.encode()) :]
        )
    return text


def _with_header(header: str, node: Definition, body: list[bytes]) -> list[str]:
    """A function for the top level. Its body needs no other indent, since any will do."""
    start = _body(node)[0]
    lead, rest = body[0][: start.col_offset], body[0][start.col_offset :]
    gap = first_line(start) - node.lineno
    if isinstance(node, ast.Lambda):
        # The `return` opens on the line of the header, so that the body keeps its own lines.
        text = f"{header} return (" + "\n" * gap + b"\n".join([rest, *body[1:]]).decode() + ")"
    elif lead.strip():
        text = f"{header} " + b"\n".join([rest, *body[1:]]).decode()
    else:
        text = header + "\n" * gap + b"\n".join(body).decode()
    return text.split("\n")
