"""Functions that are compiled. A `CallbackWarning` is an error here."""

import functools
import importlib.util
import math
import runpy
import sys
from functools import cache
from math import isqrt as root

import numpy
import pytest

import grundy
from grundy import LOSS, Bag, Sum

TAKES = [1, 4]
start = 2
max = 3


def coins(n):
    for take in TAKES:
        if take <= n:
            yield n - take


def letters(game, last=11, **options):
    return "".join(row.outcome[0] for row in grundy.table(game, range(last + 1), **options))


def test_a_function_is_solved_proved_and_checked(tmp_path):
    move = grundy.solve(coins, 9).moves[0]
    assert move.text == "take = 4, leaving 5"
    assert grundy.solve(coins, 10**30).method == "proved-law"
    assert grundy.law(coins, certificate=tmp_path / "c").formula == "n % 5 in (0, 2)"
    assert grundy.verify(tmp_path / "c").holds
    assert grundy.check(coins, "n % (TAKES[1] + 1) in (0, 2)").status == "proved"


def test_a_change_to_what_it_reads_is_seen(monkeypatch):
    assert letters(coins) == letters("subtraction:1,4")
    monkeypatch.setitem(globals(), "TAKES", [2, 5])
    assert letters(coins) == letters("subtraction:2,5")
    TAKES.append(3)
    assert letters(coins) == letters("subtraction:2,3,5")

    def limit():
        return most

    def moves(n):
        return [n - k for k in range(1, min(n, limit()) + 1)]

    for most in (1, 2):
        assert letters(moves) == letters(f"subtraction:1..{most}")
    limit.__code__ = (lambda: most + 1).__code__
    assert letters(moves) == letters("subtraction:1..3")


@cache
def fibonacci(i):
    return i if i < 2 else fibonacci(i - 1) + fibonacci(i - 2)


def test_helpers_and_modules_come_along():
    def squares(n):
        yield from (n - k * k for k in range(1, root(n) + 1) if math.gcd(k, 1) == 1)

    def fibonaccis(n, *, first=2):
        for i in range(first, 60):
            if fibonacci(i) <= n:
                yield n - fibonacci(i)

    assert letters(squares, 40) == letters("subtraction:squares", 40)
    assert letters(fibonaccis, 40) == letters("subtraction:fibonacci", 40)
    fibonaccis.__kwdefaults__["first"] = 5
    assert letters(fibonaccis) == letters("subtraction:5,8")


def test_names_may_clash_with_those_of_rule_files_and_with_each_other():
    def make(k):
        return lambda n: k

    end, valid = make(start), make(max + 2)

    def moves(n):
        start_ = "é"
        return [n - k for k in (len("é" + start_) - 2 + start, end(n), valid(n)) if k <= n]

    assert letters(moves, 30) == letters("subtraction:2,5", 30)


least = 2; after_a_semicolon = lambda n: [n - least] * (n >= least)  # fmt: skip  # noqa: E702, E731


def test_lambdas_on_one_line_and_partial_functions_are_told_apart():
    games = [lambda n: [n - 1] * (n >= 1), lambda n: [n - 2] * (n >= 2), lambda n: range(n)]
    assert [letters(game, 3) for game in games] == ["lwlw", "llww", "lwww"]
    assert letters(after_a_semicolon, 3) == "llww"

    def up_to(least, n, most):
        for k in range(least, min(n, most) + 1):
            yield n - k

    assert letters(functools.partial(up_to, 2, most=3)) == letters("subtraction:2,3")
    assert grundy.law(functools.partial(up_to, 1, most=5)).status == "proved"


def test_end_start_and_valid_are_keywords():
    def end(total):
        return LOSS if total >= 10 else None

    assert grundy.solve(lambda total: [total + 1, total + 2], 1, end=end).outcome == LOSS
    assert grundy.solve(coins, 4, 1, start=lambda a, b: Sum(a, b)).value == 3
    assert letters(coins, valid=lambda n: n % 5 == 0) == "lll"
    with pytest.raises(grundy.InputError, match="not a valid starting position"):
        grundy.solve(coins, 1, valid=lambda n: n > 1)


def test_a_parameter_has_its_annotation_or_else_the_type_of_its_argument():
    def nim(heaps):
        for i, heap in enumerate(heaps):
            for left in range(heap):
                yield heaps[:i] + (left,) + heaps[i + 1 :]

    def sorted_nim(heaps: "Bag"):
        yield from nim(heaps)

    assert grundy.solve(nim, (5, 3)).moves[0].to == [[3, 3]]
    assert grundy.solve(sorted_nim, 5, 1, 3).moves[0].to == [[1, 2, 3]]
    assert grundy.solve(lambda word: [word[1:]] * (word != ""), "abc").moves[0].to == ["bc"]
    assert grundy.solve(lambda pool: [pool - {x} for x in pool], frozenset({4, 9})).outcome == LOSS
    assert grundy.solve(nim, numpy.array([5, 3])).moves[0].to == [[3, 3]]
    assert grundy.solve(lambda n, p: [(n - 1, p + 1)] * n, 1, True).moves[0].to == [0, 2]
    assert grundy.solve(lambda n: [n + 1] * (n < 0), -3).outcome == "win"


def test_a_fault_names_the_file_and_line_of_the_function():
    def moves(n):
        yield n - 2

    with pytest.raises(grundy.InputError, match="negative") as raised:
        grundy.solve(moves, 5)
    assert f"--> {__file__}:{moves.__code__.co_firstlineno + 1}:15" in raised.value.message


def test_a_fault_in_a_helper_names_the_helper_s_file(tmp_path):
    (tmp_path / "helper.py").write_text("\ndef half(n):\n    return 1 // (n - 3)\n")
    half = runpy.run_path(str(tmp_path / "helper.py"))["half"]
    with pytest.raises(grundy.InputError, match=r"helper\.py:3:12\n[^3]*3 \|     return"):
        grundy.solve(lambda n: [half(n)], 3)


def test_the_same_function_in_another_file_is_blamed_there(tmp_path):
    for path in (tmp_path / "one.py", tmp_path / "two.py"):
        path.write_text("def moves(n):\n    yield n - 2\n")
        with pytest.raises(grundy.InputError, match=f"{path.name}:2:11"):
            grundy.solve(runpy.run_path(str(path))["moves"], 5)


def test_the_helpers_of_an_installed_game_come_along(tmp_path):
    path = tmp_path / "site-packages" / "game.py"
    path.parent.mkdir()
    path.write_text("def less(n):\n    return range(n)\ndef moves(n):\n    return less(n)\n")
    assert grundy.solve(runpy.run_path(str(path))["moves"], 5).value == 5


def test_source_that_has_changed_since_it_was_imported_is_not_used(tmp_path):
    path = tmp_path / "edited.py"
    path.write_text("def moves(n):\n    return [n - 1] * (n >= 1)\n")
    spec = importlib.util.spec_from_file_location("edited", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    path.write_text("def moves(n):\n    return [n - 2] * (n >= 2)\n")
    with pytest.warns(grundy.CallbackWarning, match="not what its source now says"):
        assert letters(module.moves, 3) == "lwlw"


def test_functions_from_the_cells_of_a_notebook_are_compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    cells = [
        "import math, grundy\ndef most(n):\n    return math.isqrt(n)",
        "x = 1\ndef moves(n):\n    for k in range(1, most(n) + 1):\n        yield n - k * k",
        "table = grundy.table(moves, range(13), losing=True)",
    ]
    assert all(shell.run_cell(cell).success for cell in cells)
    table = shell.user_ns["table"]
    assert [row.position[0] for row in table] == [0, 2, 5, 7, 10, 12]
    assert "image/png" in shell.display_formatter.format(table)[0]


def test_a_cached_generator_is_refused_as_moves_and_left_to_python_as_a_helper():
    @cache
    def steps(n):
        yield from range(n)

    with pytest.raises(grundy.InputError, match="`steps` has a cache and gives a generator"):
        grundy.solve(steps, 3)
    with pytest.warns(grundy.CallbackWarning, match="`steps` has a cache and gives a generator"):
        assert grundy.solve(lambda n: [*steps(n)], 0).outcome == "loss"


def test_a_cached_list_may_be_read_but_not_changed():
    @cache
    def takes():
        return [1, 2]

    def changing(n):
        takes().append(3)
        return [n - take for take in takes() if take <= n]

    assert letters(lambda n: [n - take for take in takes() if take <= n], 3) == "lwwl"
    with pytest.raises(grundy.InputError, match="changes the result of a function that has a"):
        grundy.solve(changing, 3)


def test_the_reason_for_no_proof_has_the_function_s_own_line():
    def moves(n):
        if n:
            yield n - 1 - math.factorial(n % 2) // 2

    line = moves.__code__.co_firstlineno + 2
    check = grundy.check(moves, "n % 2 == 0", time=2)
    assert check.unproved.startswith(f"`math.factorial(n % 2)` (line {line}) depends on the")
