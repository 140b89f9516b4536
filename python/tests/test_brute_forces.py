"""Functions that give answers, and the verbs of problem files."""

import pickle
import sys
from fractions import Fraction
from functools import cache, partial

import pytest

import grundy

PILES = "examples/problems/piles.toml"
memo = {0: False}


@cache
def cached(n):
    return any(not cached(n - t) for t in (1, 3, 4) if t <= n)


def remembered(n):
    print("thinking about", n)
    if n not in memo:
        memo[n] = any(not remembered(n - t) for t in (1, 3, 4) if Fraction(t) <= n)
    return memo[n]


class Solution:
    def wins(self, n):
        return cached(n)


def with_period(period, n):
    return n % period not in (0, 2)


@pytest.mark.parametrize(
    "function", [cached, remembered, Solution().wins, partial(with_period, 7), lambda n: cached(n)]
)
def test_a_function_that_returns_truths_is_a_brute_force(function, capfd):
    solution = grundy.solve(function, 70_000)
    assert (solution.outcome, solution.method) == ("loss", "brute-force")
    assert grundy.count(function, range(1, 701)).losing == 200
    assert grundy.check(function, "n % 2 == 0", time="5m").counterexample == [4]
    assert capfd.readouterr().out == "" and len(memo) == 1


def test_it_is_compiled_where_it_can_be_and_read_afresh_for_each_call():
    assert grundy.solve(cached, 5).why == "the brute force, compiled"
    assert grundy.law(cached, time="5m").formula == "n % 7 in (0, 2)"
    for most in (1, 2):
        assert grundy.solve(lambda n: n % (most + 1) != 0, 3).outcome == ("win", "loss")[most - 1]


def test_a_function_whose_source_does_not_tell_is_found_out():
    hidden = eval("lambda n: n % 3 != 0")
    with pytest.warns(grundy.CallbackWarning):
        assert grundy.solve(hidden, 3).outcome == "loss"


def test_numbers_have_their_own_field():
    def lead(a: list[int], k) -> int:
        a.sort()
        return a[0] - k

    solution = grundy.solve(lead, [5, 2], 3)
    assert (solution.outcome, solution.number) == (None, -1)
    table = grundy.table(lead, [5, 2], range(1, 4))
    assert [(row.outcome, row.number, row.value) for row in table][2] == (None, -1, None)
    assert table.to_numpy()["number"].tolist() == [1, 0, -1]
    assert "Numbers of lead" in table._repr_svg_() and pickle.loads(pickle.dumps(table)) == table
    assert grundy.count(lead, [5, 2], range(1, 4)).numbers == grundy.Numbers(min=-1, max=1, sum=0)


def test_an_exception_comes_with_its_input_and_a_file_is_read_each_time(tmp_path):
    with pytest.raises(grundy.InputError, match=r"<lambda>\(5\) raised ZeroDivisionError"):
        grundy.solve(lambda n: 1 // (n - 5) > 0, 5)
    for text, outcome in (("True", "win"), ("None", "draw")):
        (tmp_path / "b.py").write_text(f"def f(n):\n    return {text}\n")
        assert grundy.solve(f"{tmp_path}/b.py:f", 1).outcome == outcome
    ((_, refusal),) = grundy.sweep(grundy.solve, [(cached, 1)])
    assert isinstance(refusal, TypeError) and "no brute force" in str(refusal)


def test_a_problem_file_has_the_verbs_of_the_command_line(tmp_path):
    assert grundy.judge(PILES, "2\n1\n3\n2\n1 2\n") == "Bob\nAlice\n"
    with pytest.raises(grundy.InputError, match="the input, line 2: `n` is 0"):
        grundy.judge(PILES, "1\n0\n")
    failure = grundy.stress(PILES, [sys.executable, "examples/problems/guess.py"]).failure
    assert (failure.kind, failure.input, failure.expected) == (
        "wrong-answer",
        "1\n2\n1 1\n",
        "Bob\n",
    )
    written = grundy.tests(PILES, tmp_path / "tests", seed=3)
    first = tmp_path / "tests/01.in"
    assert written.inputs[0] == str(first) and written.winning and written.losing
    assert grundy.judge(PILES, first.read_text()) == first.with_suffix(".ans").read_text()
