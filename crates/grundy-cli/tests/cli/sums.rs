//! Games joined by `+`.

use serde_json::json;

use crate::run::{fed, grundy, with_words};

#[test]
fn a_move_has_its_part_only_in_a_sum() {
    let answer = grundy("solve subtraction:1,4 9 + stone-game 10^30 --json").json();
    let found = &answer["moves"][0];
    assert_eq!((&found["part"], &found["to"]), (&json!(1), &json!([2])));
    assert!(found["text"].as_str().unwrap().starts_with("in game 2 (stone-game): discard"));
    assert_eq!(answer["value"], "1000000000000000000000000000002");
    let alone = grundy("solve subtraction:1,4 2^61+1 --json").json();
    assert!(alone["moves"][0].is_object() && alone["moves"][0].get("part").is_none());
}

#[test]
fn all_lists_the_moves_that_raise_a_value() {
    let parts = |flag: &str| {
        let answer =
            grundy(&format!("solve subtraction:1,4 5 + stone-game 1 --json {flag}")).json();
        answer["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| each["part"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!((parts(""), parts("--all")), (vec![json!(1)], vec![json!(0), json!(1)]));
}

#[test]
fn a_plus_is_text_where_text_is_due() {
    let value = |words: &str| grundy(&format!("solve --json {words}")).json()["value"].clone();
    assert_eq!(value("examples/flip.py +"), 0);
    assert_eq!(value("examples/flip.py + + stone-game 3"), 3);
    assert_eq!(value("stone-game 3 + examples/flip.py + + examples/flip.py ++"), 2);
    assert_eq!(value("examples/flip.py '+' + examples/flip.py ++++"), 2);
}

#[test]
fn later_games_take_overrides_and_words_that_the_shell_has_grouped() {
    let alone = grundy("solve examples/coins.py TAKES=2,5 103 --json").json();
    let games: [&[&str]; 4] = [
        &["examples/coins.py", "TAKES=2,5"],
        &["examples/coins.py", "TAKES=2, 5"],
        &["examples/coins.py", "TAKES=[2, 5]"],
        &["subtraction:2, 5"],
    ];
    for game in games {
        let words = [&["solve", "--json", "examples/coins.py", "0", "+"], game, &["103"]].concat();
        let sum = with_words(&words).json();
        assert_eq!(
            (&sum["value"], &sum["moves"][0]["to"]),
            (&alone["value"], &alone["moves"][0]["to"])
        );
    }
}

#[test]
fn a_batch_has_sums_and_comments() {
    let lines =
        "1 + stone-game 2 # + stone-game 3\n1 + nothing 2\n2\n1 + examples/flip.py #++\n3 + # x\n";
    let ran = fed("solve stone-game --batch - --json", lines);
    let values: Vec<_> = ran.json_lines().iter().map(|line| line["value"].as_u64()).collect();
    assert_eq!(values, [Some(3), None, Some(2), Some(0), None]);
    ran.fails(2, "line 2, game 2: there is no game `nothing`");
    ran.fails(2, "line 5: a `+` has no game after it");
}

#[test]
fn an_error_names_its_game() {
    let cases = [
        ("3 +", "a `+` has no game after it"),
        ("3 + + stone-game 1", "a `+` has no game after it"),
        ("+ stone-game 1", "game 1 (stone-game): the position is missing"),
        ("3 + subtraction:1,4", "game 2 (subtraction:1,4): the position is missing"),
        ("3 + can-i-win 5 + stone-game 1", "game 2 (can-i-win): the position lacks its target"),
        ("3 + stone-game 1 + stone-game 1 x", "game 3 (stone-game), heap 2: `x` is not a number"),
        ("3 + 5", "game 2: a game is due after `+`, not `5`"),
        ("3 + stone-game K=1 5", "game 2: a built-in game has no constant `K`"),
        ("3 + examples/coins.py TAKE=1 5", "did you mean `TAKES`?"),
        ("3 + stone-game 10^30 5", "game 2 (stone-game): the value of a position"),
        ("3 + examples/last_match.py 5", "game 2 (last_match.py) is in misère play, and game 1"),
    ];
    for (words, message) in cases {
        grundy(&format!("solve stone-game {words}")).fails(2, message);
    }
}

#[test]
fn files_that_all_set_misere_play_agree_with_the_flag() {
    let outcome = |words: &str| grundy(&format!("solve --json {words}")).json()["outcome"].clone();
    assert_eq!(outcome("examples/last_match.py 1 + examples/last_match.py 1"), "win");
    assert_eq!(outcome("examples/last_match.py 1 + stone-game 1 --misere"), "win");
    assert_eq!(outcome("examples/last_match.py MISERE=False 1 + stone-game 1"), "loss");
}

#[test]
fn the_other_verbs_refuse_a_sum() {
    for words in [
        "table subtraction:1,4 0..5 + stone-game 2",
        "count subtraction:1,4 0..5 + stone-game 2",
        "law subtraction:1,4 + stone-game",
        "check subtraction:1,4 + stone-game n==0",
    ] {
        grundy(words).fails(2, "only `solve` and `play` take a sum");
    }
}
