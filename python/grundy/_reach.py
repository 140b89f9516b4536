"""All of the user's code and values that some callbacks may read."""

import contextlib
import copyreg
import dis
import enum
import functools
import importlib.util
import inspect
import sys
from collections.abc import Iterator
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from grundy._functions import (
    CACHED,
    codes_in,
    is_fixed,
    is_installed,
    is_library,
    is_native,
    is_users,
    outer_names,
)

_PLAIN = {type(None), bool, int, float, complex, str, bytes}
# A longer collection is more likely a record of earlier calls than a rule.
_LONGEST_GLANCED_AT = 1000


class Mark(str):
    """Says how the values that follow it hang together."""


class Package(str):
    """The name of an installed package or a native module, whose code is not looked into."""


class Opaque(Exception):
    """Holds an object whose contents cannot be seen."""


def reachable(root: Any, *, is_whole: bool) -> Iterator[Any]:
    """Numbers, strings and other plain values, with `Mark`s between them.

    If it `is_whole`, rules that differ give different values, and the same rules give the same in
    each run, up to the `Package`s that come last. Otherwise it is a glance, which skips long
    collections, the state of objects, and packages.
    """
    walk, todo = _Walk(is_whole), [root]
    while todo := todo or walk.more_of_modules():
        value = todo.pop()
        if type(value) in _PLAIN or type(value) is Mark:
            if type(value) is str:
                # `getattr` may be given it.
                walk.names.add(value)
            yield value
        else:
            label, parts = walk.open(value)
            yield Mark(f"{label} {len(parts)}")
            todo += reversed(parts)
    yield from map(Package, sorted(walk.packages()))


class _Walk:
    def __init__(self, is_whole: bool) -> None:
        self.names = set[str]()
        self._is_whole = is_whole
        self._seen: dict[int, tuple[int, Any]] = {}
        # Each module of the user's, and the names that were taken from it.
        self._modules: list[tuple[ModuleType, set[str]]] = []
        # The same for the modules of packages.
        self._installed: dict[str, tuple[ModuleType, set[str]]] = {}

    def packages(self) -> set[str]:
        names = {name.partition(".")[0] for name in self._installed}
        if self._is_whole and self.names & {"import_module", "__import__"}:
            # Any string may be what is imported.
            tops = {name.partition(".")[0] for name in self.names}
            names |= {name for name in tops if _is_importable(name)}
        return names

    def _note_package(self, module: object) -> None:
        if not isinstance(module, ModuleType):
            return
        name = getattr(vars(module).get("__spec__"), "name", module.__name__)
        file = vars(module).get("__file__") or next(iter(vars(module).get("__path__", ())), None)
        is_package = not is_fixed(name, file) and (is_installed(file) or is_native(file))
        if is_package:
            self._installed.setdefault(name, (module, set()))

    def _note_origin(self, value: Any) -> None:
        names = [type(value).__module__]
        if isinstance(value, type | FunctionType | BuiltinFunctionType):
            names.append(value.__module__)
        if isinstance(value, FunctionType):
            names.append(value.__globals__.get("__name__", ""))
        owner = value.__self__ if isinstance(value, BuiltinFunctionType) else value
        for module in [owner, *map(sys.modules.get, names)]:
            self._note_package(module)

    def more_of_modules(self) -> list[Any]:
        """A module counts only for those of its names that some code mentions."""
        found: list[Any] = []
        for module, taken in self._modules:
            for name in sorted(vars(module).keys() & self.names - taken):
                taken.add(name)
                if not _is_pythons(name):
                    found += [vars(module)[name], Mark(f"{module.__name__}.{name}")]
        # A program may set a package's public values, which its files then do not show.
        for module, taken in self._installed.values():
            for name in sorted(vars(module).keys() & self.names - taken):
                taken.add(name)
                if not name.startswith("_") and _is_plain(vars(module)[name]):
                    found += [vars(module)[name], Mark(f"{module.__name__}.{name}")]
        return found

    def open(self, value: Any) -> tuple[str, list[Any]]:
        """What it is, and what it holds."""
        kind = type(value)
        # Whether equal tuples are one object may differ from run to run.
        if kind not in (tuple, frozenset) or not self._is_whole:
            if id(value) in self._seen:
                return f"again {self._seen[id(value)][0]}", []
            self._seen[id(value)] = len(self._seen), value
        if kind in (tuple, list, set, frozenset, dict):
            return kind.__name__, self._items(value)
        if self._is_whole:
            self._note_origin(value)
        if isinstance(value, CodeType):
            self.names.update(value.co_names)
            shape = (value.co_argcount, value.co_kwonlyargcount, value.co_varnames, value.co_names)
            return f"code {shape}", [value.co_code, *value.co_consts]
        if isinstance(value, ModuleType):
            if not is_library(value.__name__, getattr(value, "__file__", None)):
                self._modules.append((value, set()))
            return f"module {value.__name__}", []
        if isinstance(value, type):
            return f"class {value.__module__}.{value.__qualname__}", _of_class(value)
        if isinstance(value, FunctionType):
            self._note_reads(value)
            return f"def {value.__module__}.{value.__qualname__}", _of_function(value)
        return kind.__name__, self._of_object(value)

    def _note_reads(self, function: FunctionType) -> None:
        """A package's function may read values that the program has set in its module."""
        if function.__globals__.get("__name__") in self._installed:
            self.names.update(
                name for code in codes_in(function.__code__) for name in code.co_names
            )

    def _items(self, items: Any) -> list[Any]:
        if not self._is_whole and len(items) > _LONGEST_GLANCED_AT:
            return []
        if isinstance(items, dict):
            return [*items, *items.values()]
        return sorted(items, key=_rank) if isinstance(items, set | frozenset) else list(items)

    def _of_object(self, value: Any) -> list[Any]:
        if isinstance(value, CACHED):
            return [value.__wrapped__, *_named(attributes(value))]
        if isinstance(value, functools.partial | functools.partialmethod):
            return [value.func, *value.args, *_named(value.keywords)]
        if inspect.ismethod(value):
            return [value.__func__, value.__self__]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, functools.cached_property):
            return [value.func]
        if isinstance(value, enum.Enum):
            return [type(value), Mark(value.name), value.value, *_named(attributes(value))]
        if not self._is_whole:
            is_collection = isinstance(value, tuple | list | set | frozenset | dict)
            return [type(value), *(self._items(value) if is_collection else ())]
        parts = _as_pickled(value)
        if len(parts) == 1:
            # It goes by its name, as a native function does.
            self._note_package(sys.modules.get(getattr(value, "__module__", None) or ""))
        return parts


def _is_plain(value: Any, depth: int = 4) -> bool:
    """Whether it is a number or text, or collections of those."""
    if type(value) in (tuple, list, set, frozenset, dict) and depth:
        items = value.items() if type(value) is dict else value
        return all(_is_plain(item, depth - 1) for item in items)
    return type(value) in _PLAIN


def _is_importable(name: str) -> bool:
    if not name.isidentifier() or name in sys.stdlib_module_names or name == "grundy":
        return False
    try:
        return not name.startswith("__") and importlib.util.find_spec(name) is not None
    except (ImportError, ValueError):
        return False


def _rank(item: Any) -> str:
    """An order for the items of a set, whose own order changes from run to run."""
    if isinstance(item, tuple | frozenset):
        ranks = [_rank(each) for each in item]
        return repr(ranks if isinstance(item, tuple) else sorted(ranks))
    return hex(item) if type(item) is int else repr(item)


def _is_pythons(name: str) -> bool:
    is_special = len(name) > 1 and name.startswith("_") and name.endswith("_")
    return is_special or name in ("_abc_impl", "cache_parameters")


def attributes(owner: Any) -> dict[str, Any]:
    """Those of a class or a function, without what Python keeps there for itself."""
    return {name: v for name, v in vars(owner).items() if is_users(v) or not _is_pythons(name)}


def _named(values: dict[str, Any]) -> list[Any]:
    return [part for name, value in values.items() for part in (Mark(name), value)]


def _of_class(kind: type) -> list[Any]:
    if is_library(kind.__module__, getattr(sys.modules.get(kind.__module__), "__file__", None)):
        return []
    members: list[Any] = list(kind) if isinstance(kind, enum.EnumMeta) else []
    own = {n: v for n, v in attributes(kind).items() if not isinstance(v, enum.property)}
    return [*kind.__bases__, *members, *_named(own)]


def _of_function(function: FunctionType) -> list[Any]:
    outer = outer_names(function)
    if not is_users(function):
        # A library's decorator or factory may hold what the user gave it.
        held = {name: outer[name]() for name in function.__code__.co_freevars}
        wrapped = getattr(function, "__wrapped__", None)
        return [wrapped] if wrapped else _named(held)
    read = {name: value for name in outer if (value := outer[name]()) is not ...}
    parts = [function.__code__, function.__defaults__, *_named(function.__kwdefaults__ or {})]
    return [*parts, *_named(read), *_named(attributes(function)), *_imports(function)]


def _as_pickled(value: Any) -> list[Any]:
    """What a pickle would make it from."""
    try:
        reduce = copyreg.dispatch_table.get(type(value))
        parts = reduce(value) if reduce else value.__reduce_ex__(4)
    except Exception:
        raise Opaque(value) from None
    if isinstance(parts, str):
        return [Mark(f"{getattr(value, '__module__', '')}.{parts}")]
    return [*parts[:3], *(list(items or ()) for items in parts[3:5])]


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
