"""A rule file, run by CPython."""

from collections.abc import Callable, Iterable
from inspect import signature
from pathlib import Path
from typing import Any, get_args, get_origin

from grundy import Bag, Signed, Sum

Part = tuple[Any, ...]


def annotations(function: Callable[..., Any]) -> list[Any]:
    parameters = signature(function, eval_str=True).parameters.values()
    return [int if each.annotation is each.empty else each.annotation for each in parameters]


def convert(value: Any, kind: Any, negatives: list[int]) -> Any:
    """The value as its annotation has it. Numbers that may not be negative, but are, are noted."""
    inner = get_args(kind)
    if kind is Bag:
        return Bag(convert(item, int, negatives) for item in value)
    if get_origin(kind) is frozenset or ... in inner:
        return get_origin(kind)(convert(item, inner[0], negatives) for item in value)
    if inner:
        return tuple(convert(*pair, negatives) for pair in zip(value, inner, strict=True))
    if kind is int and int(value) < 0:
        negatives.append(value)
    return int(value) if kind is Signed else kind(value)


def convert_all(values: Iterable[Any], kinds: list[Any], negatives: list[int]) -> Part:
    return tuple(convert(*pair, negatives) for pair in zip(values, kinds, strict=True))


def plain(value: Any) -> Any:
    """The value as nested lists, which have a total order."""
    if isinstance(value, frozenset):
        return sorted(map(plain, value))
    return list(map(plain, value)) if isinstance(value, tuple) else value


class RuleFile:
    def __init__(self, path: Path, misere: bool = False) -> None:
        self.names: dict[str, Any] = {"__name__": "rules"}
        exec(compile(path.read_text(encoding="utf-8"), path, "exec"), self.names)
        self.misere = self.names["MISERE"] = misere or self.names.get("MISERE", False)
        self.has_end = "end" in self.names
        self.kinds = annotations(self.names["moves"])
        self.argument_kinds = annotations(self.names.get("start", self.names["moves"]))

    def verdict(self, parts: Iterable[Part]) -> str | None:
        verdicts = (self.names["end"](*part) for part in parts if self.has_end)
        return next((verdict for verdict in verdicts if verdict is not None), None)

    def parts(self, result: Any) -> list[Part]:
        if isinstance(result, Sum):
            return [part for each in result.parts for part in self.parts(each)]
        negatives: list[int] = []
        part = convert_all(result if len(self.kinds) > 1 else [result], self.kinds, negatives)
        if negatives and self.verdict([part]) is None:
            raise ValueError(f"{part} holds a negative number")
        return [part]

    def moves(self, part: Part) -> list[list[Part]]:
        return [self.parts(result) for result in self.names["moves"](*part) or ()]

    def start(self, values: Iterable[Any]) -> list[Part]:
        arguments = convert_all(values, self.argument_kinds, [])
        if "valid" in self.names and not self.names["valid"](*arguments):
            raise ValueError(f"{arguments} is not a valid start")
        return self.parts(self.names["start"](*arguments)) if "start" in self.names else [arguments]
