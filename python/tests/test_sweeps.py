"""Sweeps on threads and on executors."""

import dataclasses
import functools
import itertools
import math
import multiprocessing
import pickle
import random
import subprocess
import threading
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import grundy
from grundy._sweep import columns

GAMES = [f"subtraction:{a},{b}" for a, b in itertools.combinations(range(1, 30), 2)]


def untimed(result):
    """How many positions `check` solves before it has its answer depends on the clock."""
    if not isinstance(result, grundy.Check):
        return result
    assert result.status in ("proved", "refuted")
    return dataclasses.replace(result, checked=0)


def up_to(most):
    return lambda n: range(max(n - most, 0), n)


@pytest.mark.parametrize(
    ("function", "options", "arguments"),
    [
        (grundy.law, {}, ()),
        (grundy.solve, {"position": (100, 7)}, (100, 7)),
        (grundy.count, {"ranges": range(99)}, (range(99),)),
        (grundy.table, {"ranges": "0..9"}, ("0..9",)),
        (grundy.check, {"formula": "n % 3 == 0"}, ("n % 3 == 0",)),
    ],
)
def test_each_game_gets_the_result_of_a_plain_call(function, options, arguments):
    games = GAMES[:20] if function is grundy.check else GAMES
    results = list(grundy.sweep(function, games, **options))
    assert len(results) == len(games)
    assert {game: untimed(result) for game, result in results} == {
        game: untimed(function(game, *arguments)) for game in games
    }


def test_a_game_may_bring_its_position_and_be_a_function_or_a_file():
    games = [(up_to(3), 8), (up_to(4), 8), ("examples/coins.py", 7), ("nim", 1, 2)]
    results = dict(grundy.sweep(grundy.solve, games, value=True))
    assert [results[game].value for game in games] == [0, 3, 0, 3]


def test_a_failed_job_is_yielded_as_its_error():
    games = [
        ("nimm", 1),
        ("cram", "7x9"),
        (lambda n: [1j / 0], 1),
        ("none.py", 1),
        (5, 5),
        ("nim", 1),
    ]
    with warnings.catch_warnings(action="ignore"):
        results = dict(grundy.sweep(grundy.solve, games, time=0.3))
    assert [type(results[game]) for game in games] == [
        grundy.InputError,
        grundy.TimeLimitError,
        ZeroDivisionError,
        grundy.InputError,
        TypeError,
        grundy.Solution,
    ]


def test_small_jobs_go_in_batches_and_endless_games_are_read_as_needed():
    class Counting(ThreadPoolExecutor):
        batches = 0

        def submit(self, *arguments):
            self.batches += 1
            return super().submit(*arguments)

    with Counting(2) as executor:
        results = grundy.sweep(grundy.solve, (("nim", n) for n in itertools.count()), executor)
        assert all(result.value == n for (_, n), result in itertools.islice(results, 5000))
        results.close()
        assert executor.batches < 1000


def test_a_result_does_not_wait_for_a_slow_job_and_closing_stops_that_job():
    with ThreadPoolExecutor(2) as executor:
        results = grundy.sweep(grundy.solve, [("cram", "7x9"), ("nim", 1)], executor, time=math.inf)
        assert next(results)[0] == ("nim", 1)
        results.close()


def test_a_slow_job_within_a_batch_holds_back_no_result():
    for quick in ("nim", "examples/coins.py"):
        games = [*((quick, n) for n in range(300)), ("cram", "7x9"), (quick, 300)]
        results = grundy.sweep(grundy.solve, games, ThreadPoolExecutor(2), time=math.inf)
        assert {game for game, _ in itertools.islice(results, 301)} == {*games} - {("cram", "7x9")}
        results.close()


def test_a_game_is_taken_as_it_is_when_it_is_read():
    def games():
        heaps = [0, 1]

        def takes():
            return (1.0, most)

        for most in range(2, 12):
            heaps[0] = most
            yield "nim", heaps
            yield lambda n: [n - int(take) for take in takes() if take <= n], 20 + most

    with warnings.catch_warnings(action="ignore"):
        expected = [grundy.solve(*game, value=True) for game in games()]
        results = [result for _, result in grundy.sweep(grundy.solve, games(), value=True)]
    assert sorted(map(repr, results)) == sorted(map(repr, expected))


MOST = CALLS = 0


def most_of(n):
    return min(int(complex(n).real), MOST)


@functools.cache
def cached_most(n, key):
    return most_of(n) if key <= 0 else cached_most(n, key - 1)


def callbacks_in_a_loop():
    """Each takes up to `most`, which it gets at in its own way, from a heap that loses."""
    global MOST

    class Game:
        def moves(self, n):
            return range(n - self.most(n), n)

        def most(self, n):
            return most_of(n)

    for most in range(1, 9):
        MOST = most
        cached_most.cache_clear()

        @functools.cache
        def cached(n):
            return range(max(n - most, 0), int(complex(n).real))

        def counting(n):
            global CALLS
            CALLS += 1
            return range(max(n - most, 0), n)

        def by_a_cached_helper(n):
            return range(n - cached_most(n, 2), n)

        yield from ((each, most + 1) for each in (cached, counting, by_a_cached_helper))
        yield Game().moves, most + 1


@pytest.mark.filterwarnings("ignore::grundy.CallbackWarning")
@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_a_callback_reads_its_variables_as_they_were_when_it_was_read(pool):
    with pool(2) as executor:
        results = grundy.sweep(grundy.solve, callbacks_in_a_loop(), executor)
        assert [result.outcome for _, result in results] == ["loss"] * 32


def test_the_classes_of_a_script_are_left_as_they_are_by_results_from_processes(script):
    program = """
import dataclasses, enum, functools, multiprocessing, warnings
from concurrent.futures import ProcessPoolExecutor
import grundy

@dataclasses.dataclass(frozen=True)
class Heap:
    size: int
    def options(self):
        return [Heap(self.size - take) for take in range(1, min(MOST, self.size) + 1)]

class Fault(Exception):
    pass

class Way(enum.Enum):
    PLAY, FAIL = 1, 2

@functools.cache
def moves(heap):
    if moves.way is Way.FAIL:
        raise Fault
    return heap.options()

def games():
    global MOST
    for MOST in range(1, 31):
        yield moves, Heap(MOST + 2)

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        moves.way = Way.PLAY
        for (_, heap), result in grundy.sweep(grundy.solve, games(), pool):
            assert result.moves[0].to == [Heap(heap.size - 1)]
        moves.way = Way.FAIL
        assert {type(result) for _, result in grundy.sweep(grundy.solve, games(), pool)} == {Fault}
    MOST = 2
    assert len(Heap(9).options()) == 2
"""
    assert subprocess.run(script(program), timeout=120).returncode == 0


@pytest.mark.filterwarnings("ignore::grundy.CallbackWarning")
def test_a_function_and_a_class_of_one_module_share_its_sentinel_in_another_process():
    with ProcessPoolExecutor(1) as executor:
        ((_, result),) = grundy.sweep(grundy.solve, [(unlimited, 5)], executor, value=True)
    assert result.value == 5


ANY = object()


class Limits:
    def most(self):
        return ANY


def unlimited(n):
    return range(n) if Limits().most() is ANY else []


@pytest.mark.filterwarnings("ignore::grundy.CallbackWarning")
def test_a_job_that_cannot_be_sent_fails_alone():
    lock = threading.Lock()
    games = [("nim", 1), (lambda n: [0] * lock.locked(), 1), ("nim", lock), ("nim", 2)]
    with ProcessPoolExecutor(1) as executor:
        results = dict(grundy.sweep(grundy.solve, games, executor))
    assert [results[games[at]].value for at in (0, 3)] == [1, 2]
    assert all("cannot be sent to another process" in results[g].message for g in games[1:3])


def test_a_sweep_that_is_left_open_lets_the_program_end(script):
    games = [("nim", 1)] + [("cram", "7x9")] * 4
    program = f"import grundy\nkept = grundy.sweep(grundy.solve, {games}, time=1e6)\nnext(kept)"
    assert subprocess.run(script(program), timeout=60).returncode == 0


def test_processes_get_functions_that_could_not_be_pickled():
    games = [up_to(most) for most in range(1, 6)]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        results = dict(grundy.sweep(grundy.solve, games, executor, position=29, value=True))
    assert [results[game].value for game in games] == [29 % period for period in range(2, 7)]


def test_results_by_column_are_the_results_one_by_one():
    chance = random.Random(1)
    pools = [
        [grundy.law(game) for game in GAMES[:40]],
        [grundy.solve("nim", a, b, explain=b == 1) for a in range(4) for b in (0, 1, 2**70)],
        [grundy.count("kayles", range(1, n), values=n > 3) for n in range(2, 6)],
        [grundy.table("kayles", range(3)), grundy.InputError("bad"), grundy.solve("nim", 0)],
    ]
    for _ in range(400):
        results = chance.choices(chance.choice(pools), k=chance.choice((1, 2, 3, 200)))
        found = columns.unpack(pickle.loads(pickle.dumps(columns.pack(results))))
        assert list(map(repr, found)) == list(map(repr, results))
    first, second = columns.unpack(columns.pack([grundy.solve("nim", 0), grundy.solve("nim", 0)]))
    assert first.moves == second.moves and first.moves is not second.moves


def test_the_games_before_a_fault_in_their_iterator_get_their_results():
    def games():
        yield from GAMES[:50]
        raise OSError

    seen = []
    with pytest.raises(OSError):
        for game, _ in grundy.sweep(grundy.law, games()):
            seen.append(game)
    assert sorted(seen) == sorted(GAMES[:50])


@pytest.mark.parametrize(
    ("kind", "arguments", "options"),
    [
        (TypeError, (print, GAMES), {}),
        (TypeError, (grundy.law, "nim"), {}),
        (TypeError, (grundy.law, GAMES, 4), {}),
        (TypeError, (grundy.law, GAMES), {"valeus": True}),
        (TypeError, (grundy.law, GAMES), {"certificate": "proof.json"}),
        (grundy.InputError, (grundy.law, GAMES), {"time": "soon"}),
    ],
)
def test_a_faulty_sweep_is_refused_at_once(kind, arguments, options):
    with pytest.raises(kind):
        grundy.sweep(*arguments, **options)
