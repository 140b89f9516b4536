"""What a function shares with the rest of its file: the set-up that it needs, and its memos.

`outline.py` is handed this text, and runs it. It must run on Python 3.9.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
CHANGERS = set("append extend insert add update setdefault pop remove discard clear sort".split())
CHANGERS |= {"reverse", "appendleft", "popleft"}
INPUTS = {"input", "stdin", "argv", "fileinput"}


class NeedsInput(Exception):
    """Holds a line that depends on the input, and a variable that it sets for the function."""


def root_name(node: ast.AST) -> str:
    while isinstance(node, (ast.Subscript, ast.Attribute)):
        node = node.value
    return getattr(node, "id", "")


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def changed_objects(node: ast.AST) -> Iterator[ast.expr]:
    for each in ast.walk(node):
        if isinstance(each, (ast.Subscript, ast.Attribute)):
            if not isinstance(each.ctx, ast.Load) or getattr(each, "attr", "") in CHANGERS:
                yield each


class Effects:
    """The global variables that a statement reads and changes itself."""

    def __init__(self, statement: ast.stmt) -> None:
        import symtable

        top = symtable.symtable(ast.unparse(statement), "", "exec")
        tables: list[Any] = [top]
        for table in tables:
            tables += table.get_children()
        symbols = [s for t in tables for s in t.get_symbols() if t is top or s.is_global()]
        self.reads = {each.get_name() for each in symbols if each.is_referenced()}
        self.changes = {each.get_name() for each in symbols if each.is_assigned()}
        objects: list[ast.expr] = list(changed_objects(statement))
        for node in ast.walk(statement):
            # A call whose result is dropped may fill its arguments in.
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                objects += node.value.args if root_name(node.value.func) != "print" else []
            if isinstance(node, ast.Call) and ast.unparse(node).startswith("open(0"):
                self.reads.add("input")
            if isinstance(node, ast.Attribute) and node.attr in INPUTS:
                self.reads.add("input")
        self.changes |= self.reads & set(map(root_name, objects))


def is_main(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in names_in(statement.test)


class Module:
    """A file's statements, with those of its `__main__` block, as seen from one function."""

    def __init__(self, tree: ast.Module, name: str) -> None:
        self.mains: list[Any] = list(filter(is_main, tree.body))
        top: list[Any] = tree.body
        blocks = [each.body if each in self.mains else [each] for each in top]
        statements = [inner for block in blocks for inner in block]
        self.defined = {each.name: each for each in statements if isinstance(each, DEFINITIONS)}
        inert = (*DEFINITIONS, ast.Import, ast.ImportFrom)
        self.script = [each for each in statements if not isinstance(each, inert)]
        self.name, self.known = name.partition(".")[0], dict[ast.stmt, Effects]()

    def effects(self, statement: ast.stmt) -> Effects:
        if statement not in self.known:
            self.known[statement] = Effects(statement)
        return self.known[statement]

    def reach(self, names: set[str]) -> set[str]:
        """These names, and all that the functions among them read."""
        found = list(names)
        for name in found:
            if name in self.defined:
                found += self.effects(self.defined[name]).reads - set(found)
        return set(found)

    def changes(self, names: set[str]) -> set[str]:
        """What the functions among these names change."""
        called = names & set(self.defined)
        return {
            each for name in called for each in self.effects(self.defined[name]).changes - {name}
        }

    def edits(self) -> Iterator[tuple[Any, str]]:
        """What to replace, so that the file sets the function up and reads no input."""
        if not self.script:
            return
        needed, tainted, bound = self.reach({self.name}), set(INPUTS), set[str]()
        memos, dropped, last_set_up = self.changes(needed), [], 0
        for statement in self.script:
            own = self.effects(statement)
            reads = self.reach(own.reads)
            indirect = self.changes(reads - needed)
            changes = own.changes | indirect
            if reads & tainted:
                # A script may empty the function's memo for each of its cases.
                if lost := changes & needed - (memos & bound - indirect) - INPUTS:
                    raise NeedsInput(statement.lineno, min(lost))
                tainted |= changes - needed
                dropped.append(statement)
                continue
            bound |= changes
            tainted -= own.changes - own.reads
            if changes & needed:
                needed |= reads
                last_set_up = statement.lineno
        for main in self.mains:
            if main.lineno <= last_set_up:
                yield main.test, "True"
                dropped += [e for e in main.body if e.lineno > last_set_up and e in self.script]
            else:
                dropped = [each for each in dropped if each not in main.body]
        yield from ((each, "pass") for each in set(dropped))

    def has_stale_memo(self) -> bool:
        """Whether a call may keep something under a key that leaves out an argument."""
        for name in self.reach({self.name}) & set(self.defined):
            node = self.defined[name]
            shared = self.effects(node).changes - {name}
            fields = [each for each in node.body if isinstance(each, (ast.Assign, ast.AnnAssign))]
            if isinstance(node, ast.ClassDef):
                owned = {own for each in fields for own in names_in(each)}
                shared |= {f"{owner}.{own}" for own in owned for owner in ("self", "cls", name)}
            if is_stale(node, shared, set()):
                return True
        return False


def is_stale(node: ast.AST, shared: set[str], arguments: set[str]) -> bool:
    if isinstance(node, ast.FunctionDef):
        every = node.args.posonlyargs + node.args.args
        defaults = zip(reversed(every), reversed(node.args.defaults))
        mutable = (ast.Dict, ast.List, ast.Set, ast.Call, ast.BinOp)
        shared = shared | {each.arg for each, value in defaults if isinstance(value, mutable)}
        arguments = (arguments & names_in(node) | {each.arg for each in every}) - shared - {"self"}
        inner = [e for e in ast.walk(node) if isinstance(e, ast.FunctionDef) and e is not node]
        nested = {each for function in inner for each in ast.walk(function)}
        assigned = [each for each in ast.walk(node) if isinstance(each, ast.Assign)]
        for target in set(changed_objects(node)) - nested:
            path = ast.unparse(target).replace("[", ".") + "."
            if any(path.startswith(f"{name}.") for name in shared):
                key = names_in(target)
                key = key.union(*(names_in(e.value) for e in assigned if key & set_by(e)))
                is_one_table = len(arguments) == 1 and getattr(target, "attr", "") == "append"
                if not (arguments <= key or is_one_table):
                    return True
    is_global = isinstance(node, ast.Global) and bool(shared & set(node.names))
    return is_global or any(is_stale(e, shared, arguments) for e in ast.iter_child_nodes(node))


def set_by(assignment: ast.Assign) -> set[str]:
    return {each.id for each in assignment.targets if isinstance(each, ast.Name)}


def edited(text: str, edits: list[tuple[Any, str]]) -> str:
    """The text with these nodes replaced. Every other line keeps its number."""
    lines = text.encode().splitlines(True)
    for node, new in sorted(edits, key=lambda e: (-e[0].lineno, -e[0].col_offset)):
        first, last = node.lineno - 1, node.end_lineno - 1
        line = lines[first][: node.col_offset] + new.encode() + lines[last][node.end_col_offset :]
        lines[first : last + 1] = [line] + [b"\n"] * (last - first)
    return b"".join(lines).decode()
