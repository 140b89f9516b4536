//! Input as people type it, and the messages for input that is wrong.

use crate::run::{fed, grundy};

#[test]
fn lists_are_read_however_they_are_punctuated() {
    let expected = grundy("solve stone-game 100 200 3").answer();
    for heaps in ["100,200,3", "[100, 200, 3]", "(1e2 2*10^2 3)", "100;200;3", "100, 200, 3,"] {
        assert_eq!(grundy(&format!("solve Stone_Game {heaps}")).answer(), expected, "{heaps}");
    }
    let expected = grundy("solve can-i-win 4 6").answer();
    for position in ["[4,3,2,1] 6", "1,2,3,4 6", "1..4 6", "{1..3,4}, 6", "4,6"] {
        let answer = grundy(&format!("solve can-i-win {position}")).answer();
        assert_eq!(
            answer.lines().take(2).collect::<String>(),
            expected.lines().take(2).collect::<String>()
        );
    }
}

#[test]
fn bad_words_name_their_place_and_cause() {
    let deep = "[".repeat(40);
    for (words, message) in [
        ("solve can-i-wn 10 11", "did you mean `can-i-win`?"),
        ("solve stone-game:3 1", "takes nothing after a colon"),
        ("solve subtraction:@no/such/file 1", "no/such/file: cannot read it"),
        ("solve subtraction:1, 4 9", "subtraction:1,: the list ends in a comma"),
        ("solve subtraction:1,4", "the position is missing"),
        ("solve subtraction:1,4 5 -2^3", "heap 2: -2^3 is negative"),
        ("solve subtraction:1,4 1,000", "write `1000` for one, or `1 0` for several"),
        ("solve subtraction:1,4 1..9", "`table` and `count` take ranges"),
        ("solve subtraction:1,4 10^10^10", "too large"),
        ("solve subtraction:1,4 5,,6", "column 4: there is an empty cell"),
        ("solve subtraction:1,4 5 --batch -", "as well as --batch"),
        ("solve stone-game [1,2", "column 5: a `[` is never closed"),
        ("solve stone-game [1,2)", "this `)` closes nothing"),
        (&format!("solve stone-game {deep}"), "nest too deeply"),
        ("solve can-i-win 10", "lacks its target"),
        ("solve can-i-win 10 11 12", "has 3 parts"),
        ("solve can-i-win [1..10^12] 5", "too long a list"),
        ("count can-i-win 1..5", "2 ranges, for `largest` and `target`, not 1"),
        ("count subtraction:1 9..1", "the range 9..1 is empty"),
        ("count subtraction:1 0..1,000", "1,000 may be one number or several"),
        ("table stone-game 1..5", "SIZES:ITEMS"),
        ("table can-i-win 1..3 1..5 --format bfile", "only the last argument may vary"),
        ("table subtraction:1 0..5 --format wl --values", "no room for values"),
        ("table subtraction:1 0..5 --format bfile --values --misere", "no Grundy value"),
        ("judge stick", "did you mean `stick-game`?"),
        ("games chess", "there is no game `chess`"),
    ] {
        let ran = grundy(words);
        ran.fails(2, message);
        assert!(ran.stderr.contains("\nhelp: ") && ran.stdout.is_empty(), "{ran:?}");
    }
}

#[test]
fn bad_judge_input_names_its_line() {
    for (name, input, message) in [
        ("stone-game", "1 1\n3\n2 1\n", "line 2: the input ends after 2 heaps"),
        ("stone-game", "10^30\n2 1\n", "line 1: the input ends after 2 heaps"),
        ("stone-game", "2\n1\nx\n", "line 3: `x` is not a number"),
        ("stick-game", "", "line 1: the input ends before"),
        ("stick-game", "5 2\n1 0\n", "line 2: a move of 0"),
        ("stick-game", "5 1\n1\n2\n", "line 3: there are more moves"),
        ("can-i-win", "10 11\n10\n", "line 2: the last case has no target"),
    ] {
        fed(&format!("judge {name}"), input).fails(2, message);
    }
}

#[test]
fn errors_are_json_too() {
    for words in ["solve nothing 1 --json", "solve stone-game 1 --json --time -1", "count --json"] {
        let ran = grundy(words);
        ran.fails(2, "error");
        let error = &ran.json_lines()[0]["error"];
        assert!(error["kind"] == "input" && error["message"].is_string(), "{words}");
    }
}
