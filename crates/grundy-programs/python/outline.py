"""Says what a function's text shows of it, as `src/outline.rs` wants. It must run on Python 3.9.

Without annotations, the kinds are a guess from how values are used. Values that meet, in an
assignment or a call, share one `Use`.
"""

from __future__ import annotations

import ast
import json
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from state import Module, NeedsInput, edited

DEEPEST = 4
LONGEST_LITERAL = 64
COPIES = set("sorted list tuple set frozenset reversed deque iter".split())
TYPE_MADE = {"sorted": ["list"], "list": ["list"], "tuple": ["tuple"]}
READERS = set("len sum enumerate zip Counter groupby accumulate permutations combinations".split())
READERS |= set("any all heapify xor pairwise".split())
OF_TEXT = set("replace split startswith endswith find rfind strip lstrip rstrip lower".split())
OF_TEXT |= set("upper isdigit isalpha islower isupper zfill".split())
OF_LISTS = set("append pop sort remove insert copy extend reverse".split())
OF_ROWS = OF_LISTS | {"count", "index"}
ROWS = set("list tuple sequence iterable collection deque".split())
PLAIN = {"int": "natural", "Signed": "signed", "bool": "bool", "str": "str", "Bag": "bag"}
STATELESS = set("sys math itertools functools collections heapq bisect typing operator".split())
STATELESS |= set("string fractions re __future__ grundy dataclasses enum copy".split())


class Use:
    def __init__(self, *marks: str) -> None:
        self.same: Use | None = None
        self.marks, self.width = set(marks), 0
        self.inner: Use | None = None
        # The types that its uses call for: "list", "tuple" or both.
        self.types: set[str] = set()

    def root(self) -> Use:
        use = self
        while use.same:
            use = use.same
        return use

    def item(self) -> Use:
        root = self.root()
        root.inner = root.inner or Use()
        return root.inner

    def meet(self, other: Use) -> Use:
        own, other = self.root(), other.root()
        if own is not other:
            other.same, own.marks, own.width = (
                own,
                own.marks | other.marks,
                own.width or other.width,
            )
            own.types |= other.types
            if other.inner:
                own.item().meet(other.inner)
        return own

    def shape(self, depth: int = 0) -> Any:
        use = self.root()
        item = use.inner and use.inner.root()
        if use.marks & {"word", "letter"} or item and item.marks == {"letter"} and not item.inner:
            return "str"
        if use.width:
            return {"record": ["natural"] * use.width}
        return {"row": item.shape(depth + 1)} if item and depth < DEEPEST else "natural"

    def lists(self, depth: int = 0) -> list[str]:
        """A "list" for each level, from the outside, that the code treats as one."""
        use = self.root()
        inner = use.inner.lists(depth + 1) if use.inner and depth < DEEPEST else []
        is_list = use.types == {"list"} or inner and not use.types
        return ["list", *inner] if is_list and use.inner and use.shape() != "str" else []


def row_of(item: Use, *types: str) -> Use:
    row = Use()
    row.inner, row.types = item, set(types)
    return row


def last_name(node: ast.AST) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def names_a_row(node: ast.BinOp) -> bool:
    return any(isinstance(each, (ast.Tuple, ast.List)) for each in (node.left, node.right))


def formals(function: ast.FunctionDef) -> list[ast.arg]:
    every = function.args.posonlyargs + function.args.args
    return every[1:] if every and every[0].arg in ("self", "cls") else every


class Uses:
    """Variables of one name are taken to be one, unless a function binds its own."""

    def __init__(self, tree: ast.Module) -> None:
        self.functions = {f.name: f for f in ast.walk(tree) if isinstance(f, ast.FunctionDef)}
        self.uses: dict[tuple[Any, str], Use] = {}
        self.scopes: list[tuple[ast.FunctionDef | None, set[str]]] = [(None, set())]
        self.of(tree)

    def variable(self, scope: ast.FunctionDef | None, name: str) -> Use:
        return self.uses.setdefault((scope, name), Use())

    def of(self, node: ast.AST) -> Use:
        if isinstance(node, ast.FunctionDef):
            stored = [n for n in ast.walk(node) if isinstance(getattr(n, "ctx", 0), ast.Store)]
            self.scopes.append((node, {*map(last_name, stored), *(a.arg for a in formals(node))}))
            for statement in node.body:
                self.of(statement)
            self.scopes.pop()
            # A cache hashes the arguments.
            for formal in formals(node) if node.decorator_list else []:
                self.variable(node, formal.arg).root().types.add("tuple")
        elif isinstance(node, ast.Name):
            scope = next((own for own, names in self.scopes[::-1] if node.id in names), None)
            return self.variable(scope, node.id)
        elif isinstance(node, ast.Attribute) and last_name(node.value) == "self":
            return self.variable(None, f"self.{node.attr}")
        elif isinstance(node, ast.Constant) and isinstance(node.value, (str, bool)):
            is_letter = isinstance(node.value, str) and len(node.value) == 1
            return Use("truth" if type(node.value) is bool else "letter" if is_letter else "word")
        elif isinstance(node, ast.Return) and node.value:
            self.variable(self.scopes[-1][0], "return").meet(self.of(node.value))
        elif isinstance(node, ast.Assign):
            for target in node.targets:
                self.assign(target, node.value)
        elif isinstance(node, (ast.For, ast.comprehension)):
            self.loop(node.target, node.iter)
            for inner in node.body + node.orelse if isinstance(node, ast.For) else node.ifs:
                self.of(inner)
        elif isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp)):
            item = [self.of(inner) for inner in [*node.generators, node.elt]][-1]
            return row_of(item, *["list"] * isinstance(node, ast.ListComp))
        elif isinstance(node, ast.Subscript):
            whole, key = self.of(node.value), self.of(node.slice)
            whole.root().types |= set() if isinstance(node.ctx, ast.Load) else {"list"}
            key.root().types.add("tuple")
            return whole.meet(row_of(Use())) if isinstance(node.slice, ast.Slice) else whole.item()
        elif isinstance(node, ast.Starred):
            return self.of(node.value).item()
        elif isinstance(node, ast.Compare):
            self.compare(node)
            return Use("truth")
        elif isinstance(node, ast.Call):
            return self.call(node)
        else:
            return self.combined(node, [self.of(inner) for inner in ast.iter_child_nodes(node)])
        return Use()

    def combined(self, node: ast.AST, inner: list[Use]) -> Use:
        if isinstance(node, ast.IfExp):
            return inner[1].meet(inner[2])
        if isinstance(node, ast.BoolOp):
            return inner[-1]
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return Use("truth")
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            left, _, right = (each.root() for each in inner)
            if (left.marks | right.marks) - {"truth"}:
                left.meet(Use("letter"))
                right.meet(Use("letter"))
                return Use("word")
            if left.inner or right.inner:
                return left.meet(right)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
            types = (inner[0].root().types | inner[2].root().types) if names_a_row(node) else set()
            return row_of(Use(), *types) if types else Use()
        if isinstance(node, ast.Tuple):
            for name, use in zip(node.elts, inner):
                use.root().types |= {"tuple"} if isinstance(name, ast.Name) else set()
        is_row = isinstance(node, (ast.Tuple, ast.List))
        return row_of(Use(), type(node).__name__.lower()) if is_row else Use()

    def assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for pair in zip(target.elts, value.elts):
                self.assign(*pair)
        else:
            self.bind(target, self.of(value))

    def bind(self, target: ast.expr, value: Use) -> None:
        if isinstance(target, (ast.Tuple, ast.List)):
            is_starred = any(isinstance(each, ast.Starred) for each in target.elts)
            value.item()
            value.root().width = 0 if is_starred else len(target.elts)
        else:
            self.of(target).meet(value)

    def loop(self, target: ast.expr, over: ast.expr) -> None:
        if isinstance(over, ast.Call) and isinstance(target, ast.Tuple) and over.args:
            skipped = {"enumerate": 1, "zip": 0}.get(last_name(over.func))
            if skipped is not None:
                for pair in zip(target.elts[skipped:], over.args):
                    self.loop(*pair)
                return
        self.bind(target, self.of(over).item())

    def compare(self, node: ast.Compare) -> None:
        left, right = [self.of(each) for each in [node.left, *node.comparators]][:2]
        if not isinstance(node.ops[0], (ast.In, ast.NotIn)):
            for one, other in ((left, right), (right, left)):
                one.root().marks |= other.root().marks - {"truth"}
                if other.root().inner and other.root().types:
                    one.meet(row_of(Use(), *other.root().types))
        elif isinstance(node.comparators[0], ast.Constant):
            left.meet(Use("letter"))
        elif left.root().marks == {"word"} and isinstance(node.left, ast.Constant):
            right.meet(left)
        else:
            right.item().root().marks |= left.root().marks & {"letter"}

    def call(self, node: ast.Call) -> Use:
        name, given = last_name(node.func), [self.of(each) for each in node.args]
        for keyword in node.keywords:
            self.of(keyword.value)
        if function := self.functions.get(name):
            for formal, use in zip(formals(function), given):
                self.variable(function, formal.arg).meet(use)
            return self.variable(function, "return")
        if isinstance(node.func, ast.Attribute):
            owner = self.of(node.func.value)
            if name in OF_TEXT:
                owner.meet(Use("word"))
                return Use("word") if name == "replace" else Use()
            if name == "join" and given:
                given[0].item().meet(Use("letter"))
                return Use("word")
            owner.root().types |= {"list"} if name in OF_LISTS else set()
            if name in OF_ROWS:
                owner.item().root().marks |= given[0].root().marks - {"truth"} if given else set()
        if name == "ord" and given:
            given[0].meet(Use("letter"))
        elif name in COPIES and given:
            return row_of(given[0].item(), *TYPE_MADE.get(name, ()))
        elif name in ("max", "min") and len(given) == 1:
            return given[0].item()
        elif name in ("map", "filter", "reduce") and len(given) > 1:
            given[1].item()
        elif name in READERS:
            for use in given[: None if name == "zip" else 1]:
                use.item()
        return Use("truth") if name in ("any", "all", "bool") else Use()


def annotated(node: ast.expr | None) -> tuple[Any, list[str]]:
    """The shape, if it says all of that, and the type of collection at each depth."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        try:
            return annotated(ast.parse(node.value, mode="eval").body)
        except SyntaxError:
            return None, []
    if not isinstance(node, ast.Subscript):
        name = last_name(node) if node else ""
        return PLAIN.get(name), [name if name == "Bag" else name.lower()]
    name = last_name(node.value).lower()
    items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    inner = [annotated(each) for each in items if getattr(each, "value", None) is not ...]
    shapes, containers = [shape for shape, _ in inner], [name, *(inner[0][1] if inner else [])]
    if not shapes or None in shapes or name not in ROWS | {"set", "frozenset"}:
        return None, containers
    if name == "tuple" and len(shapes) == len(items) > 1:
        return {"record": shapes}, containers
    return {"row" if name in ROWS else "set": shapes[0]}, containers


def parameters(function: ast.FunctionDef, uses: Uses) -> list[dict[str, Any]]:
    found, every = [], formals(function)
    for place, formal in enumerate(every):
        (shape, containers), use = annotated(formal.annotation), uses.variable(function, formal.arg)
        if containers and containers[0] in ROWS:
            use.item()
        found.append(
            {
                "name": formal.arg,
                "has_default": place >= len(every) - len(function.args.defaults),
                "is_annotated": shape is not None,
                "shape": shape or use.shape(),
                "containers": containers if formal.annotation else use.lists(),
            }
        )
    return found


def literals(node: ast.AST) -> list[Any]:
    """Those that may bear on an answer: not a docstring's, a message's or the script's."""
    is_aside = isinstance(node, (ast.Raise, ast.JoinedStr, ast.arg)) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )
    if is_aside or isinstance(node, ast.Call) and last_name(node.func) in ("print", "float"):
        return []
    if isinstance(node, ast.Constant):
        return [node.value]
    inner = node.body if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)
    return [value for each in inner for value in literals(each)]


def is_fixed(node: ast.AST) -> bool:
    """Whether an expression is made of numbers, strings and tuples alone."""
    mutable = (ast.List, ast.Dict, ast.Set, ast.Call, ast.comprehension)
    return not any(isinstance(each, mutable) for each in ast.walk(node))


def has_state(tree: ast.Module) -> bool:
    classes = [each for each in tree.body if isinstance(each, ast.ClassDef)]
    for statement in tree.body + [inner for each in classes for inner in each.body]:
        is_definition = isinstance(statement, (ast.FunctionDef, ast.ClassDef, ast.Expr))
        if not is_definition and not is_fixed(statement) and "__main__" not in literals(statement):
            return True
        if any("cache" not in ast.dump(each) for each in getattr(statement, "decorator_list", [])):
            return True
    for node in ast.walk(tree):
        modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        modules += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
        if (
            isinstance(node, ast.Global)
            or (isinstance(node, ast.arguments) and not all(map(is_fixed, node.defaults)))
            or (isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
            or not STATELESS.issuperset(modules)
        ):
            return True
    return False


def outline(text: str, wanted: str) -> dict[str, Any]:
    tree = ast.parse(text)
    # A name that is bound in any other way, or again, is left to the worker to look up.
    defined: dict[str, ast.FunctionDef | None] = {}
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            defined[statement.name] = statement
        elif isinstance(statement, ast.ClassDef):
            methods = [each for each in statement.body if isinstance(each, ast.FunctionDef)]
            defined.update({f"{statement.name}.{each.name}": each for each in methods})
        elif wanted in (last_name(n) or getattr(n, "name", "") for n in bindings(statement)):
            defined[wanted] = None
    methods_so_named = [name for name in defined if name.endswith(f".{wanted}")]
    name = methods_so_named[0] if wanted not in defined and len(methods_so_named) == 1 else wanted
    function, uses = defined.get(name), Uses(tree)
    kept = [each for each in tree.body if not isinstance(each, (ast.Expr, ast.If, ast.For))]
    values = [value for statement in kept for value in literals(statement)]
    texts = [each for each in values if isinstance(each, str) and len(each) <= LONGEST_LITERAL]
    promised = last_name(function.returns) if function and function.returns else ""
    gives_truths = "truth" in uses.variable(function, "return").root().marks and promised != "int"
    module, is_stateful = Module(tree, name), has_state(tree)
    edits, found = list(module.edits()), function and parameters(function, uses)
    for formal, each in zip(formals(function), found) if function and found else ():
        if not (formal.annotation or each["has_default"]) and (depth := len(each["containers"])):
            edits.append((formal, f"{formal.arg}: {'['.join(['list'] * depth)}{']' * (depth - 1)}"))
    return {
        "name": name,
        "text": edited(text, edits),
        "parameters": found,
        "has_stale_memo": is_stateful and module.has_stale_memo(),
        "gives_truths": gives_truths or promised == "bool",
        "constants": sorted({each for each in values if type(each) is int and each < 2**62}),
        "letters": "".join(dict.fromkeys(filter(str.isprintable, "".join(texts).replace(" ", "")))),
        "has_state": is_stateful,
        "names": list(defined),
        "is_open": "." in wanted or any(getattr(n, "name", "") == "*" for n in ast.walk(tree)),
        "python": sys.executable,
    }


def bindings(statement: ast.stmt) -> list[ast.AST]:
    return [
        ast.Name(node.asname) if isinstance(node, ast.alias) and node.asname else node
        for node in ast.walk(statement)
        if isinstance(node, (ast.alias, ast.FunctionDef))
        or isinstance(getattr(node, "ctx", None), ast.Store)
    ]


def main() -> None:
    request = json.loads(sys.stdin.buffer.read())
    sys.setrecursionlimit(10_000)
    try:
        reply = {"outline": outline(request["text"], request["function"])}
    except NeedsInput as error:
        line, name = error.args
        cause = f"the function reads `{name}`, which is set by code that depends on the input"
        help = f"pass `{name}` as an argument, or set it up in a statement that reads no input"
        reply = {"fault": {"line": line, "cause": cause, "help": help}}
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        help = "correct the file, so that Python can run it"
        reply = {"fault": {"line": getattr(error, "lineno", 1) or 1, "cause": cause, "help": help}}
    print(json.dumps(reply))


exec(sys.argv[1])
main()
