"""All of the user's code and values that some callbacks may read."""

import contextlib
import dis
import functools
import inspect
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from grundy._functions import CACHED, Functions, codes_in, is_library, is_users, outer_names


def reachable(functions: Functions) -> Iterator[Any]:
    """The code of the functions and of their helpers, and each other value that those read."""
    todo: list[Any] = list(functions)
    seen: dict[int, tuple[int, Any]] = {}
    names, taken = set[str](), set[tuple[int, int]]()
    while todo:
        value = todo.pop()
        if isinstance(value, functools.partial):
            todo += [value.func, *value.args, *value.keywords, *value.keywords.values()]
        elif inspect.ismethod(value):
            todo += [value.__func__, value.__self__]
        elif id(value) in seen:
            yield f"again {seen[id(value)][0]}"
        elif isinstance(value, CACHED):
            seen[id(value)] = len(seen), value
            todo += [value.__wrapped__, *_attributes(value)]
        elif not is_users(value):
            yield value
            if members := _members(value, names):
                # A module is looked at again, since later code may use more of it.
                kept = [each for each in members if (id(value), id(each)) not in taken]
                taken.update((id(value), id(each)) for each in kept)
                todo += kept
        else:
            seen[id(value)] = len(seen), value
            names.update(name for code in codes_in(value.__code__) for name in code.co_names)
            yield from codes_in(value.__code__)
            todo += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
            todo += [read() for read in outer_names(value).values()]
            todo += [*_attributes(value), *_imports(value)]


def _attributes(owner: Any) -> list[Any]:
    """Those of a class or a function, without what Python keeps there for itself."""
    return [
        each
        for name, each in vars(owner).items()
        if is_users(each)
        or not (name[0] == name[-1] == "_" or name in ("_abc_impl", "cache_parameters"))
    ]


def _imports(function: FunctionType) -> Iterator[ModuleType]:
    """The modules that it imports within its body."""
    for name, members, level in _import_statements(function.__code__):
        # If it fails, the call will say so.
        with contextlib.suppress(Exception):
            yield __import__(name, function.__globals__, None, members, level)


@functools.lru_cache(maxsize=256)
def _import_statements(code: CodeType) -> list[tuple[Any, Any, Any]]:
    steps = (step for inner in codes_in(code) for step in dis.get_instructions(inner))
    plain = [step for step in steps if step.opname != "EXTENDED_ARG"]
    return [
        (step.argval, members.argval, level.argval)
        for level, members, step in zip(plain, plain[1:], plain[2:])
        if step.opname == "IMPORT_NAME"
    ]


def _members(value: Any, names: set[str]) -> list[Any]:
    """What some code may use of a module or a class of the user's, or of a collection."""
    if isinstance(value, tuple | list | dict):
        items = value.values() if isinstance(value, dict) else value
        return [each for each in items if callable(each)]
    if isinstance(value, ModuleType):
        if is_library(value.__name__, getattr(value, "__file__", None)):
            return []
        return [each for name, each in vars(value).items() if name in names]
    members = []
    for owner in (value if isinstance(value, type) else type(value)).__mro__:
        file = getattr(sys.modules.get(owner.__module__), "__file__", None)
        if not is_library(owner.__module__, file):
            own = [getattr(e, "__func__", getattr(e, "fget", e)) for e in _attributes(owner)]
            members += [
                each
                for each in own
                if is_users(each) or isinstance(each, CACHED) or not hasattr(each, "__get__")
            ]
    return members
