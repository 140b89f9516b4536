import itertools
import json
import os
import shutil
import subprocess
import sys
import time
import types
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import grundy
from grundy._sweep.journal import _open_files

GAMES = [f"subtraction:{a},{b}" for a, b in itertools.combinations(range(1, 20), 2)]
SAMPLES = Path(__file__).parent / "journals"
SAMPLES_GAME = "python/tests/journals/game.py"


class Idle(ThreadPoolExecutor):
    """For a sweep that must find every result in its journal."""

    def submit(self, *arguments):
        raise AssertionError("a job was run again")


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "sweep.jsonl"


def games_in(journal):
    return sorted(json.loads(line)["job"]["game"] for line in journal.read_text().splitlines()[1:])


def test_a_sweep_that_is_killed_goes_on_and_neither_repeats_nor_loses_a_result(journal, script):
    program = f"""
import os, grundy
for count, (game, _) in enumerate(grundy.sweep(grundy.law, {GAMES}, journal={str(journal)!r})):
    print(game, flush=True)
    if count == 20:
        os._exit(9)
"""
    seen = subprocess.run(script(program), capture_output=True, text=True).stdout.split()
    assert len(seen) == 21 and set(seen) <= set(games_in(journal)) < set(GAMES)
    assert len(list(grundy.sweep(grundy.law, seen, Idle(), journal=journal))) == 21
    results = list(grundy.sweep(grundy.law, GAMES, journal=journal))
    assert len(results) == len(GAMES) and dict(results) == {g: grundy.law(g) for g in GAMES}
    assert games_in(journal) == sorted(GAMES)


def test_a_journal_that_is_damaged_during_a_sweep_ends_the_sweep(journal):
    list(grundy.sweep(grundy.law, GAMES, journal=journal))
    results = grundy.sweep(grundy.law, GAMES, Idle(), journal=journal)
    assert next(results)[1].status == "proved"
    journal.write_bytes(b"")
    with pytest.raises(grundy.InputError, match="sweep.jsonl: the journal was changed"):
        for _, law in results:
            assert law.status == "proved"


@pytest.mark.skipif(os.name != "posix", reason="it replaces a file descriptor")
def test_a_journal_that_cannot_be_read_ends_the_sweep(journal):
    list(grundy.sweep(grundy.law, GAMES, journal=journal))
    results = grundy.sweep(grundy.law, GAMES, Idle(), journal=journal)
    next(results)
    (file,) = [each for each in _open_files if each.name == str(journal)]
    with open(journal, "ab") as unreadable:
        os.dup2(unreadable.fileno(), file.fileno())
    with pytest.raises(grundy.InputError, match="sweep.jsonl: cannot read the journal"):
        for _, law in results:
            assert law.status == "proved"


def test_a_journal_that_is_cut_anywhere_is_taken_up(journal):
    expected = dict(grundy.sweep(grundy.law, GAMES[:2], journal=journal))
    whole = journal.read_bytes()
    ends = [place + step for place, byte in enumerate(whole) if byte == 10 for step in (-1, 0, 1)]
    for length in [*range(0, len(whole), 37), *ends]:
        journal.write_bytes(whole[:length])
        assert dict(grundy.sweep(grundy.law, GAMES[:2], journal=journal)) == expected
        assert games_in(journal) == GAMES[:2]


@pytest.mark.parametrize(
    ("function", "games", "options"),
    [
        (grundy.solve, [("nim", 10**5000, 1), ("examples/kayles.py", 7)], {}),
        (grundy.solve, [("kayles", 4), ("nimm", 4)], {"explain": True}),
        (grundy.table, [("wythoff", range(4), 3), ("stone-game", "0..2:1..3")], {"values": True}),
        (grundy.count, [("examples/coins.py", range(9))], {"constants": {"TAKES": {2, 3}}}),
        (grundy.check, [("nim", "n == 1")], {}),
        (grundy.verify, ["crates/grundy-cli/tests/certificates/theorem-1.json"], {}),
    ],
)
def test_each_kind_of_result_comes_back_as_it_was(journal, function, games, options):
    def results(executor):
        found = grundy.sweep(function, games, executor, journal=journal, **options)
        return {g: (type(r), r.args) if isinstance(r, Exception) else r for g, r in found}

    assert results(None) == results(Idle())


def test_a_job_that_ran_out_of_time_is_tried_again_only_with_another_budget(journal):
    def result(executor, time):
        return next(
            grundy.sweep(grundy.solve, [("cram", "4x5")], executor, journal=journal, time=time)
        )[1]

    assert isinstance(result(None, 1e-9), grundy.TimeLimitError)
    assert isinstance(result(Idle(), 1e-9), grundy.TimeLimitError)
    assert result(None, 60) == result(Idle(), 1e-9) == grundy.solve("cram", "4x5")


def test_a_failure_that_may_be_due_to_a_worker_s_files_is_not_kept(journal, tmp_path):
    (tmp_path / "empty").write_text("")
    games = ["nimm", f"subtraction:@{tmp_path / 'missing'}", f"subtraction:@{tmp_path / 'empty'}"]
    results = [result for _, result in grundy.sweep(grundy.law, games, journal=journal)]
    assert [type(result) for result in results] == [grundy.InputError] * 3
    assert games_in(journal) == ["nimm"]


def test_games_with_one_name_and_other_rules_are_other_jobs(journal, tmp_path):
    def games(take):
        (tmp_path / "game.py").write_text(f"def moves(n):\n    return [n - {take}] * (n >= {take})")
        (tmp_path / "moves").write_text(str(take))
        takes = {"only": take}
        return [
            tmp_path / "game.py",
            f"subtraction:@{tmp_path / 'moves'}",
            lambda n: [n - take] * (n >= take),
            lambda n: [n - k for k in takes.values() if k <= n],
        ]

    for take, outcome, executor in ((1, "loss", None), (2, "win", None), (1, "loss", Idle())):
        with warnings.catch_warnings(action="ignore"):
            results = grundy.sweep(grundy.solve, games(take), executor, position=2, journal=journal)
            assert [result.outcome for _, result in results] == [outcome] * 4


def test_a_callback_is_known_by_its_module_its_class_and_the_type_of_its_position(
    journal, monkeypatch
):
    settings = types.ModuleType("settings")
    monkeypatch.setitem(sys.modules, "settings", settings)
    settings.__file__ = "settings.py"

    def importing(n):
        from settings import TAKE

        return [n - TAKE] * (n >= TAKE)

    def marked(n):
        return [n - marked.take] * (n >= marked.take)

    def games(take):
        settings.TAKE = Game._take = marked.take = take
        return [
            (importing, 2),
            (marked, 2),
            (lambda n: [n - settings.TAKE] * (n >= settings.TAKE), 2),
            (Game().moves, 2),
            (lambda row: [()] * isinstance(row, list), [1] if take == 2 else (1,)),
        ]

    for take, outcome, executor in ((1, "loss", None), (2, "win", None), (1, "loss", Idle())):
        with warnings.catch_warnings(action="ignore"):
            results = grundy.sweep(grundy.solve, games(take), executor, journal=journal)
            assert [result.outcome for _, result in results] == [outcome] * 5


def test_a_callback_is_known_by_what_it_holds_at_any_depth_and_in_any_run(journal, script):
    program = f"""
import dataclasses, enum, functools, re, sys, types, typing, warnings
import grundy, numpy

def top(n):
    return range(max(n - MOST, 0), n)

class Lazy:
    __slots__ = ("__dict__", "unused")
    @functools.cached_property
    def most(self):
        return MOST
    def __call__(self, n):
        return range(max(n - self.most, 0), n)

@dataclasses.dataclass(frozen=True)
class Named:
    names: frozenset
    def moves(self, n):
        return range(max(n - len(self.names), 0), n)

class Pair(typing.NamedTuple):
    most: int
    other: object

def games():
    global MOST
    for MOST in range(1, 5):
        rules, holder = {{"all": [("take", top)]}}, types.SimpleNamespace(rule=top)
        rules["cycle"] = rules
        Size = enum.Enum("Size", {{"MOST": MOST}})
        array, pair = numpy.array([MOST]), Pair(MOST, re.compile("a"))
        yield lambda n: rules["all"][0][1](n)
        yield lambda n: holder.rule(n)
        yield lambda n: range(max(n - Size.MOST.value, 0), n)
        yield lambda n: range(max(n - int(array[0]), 0), n)
        yield lambda n: range(max(n - pair.most, 0), n)
        yield Lazy()
        yield Named(frozenset("abcd"[:MOST])).moves

warnings.simplefilter("ignore")
results = grundy.sweep(grundy.solve, games(), position=11, value=True, journal={str(journal)!r})
assert [result.value for _, result in results] == [v for v in (1, 2, 3, 1) for _ in range(7)]
"""
    for seed in "12":
        subprocess.run(script(program), env={**os.environ, "PYTHONHASHSEED": seed}, check=True)
        assert len(games_in(journal)) == 28


@pytest.mark.filterwarnings("ignore::grundy.CallbackWarning")
def test_results_reach_the_journal_while_a_callback_runs(journal):
    def moves(n):
        while not games_in(journal):
            time.sleep(0.01)
        return []

    results = grundy.sweep(grundy.solve, ["nim", moves], position=1, journal=journal)
    assert [result.outcome for _, result in results] == ["win", "loss"]


class Game:
    def moves(self, n):
        return [n - self._take] * (n >= self._take)


@pytest.mark.parametrize(
    ("words", "change"),
    [
        ("not a journal", lambda text: "my notes\n"),
        ("not a journal", lambda text: "[" * 100_000),
        ("line 5: the journal is damaged", lambda text: text + "my notes"),
        ("has version 2", lambda text: text.replace('"version":1', '"version":2')),
        ("journal of `law` with", lambda text: text.replace("{}", '{"values":true}', 1)),
        ("line 2: the journal is damaged", lambda text: text.replace('{"job"', '{"jo', 1)),
    ],
)
def test_a_file_that_does_not_fit_is_refused_and_left_alone(journal, words, change):
    list(grundy.sweep(grundy.law, GAMES[:3], journal=journal))
    journal.write_text(text := change(journal.read_text()))
    with pytest.raises(grundy.InputError, match=words):
        list(grundy.sweep(grundy.law, GAMES, journal=journal))
    assert journal.read_text() == text


def test_two_sweeps_do_not_share_a_journal(journal, script):
    first = grundy.sweep(grundy.law, GAMES, journal=journal)
    next(first)
    assert journal.read_text()
    with pytest.raises(grundy.InputError, match="another sweep"):
        next(grundy.sweep(grundy.law, GAMES, journal=journal))
    program = f"import grundy\nnext(grundy.sweep(grundy.law, ['nim'], journal={str(journal)!r}))"
    assert "another sweep" in subprocess.run(script(program), capture_output=True, text=True).stderr
    first.close()
    assert len(list(grundy.sweep(grundy.law, GAMES, journal=journal))) == len(GAMES)


TAKES, NAME = frozenset({1, 4}), "coins"


def fits(take, n):
    return take <= n and NAME != ""


def coins(n):
    for take in sorted(TAKES):
        if fits(take, n):
            yield n - take


def test_the_samples_of_version_1_open_whole(journal):
    """The samples are never changed."""

    def results(function, games, **options):
        shutil.copy(SAMPLES / f"{function.__name__}-1.jsonl", journal)
        return [
            each for _, each in grundy.sweep(function, games, Idle(), journal=journal, **options)
        ]

    law, file, failure = results(grundy.law, ["subtraction:1,4", SAMPLES_GAME, "nimm"])
    assert (law.formula, law.period, file.period) == ("n % 5 in (0, 2)", 5, 3)
    assert isinstance(failure, grundy.InputError)
    large, parts = results(grundy.solve, [("nim", 2**3000, 1), ("kayles", 3)], all=True)
    assert (large.value, parts.moves[0].to) == (2**3000 + 1, [1, 1])
    (table,) = results(grundy.table, [("stone-game", "0..1:1..2")], values=True)
    assert [(row.position, row.value) for row in table] == [([[]], 0), ([[1]], 1), ([[2]], 2)]
    # A function goes by the digest of the rule file that is made of it, which so must not change.
    (count,) = results(grundy.count, [(coins, range(100))])
    assert (count.positions, count.losing) == (100, 40)
    (check,) = results(grundy.check, [(coins, "n % 5 == 0")])
    assert (check.status, check.counterexample) == ("refuted", [2])
