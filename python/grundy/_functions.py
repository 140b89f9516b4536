"""The functions that make up a game, and what can be learnt of one without running it."""

import __future__

import ast
import dis
import functools
import importlib.machinery
import inspect
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple

Function = Callable[..., Any]
Definition = ast.FunctionDef | ast.Lambda

CACHED = type(functools.cache(len))


class Functions(NamedTuple):
    moves: Function
    end: Function | None
    start: Function | None
    valid: Function | None
    samples: Function | None


class Refusal(Exception):
    """Why some functions cannot be compiled."""

    def __init__(self, cause: str, file: str, line: int, help: str | None = None) -> None:
        super().__init__(cause)
        self.cause, self.file, self.line, self.help = cause, file, line, help


def innermost(function: Function) -> Function:
    """What a partial function, a cache or a method calls."""
    while True:
        if isinstance(function, functools.partial):
            function = function.func
        elif isinstance(function, CACHED):
            function = function.__wrapped__
        elif inspect.ismethod(function):
            function = function.__func__
        else:
            return function


def name_of(function: Function) -> str:
    function = innermost(function)
    return getattr(function, "__name__", type(function).__name__)


def place_of(function: Function) -> tuple[str, int]:
    """The file and the line at which it starts."""
    function = innermost(function)
    code = getattr(function, "__code__", getattr(type(function).__call__, "__code__", None))
    return (code.co_filename, code.co_firstlineno) if code else ("<unknown>", 0)


def is_fixed(module: str | None, file: str | None) -> bool:
    """Whether a module comes with Python or with grundy."""
    package, file = (module or "").partition(".")[0], file or "<frozen"
    is_standard = package in sys.stdlib_module_names and file.startswith(
        (sys.base_prefix, "<frozen")
    )
    return package == "grundy" or is_standard


def is_installed(file: str | None) -> bool:
    return file is not None and ("site-packages" in file or "dist-packages" in file)


def is_native(file: str | None) -> bool:
    return file is not None and file.endswith(tuple(importlib.machinery.EXTENSION_SUFFIXES))


def is_library(module: str | None, file: str | None) -> bool:
    return is_fixed(module, file) or is_installed(file)


def is_users(value: object) -> bool:
    """Whether it is a plain function, and not from a library."""
    return isinstance(value, FunctionType) and not is_library(
        value.__module__, value.__code__.co_filename
    )


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


@functools.lru_cache(maxsize=256)
def _globals_read(code: CodeType) -> tuple[str, ...]:
    steps = (step for inner in codes_in(code) for step in dis.get_instructions(inner))
    return tuple({step.argval: 0 for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")})


def outer_names(function: FunctionType) -> dict[str, Callable[[], Any]]:
    """Each global or enclosing name that it reads, with a way to read it. That gives `...` if the
    name is not set, as for a built-in."""

    def contents(cell: Any) -> Any:
        try:
            return cell.cell_contents
        except ValueError:
            return ...

    code, names = function.__code__, function.__globals__
    readers: dict[str, Callable[[], Any]] = {}
    for name in _globals_read(code):
        readers[name] = functools.partial(names.get, name, ...)
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        readers[name] = functools.partial(contents, cell)
    return readers


def meaning(code: CodeType) -> tuple[Any, ...]:
    """What decides a code object's behaviour."""
    constants = [
        meaning(each) if isinstance(each, CodeType) else (type(each), each)
        for each in code.co_consts
    ]
    return code.co_code, code.co_names, code.co_varnames, code.co_freevars, constants


@functools.lru_cache(maxsize=16)
def _parsed(text: str) -> ast.Module:
    return ast.parse(text)


@functools.lru_cache(maxsize=32)
def _compiled(text: str, statement: ast.stmt | None, flags: int) -> list[CodeType]:
    tree = ast.Module([statement], []) if statement else _parsed(text)
    flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return list(codes_in(compile(tree, "<rules>", "exec", flags, dont_inherit=True)))


def first_line(node: ast.stmt | ast.expr) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def definition(function: FunctionType) -> tuple[Definition, list[str]]:
    """Its syntax, and the lines of its file. The source must be what it was compiled from."""
    code = function.__code__
    file, line = place_of(function)
    try:
        lines = inspect.findsource(function)[0]
        text = "".join(lines)
        # Several statements may share the line.
        statements = [s for s in _parsed(text).body if first_line(s) <= line <= (s.end_lineno or 0)]
        flags = code.co_flags & __future__.annotations.compiler_flag
        # A notebook compiles each statement alone, and that can give other code.
        twins = (twin for part in (*statements, None) for twin in _compiled(text, part, flags))
        is_current = any(t.co_firstlineno == line and meaning(t) == meaning(code) for t in twins)
    except (OSError, SyntaxError, IndexError, ValueError):
        cause = f"the source of `{function.__name__}` cannot be found"
        help = "define it in a file, or in a notebook's cell without `%time` or other magic"
        raise Refusal(cause, file, line, help) from None
    nodes = [
        node
        for statement in statements
        for node in ast.walk(statement)
        if isinstance(node, Definition)
        and first_line(node) == line
        and getattr(node, "name", "<lambda>") == code.co_name
    ]
    if len(nodes) > 1:
        nodes = [node for node in nodes if _holds(node, code)][-1:]
    if not is_current or not nodes:
        cause = f"`{function.__name__}` is not what its source now says"
        raise Refusal(cause, file, line, "if the file has changed, import it again")
    return nodes[0], lines


def _holds(node: Definition, code: CodeType) -> bool:
    """Whether a lambda's body spans the code, which tells apart the lambdas on one line."""
    body = node.body if isinstance(node, ast.Lambda) else node
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    spans = [
        ((at.lineno or 0, at.col_offset or 0), (at.end_lineno or 0, at.end_col_offset))
        for step in dis.get_instructions(code)
        if step.opname.startswith("LOAD_") and (at := step.positions) and at.end_col_offset
    ]
    return bool(spans) and all(start <= first and last <= end for first, last in spans)
