"""The types of a position's parameters: from annotations or from values, and conversion to them."""

import inspect
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, get_args, get_origin

from grundy._rules import Bag, Signed

# The deepest annotation that the compiler takes.
_DEEPEST = 8


class Kind(NamedTuple):
    """`name` is an annotation's, or else "row", "set" or "record", which have `items`."""

    name: str
    items: tuple["Kind", ...] = ()


NATURAL, SIGNED, TEXT = Kind("int"), Kind("Signed"), Kind("str")
_NAMED = ((int, NATURAL), (Signed, SIGNED), (bool, Kind("bool")), (str, TEXT), (Bag, Kind("Bag")))


class Parameter(NamedTuple):
    name: str
    declared: Kind | None
    is_annotated: bool


class Negative(Exception):
    """A number that may not be negative is."""


def of_annotation(annotation: Any) -> Kind | None:
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin is None:
        return next((kind for named, kind in _NAMED if annotation is named), None)
    name = "set" if origin is frozenset else "row" if inner[1:] == (...,) else "record"
    items = [of_annotation(each) for each in inner if each is not ...]
    if origin not in (tuple, frozenset) or not items or None in items:
        return None
    return Kind(name, tuple(filter(None, items)))


def without_arrays(value: Any) -> Any:
    """NumPy's arrays as tuples, and its numbers as Python's."""
    if type(value).__module__ != "numpy" or not hasattr(value, "tolist"):
        return value
    return tuple(map(without_arrays, value)) if value.ndim else value.tolist()


def without_bools(value: Any) -> Any:
    """The same value to Python, in a form that a parameter of either type takes."""
    if type(value) in (tuple, list, frozenset):
        return type(value)(map(without_bools, value))
    return int(value) if type(value) is bool else value


def of_value(value: Any, depth: int = 0) -> Kind | None:
    """What to compile for, given this argument. Numbers in a collection may be negative.

    A bool counts as a number, since nothing says that it stays one. A list or a set has no kind:
    compiled rules would see a tuple or a frozenset, which compare and change in other ways.
    """
    value = without_arrays(value)
    if type(value) is str:
        return TEXT
    if type(value) in (int, bool):
        return SIGNED if value < 0 or depth else NATURAL
    if type(value) not in (tuple, Bag, frozenset) or depth == _DEEPEST:
        return None
    items = [of_value(item, depth + 1) for item in value]
    if None in items:
        return None
    is_set, distinct = type(value) is frozenset, set(filter(None, items)) or {SIGNED}
    if len(distinct) == 1:
        return Kind("set" if is_set else "row", tuple(distinct))
    return None if is_set else Kind("record", tuple(filter(None, items)))


def parameters(function: Callable[..., Any]) -> list[Parameter] | None:
    """Those that take a position, or `None` if they are not a fixed list."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        return None
    found = []
    for each in signature.parameters.values():
        if each.kind is each.VAR_POSITIONAL:
            return None
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            declared = of_annotation(_evaluated(each.annotation, function))
            found.append(Parameter(each.name, declared, each.annotation is not each.empty))
    return found


def _evaluated(annotation: Any, function: Callable[..., Any]) -> Any:
    if not isinstance(annotation, str):
        return annotation
    names = getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", {})
    try:
        return eval(annotation, {"Bag": Bag, "Signed": Signed, **names})
    except Exception:
        # It names something local, or something imported only for type checkers.
        return None


def spread(position: Sequence[Any], count: int) -> Sequence[Any]:
    """The arguments, also where they were all given as one list."""
    is_packed = count != len(position) == 1 and type(position[0]) in (tuple, list)
    return position[0] if is_packed and len(position[0]) == count else position


def spelled(kind: Kind, name_of: Callable[[str, Any], str]) -> str:
    """The kind as an annotation. `name_of` gives what a name from `grundy` is called there."""
    items = ", ".join(spelled(item, name_of) for item in kind.items)
    if kind.items:
        return {"row": f"tuple[{items}, ...]", "set": f"frozenset[{items}]"}.get(
            kind.name, f"tuple[{items}]"
        )
    imported = {"Bag": Bag, "Signed": Signed}.get(kind.name)
    return name_of(kind.name, imported) if imported else kind.name


def _natural(value: Any) -> int:
    number = int(operator.index(value))
    if number < 0:
        raise Negative(number)
    return number


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r} is not a str")
    return value


def converter(kind: Kind, allows_negatives: bool) -> Callable[[Any], Any]:
    """Converts a value as a rule file does. It raises `TypeError`, `ValueError` or `Negative`."""
    items = [converter(item, allows_negatives) for item in kind.items]
    number = operator.index if allows_negatives or kind == SIGNED else _natural
    converters: dict[str, Callable[[Any], Any]] = {
        "bool": bool,
        "str": _text,
        "Bag": lambda value: Bag(map(number, value)),
        "row": lambda value: tuple(map(items[0], value)),
        "set": lambda value: frozenset(map(items[0], value)),
        "record": lambda value: tuple([to(item) for to, item in zip(items, value, strict=True)]),
    }
    return converters.get(kind.name, number)
