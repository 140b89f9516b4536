"""The verbs on built-in games and rule files."""

import dataclasses
import pickle
from pathlib import Path

import pytest

import grundy

COINS = "examples/coins.py"


def assert_same(ours, theirs):
    """Each JSON key is an attribute with that value, and any other attribute is unset."""
    if dataclasses.is_dataclass(ours):
        fields = {each.name: getattr(ours, each.name) for each in dataclasses.fields(ours)}
        assert fields == vars(ours)
        assert not any(value for name, value in fields.items() if name not in theirs)
        for key, value in theirs.items():
            assert_same(fields[key], value)
    elif isinstance(ours, list):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        assert (str(ours) if type(ours) is int and ours >= 2**53 else ours) == theirs


@pytest.mark.parametrize(
    ("words", "ask"),
    [
        ("solve nim 3 4 5 --all", lambda: grundy.solve("nim", 3, 4, 5, all=True)),
        ("solve nim 1 1 --misere", lambda: grundy.solve("nim", [1, 1], misere=True)),
        ("solve nim 10^40 1", lambda: grundy.solve("nim", 10**40, 1)),
        ("solve kayles 5 --explain", lambda: grundy.solve("kayles", 5, explain=True)),
        ("solve can-i-win [2,3,5] 9", lambda: grundy.solve("can-i-win", (2, 3, 5), 9)),
        ("solve cram 3x4 --value", lambda: grundy.solve("cram", "3x4", value=True)),
        ("solve token path:4 0", lambda: grundy.solve("token", "path:4", 0)),
        ("solve nim 3 + kayles 7", lambda: grundy.solve("nim", 3, "+", "kayles", 7)),
        ("solve examples/kayles.py 7", lambda: grundy.solve(Path("examples/kayles.py"), 7)),
        ("solve examples/flip.py ++++", lambda: grundy.solve("examples/flip.py", "++++")),
        (
            f"solve {COINS} TAKES=2,5 30",
            lambda: grundy.solve(COINS, 30, constants={"TAKES": (2, 5)}),
        ),
        ("count nim 0..9 --values", lambda: grundy.count("nim", range(10), values=True)),
        ("count stone-game 0..3:1..4", lambda: grundy.count("stone-game", "0..3:1..4")),
        (f"law {COINS} --emit cpp", lambda: grundy.law(COINS, emit="cpp")),
        ("law kayles --values", lambda: grundy.law("kayles", values=True)),
        ("check subtraction:1,2 n%4==0", lambda: grundy.check("subtraction:1,2", "n%4==0")),
        ("check nim n%4 --values", lambda: grundy.check("nim", "n%4", values=True)),
    ],
)
def test_a_result_is_the_json_of_the_command_and_survives_pickling(command, words, ask):
    result = ask()
    assert_same(result, *command(*words.split()))
    assert pickle.loads(pickle.dumps(result)) == result
    assert b"grundy._" not in pickle.dumps(result)


def test_a_law_that_is_not_found_has_clues_and_a_survey(command):
    law = grundy.law("officers", values=True, time=0.5)
    (theirs,) = command("law", "officers", "--values", "--time", "0.5")
    assert law.status == "none" and law.clues.values == theirs["clues"]["values"]
    assert vars(law.clues).keys() == {*theirs["clues"], "numbers"} and law.clues.numbers is None
    assert vars(law.survey).keys() == theirs["survey"].keys()
    assert vars(law.survey.rare).keys() == theirs["survey"]["rare"].keys()


def test_integers_are_of_any_size():
    heap = 10**20000
    solution = grundy.solve("nim", heap, 1)
    assert solution.value == heap ^ 1 and solution.moves[0].to == [1, 1]
    assert grundy.count("subtraction:1,4", range(heap)).losing == heap // 5 * 2


def test_text_is_one_argument_whatever_it_holds():
    assert grundy.solve("examples/flip.py", "++ [,+").moves[0].to == ["-- [,+"]
    assert grundy.solve("examples/flip.py", "").outcome == grundy.LOSS
    assert grundy.solve("examples/flip.py", "'++\"").moves[0].to == ["'--\""]


def test_digits_in_text_are_not_taken_for_a_large_integer():
    assert grundy.solve("examples/flip.py", "++", "+", "nim", 2**64).moves[0].to == [1]
    rows = grundy.table("examples/flip.py", f"'{2**64}'")
    assert rows[0].position == [str(2**64)]


@pytest.mark.parametrize(
    ("verb", "game", "data", "text"),
    [
        (grundy.solve, "nim", (3, "4 5", 2**70), "3 4 5 2^70"),
        (grundy.solve, "nim", (3, -1), "3 -1"),
        (grundy.solve, "nim", (3, [1]), "3 [1]"),
        (grundy.solve, "nim", (True,), "True"),
        (grundy.solve, "nim", (3, "+ kayles", 7, "2 + nim 1", 4), "3 + kayles 7 2 + nim 1 4"),
        (grundy.solve, "nim", (3, "+", COINS, "TAKES=2,5", 9), f"3 + {COINS} TAKES=2,5 9"),
        (grundy.solve, "nim", (3, "+", "examples/flip.py", "+", "+"), "3 + examples/flip.py + +"),
        (grundy.solve, "nim", (3, "+", 4), "3 + 4"),
        (grundy.solve, "wythoff", ([3, 4],), "[3,4]"),
        (grundy.solve, "wythoff", (3, 4, 5), "3 4 5"),
        (grundy.solve, "can-i-win", ("2,3,5", 9), "2,3,5 9"),
        (grundy.solve, "can-i-win", ([2, -3], 9), "[2,-3] 9"),
        (grundy.solve, "chomp", (3, 2, 2), "3 2 2"),
        (grundy.table, "wythoff", (range(3), 4), "0..2 4"),
        (grundy.table, "wythoff", (range(-1, 3), "1..2"), "-1..2 1..2"),
        (grundy.table, "wythoff", (range(3),), "0..2"),
        (grundy.table, "examples/flip.py", (range(1, 4),), "1..3"),
        (grundy.table, "stone-game", (range(3),), "0..2"),
        (grundy.table, "stone-game", ([3, 1],), "[3,1]"),
        (grundy.count, "cram", (2, range(1, 5)), "2x1..4"),
    ],
)
def test_data_gets_the_answer_or_the_error_of_its_text(verb, game, data, text):
    def answer(*given):
        try:
            return verb(game, *given)
        except grundy.InputError as error:
            return str(error)

    assert answer(*data) == answer(text)


def test_a_certificate_is_written_and_verified(tmp_path):
    path = tmp_path / "proof.json"
    assert grundy.check(COINS, "n % 2 == 0", certificate=path).status == "refuted"
    assert not path.exists()
    assert grundy.law(COINS, certificate=path).status == "proved"
    assert grundy.verify(path).holds
    path.write_text(path.read_text().replace("(1, 3, 4)", "(1, 3, 5)"))
    assert not grundy.verify(path).holds
    with pytest.raises(grundy.InputError, match="the game's own file"):
        grundy.law(COINS, certificate=COINS)


def test_no_output_replaces_another_file(tmp_path):
    notes, new, empty = tmp_path / "notes.svg", tmp_path / "new.svg", tmp_path / "empty.svg"
    notes.write_text("mine")
    empty.touch()
    for words, call in [
        ("not a certificate", lambda: grundy.law("nim", certificate=notes)),
        ("not a certificate", lambda: grundy.check("nim", "n == 0", certificate=notes)),
        ("not a picture", lambda: grundy.table("nim", range(9), plot=notes)),
        ("not a checkpoint", lambda: grundy.solve("kayles", 9, checkpoint=notes)),
        ("is a checkpoint", lambda: grundy.table("kayles", range(9), plot=new, checkpoint=new)),
        ("an input", lambda: grundy.table("token", empty, plot=empty)),
        ("an input", lambda: grundy.solve("node-kayles", empty, checkpoint=empty)),
    ]:
        with pytest.raises(grundy.InputError, match=words):
            call()
    left = {each.name: each.read_text() for each in tmp_path.iterdir()}
    assert left == {"notes.svg": "mine", "empty.svg": ""}


def test_arguments_count_against_the_memory():
    with pytest.raises(grundy.MemoryLimitError):
        grundy.solve("nim", [range(10**7)] * 10**4, memory="64M")


def test_an_error_shows_control_characters_as_escapes():
    with pytest.raises(grundy.InputError) as caught:
        grundy.verify("a\x1b\u202eb")
    assert str(caught.value).startswith("a\\u{1b}\\u{202e}b")
    assert caught.value.message.startswith("a\x1b\u202eb")


def test_a_checkpoint_is_written_when_time_runs_out(tmp_path):
    path = tmp_path / "work"
    with pytest.raises(grundy.TimeLimitError):
        grundy.count("officers", range(10**9), time=0.2, checkpoint=path)
    assert path.read_bytes().startswith(b"grundy-checkpoint")
    assert grundy.solve("officers", 20, checkpoint=path) == grundy.solve("officers", 20)


def test_a_file_is_read_again_when_it_changes(tmp_path):
    rules, moves, edges = tmp_path / "game.py", tmp_path / "moves", tmp_path / "my edges"
    for take, outcome in ((1, "loss"), (2, "win")):
        rules.write_text(f"def moves(n):\n    if n >= {take}:\n        yield n - {take}\n")
        moves.write_text(str(take))
        edges.write_text("a b\nb c\n" if take == 1 else "a b\nc b\n")
        assert grundy.solve(rules, 2).outcome == outcome
        assert grundy.solve(f"subtraction:@{moves}", 2).outcome == outcome
        assert grundy.solve("nim", 0, "+", str(rules), 2).outcome == outcome
        assert grundy.solve("token", edges, "a").outcome == outcome


@pytest.mark.parametrize(
    ("kind", "words", "ask"),
    [
        (grundy.InputError, "did you mean `nim`", lambda: grundy.solve("nimm", 3)),
        (grundy.InputError, "heap 2", lambda: grundy.solve("nim", 3, -1)),
        (grundy.InputError, "2.5 is a float", lambda: grundy.solve("nim", 2.5)),
        (grundy.InputError, "too large", lambda: grundy.solve("nim", 1 << 10**7)),
        (grundy.InputError, "too long", lambda: grundy.solve("nim", range(10**30))),
        (grundy.InputError, "is missing", lambda: grundy.solve("nim")),
        (grundy.InputError, "cannot read it", lambda: grundy.solve(Path("nim"), 3)),
        (grundy.InputError, "`time` cannot be -1", lambda: grundy.solve("nim", 3, time=-1)),
        (grundy.InputError, "skips numbers", lambda: grundy.table("nim", range(0, 9, 2))),
        (grundy.InputError, "`emit`", lambda: grundy.law("nim", emit="go")),
        (grundy.InputError, "is not defined", lambda: grundy.check("nim", "m == 0")),
        (grundy.InputError, "cannot read", lambda: grundy.verify("no such file")),
        (grundy.TimeLimitError, "`time=`", lambda: grundy.solve("cram", "7x9", time="50ms")),
        (
            grundy.MemoryLimitError,
            "`memory=`",
            lambda: grundy.table("nim", range(10**12), memory="1M"),
        ),
        (
            grundy.RecursionLimitError,
            "too deep",
            lambda: grundy.solve("crates/grundy-cli/tests/faulty/running.in/recursion.py", 5),
        ),
    ],
)
def test_an_error_has_its_own_class_and_survives_pickling(kind, words, ask):
    with pytest.raises(kind) as raised:
        ask()
    assert words in str(raised.value)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), copy.message, copy.help) == (kind, raised.value.message, raised.value.help)


def test_a_call_of_the_wrong_shape_is_a_type_error():
    for ask in (
        lambda: grundy.solve(7, 3),
        lambda: grundy.solve("nim", 3, end=print),
        lambda: grundy.check("nim", lambda n: n == 0),
    ):
        with pytest.raises(TypeError):
            ask()


def test_a_law_is_explained_and_its_strategy_and_its_automaton_are_exported():
    law = grundy.law("subtraction:1,3,4", explain=True, emit="python")
    assert law.reasoning.cases[0] == grundy.Case(condition="n % 7 in (1, 3)", move="take 1")
    names = {}
    exec(law.code, names)
    assert [names["next_n"](n) for n in (1, 4, 5)] == [0, 0, 2]
    assert grundy.law("subtraction:1,3,4").reasoning is None
    assert grundy.law("wythoff", emit="walnut").code.startswith("msd_fib msd_fib\n")
