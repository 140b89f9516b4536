"""Functions that cannot be compiled. The same functions, compiled, are their twin."""

import dataclasses
import enum
import functools
import itertools
import math
import random
import runpy
import shlex
import types
import warnings
from pathlib import Path

import pytest

import grundy
from grundy import Sum

pytestmark = pytest.mark.filterwarnings("ignore::grundy.CallbackWarning")
EXAMPLES = sorted((Path(__file__).resolve().parents[2] / "examples").glob("*.py"))


def hidden(function):
    """The same function, behind one of `*position`, which is outside the subset."""
    return functools.wraps(function)(lambda *position: function(*position))


def without_places(solution):
    return solution.outcome, solution.value, [move.to for move in solution.moves]


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_a_rule_file_means_the_same_as_a_file_as_functions_and_as_callbacks(path, misere):
    rules = runpy.run_path(str(path))
    ranges = shlex.split(path.read_text().splitlines()[-1])[5:]
    options = {name: rules[name] for name in ("end", "start", "valid") if name in rules}
    misere = misere or rules.get("MISERE", False)
    table = list(grundy.table(path, *ranges, values=True, misere=misere))
    for game, action in ((rules["moves"], "error"), (hidden(rules["moves"]), "ignore")):
        with warnings.catch_warnings(action=action, category=grundy.CallbackWarning):
            assert list(grundy.table(game, *ranges, values=True, misere=misere, **options)) == table
            for row in random.Random(1).sample(table, 3):
                asked = {"value": True, "all": True, "misere": misere}
                ours = without_places(grundy.solve(game, *row.position, **asked, **options))
                theirs = without_places(grundy.solve(path, *row.position, **asked))
                assert ours[:2] == theirs[:2]
                assert sorted(map(str, ours[2])) == sorted(map(str, theirs[2]))


def test_the_keyword_misere_overrides_a_rule_file_too():
    outcomes = [
        grundy.solve("examples/last_match.py", 1, misere=m) for m in (None, False, True) * 2
    ]
    assert [each.outcome for each in outcomes] == ["loss", "win", "loss"] * 2


def test_it_overrides_a_misere_that_is_worked_out(tmp_path):
    (tmp_path / "game.py").write_text("MISERE = 3 > 2\ndef moves(n):\n    yield from range(n)\n")
    assert grundy.solve(tmp_path / "game.py", 1, misere=False).outcome == "win"


def test_misere_is_taken_from_the_function_s_module_unless_it_is_given():
    moves = runpy.run_path("examples/last_match.py")["moves"]
    assert grundy.solve(moves, 0).outcome == "win"
    assert grundy.solve(moves, 0, misere=False).outcome == "loss"


def squares(n):
    for k in range(1, int(math.sqrt(math.fsum([n]))) + 1):
        yield n - k * k


def test_one_warning_names_the_line_and_the_cost():
    with warnings.catch_warnings(record=True, action="default") as caught:
        solutions = [grundy.solve(squares, n) for n in (6, 7)]
    (warning,) = caught
    line = squares.__code__.co_firstlineno + 1
    assert (warning.category, warning.filename, warning.lineno) == (
        grundy.CallbackWarning,
        __file__,
        line,
    )
    assert f"line {line}: `math.fsum`" in str(warning.message)
    assert "times slower" in str(warning.message) and "use `sum`" in str(warning.message)
    assert [each.outcome for each in solutions] == ["win", "loss"]
    assert solutions[0].moves[0].text == "leaving 5"


def test_a_function_without_source_runs():
    moves = eval("lambda n: range(n)")
    with pytest.warns(grundy.CallbackWarning, match="cannot be found"):
        assert grundy.solve(moves, 7).value == 7


def test_laws_are_checked_and_never_proved():
    takes = {"small": 1, "large": 4}

    def moves(n):
        return [n - take for take in takes.values() if take <= n]

    law = grundy.law(moves, time=120)
    assert (law.status, law.formula) == ("checked", "n % 5 in (0, 2)")
    assert "callback" in law.unproved
    assert repr(law).startswith("<conjecture, not proved: Law(status='checked', formula=")
    check = grundy.check(squares, "n % 5 in (0, 2)")
    assert (check.counterexample, check.move.to) == ([25], [0])
    check = grundy.check(moves, "True", samples=lambda: range(0, 500, 5))
    assert (check.status, check.checked) == ("checked", 100)


def test_a_callback_may_raise_beyond_its_samples():
    moves_from = {n: [n - 1] * (n > 0) for n in range(200)}

    def moves(n):
        return moves_from[n]

    law = grundy.law(moves, samples=lambda: range(200), time=600)
    assert (law.formula, law.checked) == ("n % 2 == 0", 200)


def test_a_position_may_be_any_hashable_object_or_a_list_that_changes():
    @dataclasses.dataclass(frozen=True)
    class Heap:
        size: float

    def halve(heap):
        return [Heap(heap.size / 2)] * (heap.size > 0.3)

    def nim(heaps):
        for i, heap in enumerate(heaps):
            for heaps[i] in range(heap):
                yield heaps
            heaps[i] = heap

    assert grundy.solve(halve, Heap(2.0)).moves[0].to == [Heap(1.0)]
    assert without_places(grundy.solve(nim, [1, 2, 4], value=True)) == ("win", 7, [[[1, 2, 3]]])
    assert grundy.solve(hidden(lambda n: [n // 10**40] * (n > 0)), 10**50).outcome == "loss"


def test_what_would_mean_something_else_if_it_were_compiled_is_not():
    def lower(row):
        return [[row[0] - 1]] * row[0]

    def end(row):
        return grundy.WIN if row == [0] else None

    def by_name(n):
        return grundy.LOSS if (grundy.WIN if n else grundy.DRAW) == "win" else None

    Side = enum.IntEnum("Side", "A B")
    assert grundy.solve(lower, [1], end=end).outcome == "loss"
    assert grundy.solve(lambda n: range(n), 3, end=by_name).outcome == "loss"
    assert grundy.solve(lambda side: [0] * (side is Side.A), Side.A).outcome == "win"
    assert grundy.solve(lambda row: [(1,)] * isinstance(row, list), [1]).outcome == "win"
    with pytest.raises(grundy.InputError, match="is a float"):
        grundy.solve(lambda n: [n - 1], 1e18)


def test_a_callback_stands_in_a_sum_of_games():
    solution = grundy.solve(squares, 1, "+", "nim", 5)
    assert (solution.moves[0].part, solution.moves[0].to) == (1, [1])
    assert grundy.solve(squares, 4, "+", "nim", 0).moves[0].to == [0]


def test_an_exception_reaches_the_caller_with_its_traceback():
    def moves(n):
        yield types.MappingProxyType({3: 2})[n]

    for ask in (lambda: grundy.solve(moves, 3), lambda: grundy.law(moves)):
        with pytest.raises(KeyError) as raised:
            ask()
        assert raised.traceback[-1].name == "moves"


@pytest.mark.parametrize(
    ("words", "moves", "options"),
    [
        ("negative number: -1, from 1", lambda n: [n - 2], {}),
        ("negative number", lambda n: [n - 2], {"end": lambda n: None}),
        ("not a collection", lambda n: object(), {}),
        ("unhashable", lambda n: [{n: n}], {}),
        ("not a verdict", lambda n: [], {"end": lambda n: True}),
        ("3 is not a valid", lambda n: [], {"valid": lambda n: False}),
        ("`constants` is for rule files", lambda n: [], {"constants": {"K": 1}}),
        ("1 fields, not 2", lambda a, b: [(a,)], {"start": lambda n: Sum((n, n))}),
    ],
)
def test_faulty_rules_get_a_clear_error(words, moves, options):
    with pytest.raises(grundy.InputError, match=words):
        grundy.solve(hidden(moves), 3, **options)


def test_budgets_stop_a_callback_that_never_ends():
    def stuck(n):
        while math.pi:
            pass

    for moves in (stuck, hidden(lambda n: itertools.repeat(n)), hidden(lambda n: [n + 1])):
        with pytest.raises(grundy.TimeLimitError):
            grundy.solve(moves, 1, time=0.1)
    with pytest.raises(grundy.MemoryLimitError):
        grundy.solve(hidden(lambda n: [n + 1]), 1, memory="2M")


def test_say_names_moves_in_compiled_functions_and_in_callbacks():
    def wythoff(a, b):
        for k in range(1, a + 1):
            yield grundy.say(f"take {k} from heap {1}", (a - k, b))
        for k in range(1, b + 1):
            yield grundy.say("take from heap 2", (a, b - k))
        for k in range(1, min(a, b) + 1):
            yield a - k, b - k

    def texts(moves):
        return [move.text for move in grundy.solve(moves, 2, 2, all=True).moves]

    named = ["take 1 from heap 1", "take from heap 2, leaving a = 2, b = 1"]
    with warnings.catch_warnings(action="error"):
        assert texts(wythoff) == [*named, "k = 2, leaving a = 0, b = 0"]
    for callback in (hidden(wythoff), hidden(lambda a, b: list(wythoff(a, b)))):
        assert texts(callback) == [*named, "leaving a = 0, b = 0"]


def test_a_callbacks_move_leaves_out_empty_parts():
    moves = hidden(lambda n: [Sum(0, n - 1, 0)] if n else [])
    assert grundy.solve(moves, 3).moves[0].text == "leaving 2"


def test_say_gives_back_the_position_and_wants_words_first():
    assert grundy.say("pass", (1, 2)) == (1, 2)
    with pytest.raises(TypeError, match="must be a str"):
        grundy.say(3, "take")
