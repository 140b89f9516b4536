"""Fails if some of a crate's files import each other in a circle.

A name counts as imported from the file that defines it, whatever re-exports it on the way. A file
that adds methods to a type of its parent module counts as part of that module. Tests are left out.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Name = tuple[str, ...]

CRATES = Path(__file__).resolve().parent.parent / "crates"
USE = re.compile(r"^(?:pub\S* )?use ([^;]+);", re.M)
INLINE_PATH = re.compile(r"\b\w+(?:::\w+)+")
IMPL = re.compile(r"^impl(?:<[^\n]*?>)? (\w+)(?:<[^\n]*?>)? \{", re.M)
IGNORED = re.compile(r"//[^\n]*|\(in [\w:]+\)|^#\[cfg\(test\)\]\nmod \w+ \{.*", re.S | re.M)


def imports(tree: str) -> Iterator[tuple[str, Name]]:
    """Each name that a `use` binds, with its path."""
    prefixes: list[Name] = [()]
    for path, alias, mark in re.findall(r"([\w:*]*)(?: as (\w+))?\s*([{},])", tree + ","):
        name = prefixes[-1] + tuple(word for word in path.split("::") if word)
        if mark == "{":
            prefixes.append(name)
            continue
        if path:
            name = name[:-1] if name[-1] == "self" else name
            yield alias or name[-1], name
        if mark == "}":
            prefixes.pop()


def dependencies(source: Path) -> dict[Name, set[Name]]:
    """The modules that each module of a crate takes names from."""
    texts: dict[Name, str] = {}
    for file in source.rglob("*.rs"):
        module = file.relative_to(source).with_suffix("").parts
        if "tests" not in module and module != ("main",):
            module = module[:-1] if module[-1] in ("lib", "mod") else module
            texts[module] = IGNORED.sub("", file.read_text(encoding="utf-8"))
    bound = {
        module: dict(each for tree in USE.findall(text) for each in imports(tree))
        for module, text in texts.items()
    }

    def home(module: Name, path: Name) -> Name:
        for place, word in enumerate(path):
            if word in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[word]
            elif (*module, word) in texts:
                module = (*module, word)
            elif place > 0 and word in bound[module]:
                return home(module, bound[module][word] + path[place + 1 :])
            else:
                return module if place > 0 else ("another crate",)
        return module

    def needs(module: Name) -> set[Name]:
        code = USE.sub("", texts[module])
        paths = [tuple(path.split("::")) for path in INLINE_PATH.findall(code)]
        # A name that a file only passes on is no need of its own.
        used = {"*", *re.findall(r"\w+", code)}
        paths += [path for name, path in bound[module].items() if name in used]
        return {home(module, path) for path in paths}

    def owner(module: Name) -> Name:
        for name in IMPL.findall(texts.get(module, "")):
            other = home(module, bound[module].get(name, ("self",)))
            if other != module and other == module[: len(other)]:
                return owner(other)
        return module

    graph: dict[Name, set[Name]] = {owner(module): set() for module in texts}
    for module in texts:
        graph[owner(module)] |= set(map(owner, needs(module))) - {owner(module)}
    return graph


def main() -> int:
    status = 0
    for source in sorted(CRATES.glob("*/src")):
        graph = dependencies(source)
        while True:
            try:
                TopologicalSorter(graph).prepare()
                break
            except CycleError as error:
                circle = error.args[1][::-1]
                names = ("::".join(module) or "lib" for module in circle)
                print(f"{source.parent.name}: {' imports '.join(names)}", file=sys.stderr)
                graph[circle[0]].remove(circle[1])
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
