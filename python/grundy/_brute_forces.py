"""A function that gives answers and not moves: telling it from one that does, and packing it up."""

import ast
import inspect
import sys
import textwrap
import typing
from types import FunctionType
from typing import Any, NamedTuple

from grundy._capture import Capture
from grundy._errors import InputError
from grundy._functions import (
    Function,
    Functions,
    Refusal,
    definition,
    innermost,
    is_users,
    name_of,
    outer_names,
)

_ANSWERS = {"abs", "all", "any", "bool", "int", "len", "max", "min", "sum"}
_COLLECTIONS = {"filter", "frozenset", "list", "map", "range", "set", "sorted", "tuple", "zip"}
_DISPLAYS = (ast.List, ast.Tuple, ast.Set, ast.ListComp, ast.SetComp, ast.GeneratorExp)


class Script(NamedTuple):
    """A function as a worker gets it."""

    text: str
    entry: str
    """The function in the text that stands for it."""
    is_complete: bool
    """Whether the text says all that it does, and so may be compiled."""
    pickle: str
    folders: list[str]


def gives_answers(function: Function) -> bool:
    """Whether its source shows that it returns truths or numbers, and never a collection."""
    return _Returns().of_function(innermost(function)) == {"answer"}


class _Returns:
    """What expressions may be: "answer", "collection", both, or nothing that is known."""

    def __init__(self) -> None:
        self._seen: set[object] = set()

    def of_function(self, function: Any) -> set[str]:
        if not isinstance(function, FunctionType) or function in self._seen:
            return set()
        self._seen.add(function)
        if inspect.isgeneratorfunction(function):
            return {"collection"}
        if function.__annotations__.get("return") in (bool, int, "bool", "int"):
            return {"answer"}
        try:
            node = definition(function)[0]
        except Refusal:
            return set()
        return self._of_definition(node, node, function)

    def _of_definition(self, node: ast.AST, whole: ast.AST, owner: FunctionType) -> set[str]:
        if isinstance(node, ast.Lambda):
            return self._of(node.body, whole, owner)
        found, pending = set[str](), list(ast.iter_child_nodes(node))
        while pending:
            inner = pending.pop()
            if isinstance(inner, ast.Yield | ast.YieldFrom):
                return {"collection"}
            if isinstance(inner, ast.Return) and inner.value:
                found |= self._of(inner.value, whole, owner)
            if not isinstance(inner, ast.FunctionDef | ast.Lambda):
                pending += ast.iter_child_nodes(inner)
        return found

    def _of(self, node: ast.expr, whole: ast.AST, owner: FunctionType) -> set[str]:
        if node in self._seen:
            return set()
        self._seen.add(node)
        inner: list[ast.expr] = []
        match node:
            case ast.Compare() | ast.UnaryOp() | ast.Constant(value=int()):
                return {"answer"}
            case ast.BinOp(op=ast.Mod() | ast.FloorDiv()):
                return {"answer"}
            case ast.Call(func=ast.Name(id=name)) if name in _ANSWERS | _COLLECTIONS:
                return {"answer" if name in _ANSWERS else "collection"}
            case ast.Call(func=ast.Name(id=name)):
                for nested in ast.walk(whole):
                    if isinstance(nested, ast.FunctionDef) and nested.name == name:
                        return self._of_definition(nested, whole, owner)
                callee = innermost(outer_names(owner).get(name, lambda: None)())
                return self.of_function(callee) if is_users(callee) else set()
            case ast.IfExp() | ast.BoolOp():
                inner = [node.body, node.orelse] if isinstance(node, ast.IfExp) else node.values
            case ast.Name() | ast.Subscript():
                stores = [each for each in ast.walk(whole) if isinstance(each, ast.Assign)]
                inner = [s.value for s in stores if _place(node) in map(_place, s.targets)]
        found = {"collection"} if isinstance(node, _DISPLAYS) else set[str]()
        return found.union(*(self._of(each, whole, owner) for each in inner))


def _place(node: ast.expr) -> str:
    """A variable, or any item of one."""
    return f"{_place(node.value)}[]" if isinstance(node, ast.Subscript) else ast.unparse(node)


def packed(function: Function) -> Script:
    """The function, with the variables that it reads as those are now."""
    # Sweeps import this module.
    from grundy._sweep.pickling import sealed

    try:
        pickle = sealed(function).hex()
    except InputError as error:
        cause = error.message.replace("this callback", f"`{name_of(function)}`")
        raise InputError(cause, "keep that out of it, or name it as FILE.py:function") from None
    capture = Capture(Functions(function, None, None, None, None))
    try:
        entry = capture.write_brute_force(_annotations(function))
        return Script(capture.text, entry, True, pickle, sys.path)
    except Refusal:
        return Script(_source(function), name_of(function), False, pickle, sys.path)


def _source(function: Function) -> str:
    """Its own definition, if that has the same parameters."""
    inner = innermost(function)
    try:
        is_same = inspect.ismethod(function) or inspect.unwrap(function) is inner
        return textwrap.dedent(ast.unparse(definition(inner)[0])) if is_same else ""  # type: ignore[arg-type]
    except (Refusal, AttributeError):
        return ""


def _annotations(function: Function) -> dict[str, str]:
    """Each as text that needs no import. One that cannot be written so is left out."""

    def spelled(annotation: Any) -> str:
        origin, items = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
        if origin not in (int, bool, str, list, tuple, set, frozenset):
            raise TypeError(annotation)
        inner = ", ".join("..." if item is ... else spelled(item) for item in items)
        return f"{origin.__name__}[{inner}]" if items else str(origin.__name__)

    found = {}
    for name, annotation in getattr(innermost(function), "__annotations__", {}).items():
        try:
            names = getattr(innermost(function), "__globals__", {})
            found[name] = spelled(
                eval(annotation, names) if type(annotation) is str else annotation
            )
        except Exception:
            continue
    return found
