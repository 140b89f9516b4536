"""`play` and `games`."""

import dataclasses
import math
import os
import pickle
import signal
import time

import pytest

import grundy

pytestmark = pytest.mark.filterwarnings("ignore::grundy.CallbackWarning")


def squares(n):
    """A callback, since it uses `fsum`."""
    return [n - k * k for k in range(1, int(math.sqrt(math.fsum([n]))) + 1)]


def test_games_are_the_json_of_the_command(command):
    (listed,) = command("games")
    assert [dataclasses.asdict(game) for game in grundy.games()] == listed["games"]
    assert pickle.loads(pickle.dumps(grundy.games())) == grundy.games()


@pytest.mark.parametrize(
    ("game", "position", "options"),
    [
        ("nim", (3, 4, 5), {}),
        ("nim", ([1, 1],), {"misere": True}),
        ("cram", ("3x4",), {}),
        ("nim", (2, "+", "kayles", 5), {}),
        ("examples/coins.py", (30,), {"constants": {"TAKES": (2, 5)}}),
        ("examples/last_match.py", (9,), {"misere": False}),
        ("examples/flip.py", ("++++ ++",), {}),
        (lambda n: range(max(n - 3, 0), n), (12,), {}),
        (squares, (30,), {}),
        (lambda words: [words - {word} for word in words], (frozenset("abc"),), {}),
    ],
)
def test_perfect_play_ends_as_solve_says(game, position, options):
    solution = grundy.solve(game, *position, all=True, **options)
    play = grundy.play(game, *position, **options)
    assert play.outcome == solution.outcome
    outcomes = []
    for move in play.moves:
        outcomes.append(play.move(move).outcome)
        play.undo()
    winning = [move.to for move, outcome in zip(play.moves, outcomes) if outcome == "win"]
    assert set(map(str, winning)) == {str(move.to) for move in solution.moves}
    while play.reply():
        pass
    other = {"win": "loss", "loss": "win"}[solution.outcome]
    results = [played.outcome for played in play.history] + [play.outcome]
    assert set(results[::2]) == {solution.outcome} and set(results[1::2]) == {other}
    assert play.is_over and play.moves == [] and play.hint() is None


def test_a_move_is_given_by_its_words_by_what_it_leaves_or_as_an_object():
    play = grundy.play("nim", 3, 5)
    for move in ["take 2 from heap 2", "to 3 3", play.hint(), play.moves[4]]:
        played = play.move(move)
        assert (played.outcome, play.position, play.history) == ("win", "3 3", [played])
        assert play.undo() == played and play.position == "3 5"
    assert play.undo() is None


def test_a_callback_s_positions_are_shown_and_typed_as_its_own():
    play = grundy.play(lambda a, b: [(n, b) for n in squares(a)], 30, "x")
    assert play.position == "30 'x'"
    with pytest.raises(grundy.InputError, match="not a move here"):
        play.move("to 1")
    play.move("to 21 x")
    assert play.position == "21 'x'"


def test_a_bad_move_leaves_the_game_as_it_was():
    play = grundy.play("nim", 3)
    with pytest.raises(grundy.InputError, match="`take 9` is not a move here"):
        play.move("take 9")
    with pytest.raises(TypeError, match="take 3"):
        play.move(3)
    assert play.move("take 3").outcome == "win"
    with pytest.raises(grundy.InputError, match="the game is over"):
        play.move("take 1")
    assert repr(play) == "Position: 0\nThe game is over: the player to move loses."


def test_a_move_need_not_be_listed():
    play = grundy.play("nim", 10**30, 7)
    assert len(play.moves) == 1000 and not play.moves_complete
    assert repr(play).endswith("\n  and more")
    assert play.move("to 7 7").outcome == "win"


def test_a_draw_is_over_when_a_position_comes_for_the_third_time():
    play = grundy.play(lambda n: [1 - n], 0)
    while play.reply():
        pass
    assert (play.outcome, len(play.history)) == ("draw", 4)


def test_a_callback_may_first_give_a_sum_in_the_middle_of_a_game():
    def moves(n):
        if n == 2.0:
            yield grundy.Sum(1, 1)
        elif n:
            yield from [0] * 99
            yield n - 1

    play = grundy.play(moves, 5)
    for _ in range(3):
        play.move(play.moves[-1])
    assert (play.position, play.outcome, play.moves[0].to) == ("2", "win", {"sum": [[1], [1]]})


def test_time_is_for_each_call_and_memory_for_the_game():
    play = grundy.play("nim", 3, 5, time=1)
    time.sleep(1.1)
    assert play.reply().outcome == "win"
    with pytest.raises(grundy.TimeLimitError):
        grundy.play("cram", "7x9", time=0.1)
    with pytest.raises(grundy.MemoryLimitError):
        grundy.play("subtraction:squares", 10**12, memory="1M")


@pytest.mark.parametrize("stop", [ZeroDivisionError, KeyboardInterrupt])
def test_play_goes_on_after_an_exception_or_ctrl_c(stop):
    if stop is KeyboardInterrupt and os.name != "posix":
        pytest.skip("it sends a signal")
    trouble = []

    def moves(n):
        if trouble:
            if trouble.pop() is ZeroDivisionError:
                raise ZeroDivisionError
            os.kill(os.getpid(), signal.SIGINT)
            while True:
                time.sleep(0.01)
        return squares(n)

    play = grundy.play(moves, 30)
    first, before = play.reply(), repr(play)
    trouble.append(stop)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(stop):
            play.reply()
    finally:
        signal.signal(signal.SIGINT, handler)
    assert (play.history, repr(play)) == ([first], before)
    assert [play.reply().outcome, play.reply().outcome] == ["loss", "win"]
