//! How the moves of a rule file read: by default, and in the words of `say`.

use serde_json::Value;

use crate::run::{Ran, fed};

/// Runs a command in which `FILE` has these rules.
fn ran(rules: &str, words: &str, input: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.py");
    std::fs::write(&path, format!("import grundy\nfrom grundy import *\n{rules}\n")).unwrap();
    fed(&words.replace("FILE", path.to_str().unwrap()), input)
}

fn texts(moves: &Value) -> Vec<String> {
    moves.as_array().unwrap().iter().map(|each| each["text"].as_str().unwrap().into()).collect()
}

/// The moves that `play` lists.
fn listed(rules: &str, position: &str) -> Vec<String> {
    let text = ran(rules, &format!("play FILE {position}"), "quit\n").answer();
    let numbered = text.lines().filter_map(|line| line.trim_start().split_once("  "));
    numbered.filter(|(number, _)| number.parse::<u32>().is_ok()).map(|(_, it)| it.into()).collect()
}

const PINS: &str = "def moves(n):
    for left in range(n): yield Sum(left, n - 1 - left)";

#[test]
fn a_move_reads_as_its_loop_variables_and_what_it_leaves() {
    let pairs = "def moves(a, b):\n    if a: yield Sum((0, 0), (0, b)); yield Sum((0, 1), (0, 2))";
    let rows = format!("def start(a, b): return Sum(a, b)\n{PINS}");
    for (rules, position, due) in [
        ("def moves(n):\n    if n: yield n // 2", "9", &["leaving 4"][..]),
        ("def moves(n): return [n - t for t in (1, 9) if t <= n]", "5", &["t = 1, leaving 4"]),
        ("def moves(n): return list(range(n))", "2", &["leaving 0", "leaving 1"]),
        (PINS, "3", &["left = 0, leaving 2", "left = 1, leaving 1 and 1"]),
        (PINS, "1", &["left = 0, leaving nothing"]),
        (pairs, "1 5", &["leaving a = 0, b = 5", "leaving (a = 0, b = 1) and (a = 0, b = 2)"]),
        (&rows, "0 2", &["in part 2 (2): left = 0, leaving 1"]),
        // A part of 0 is not empty if it has a move.
        (
            "def moves(n):\n    if n == 0: yield 1\n    if n == 5: yield Sum(0, 2); yield 2",
            "5",
            &["leaving 0 and 2", "leaving 2"],
        ),
    ] {
        assert_eq!(listed(rules, position), due, "{rules}");
    }
}

#[test]
fn say_names_a_move_wherever_it_is_yielded() {
    for body in [
        "for k in range(1, min(n, 2) + 1): yield say(f'take {k}', n - k)",
        "for left in range(n - 1, max(n - 3, -1), -1): yield grundy.say(f'take {n - left}', left)",
        "return [say(f'take {k}', n - k) for k in (1, 2) if k <= n]",
        "return (say('take ' f'{k}', n - k) for k in (1, 2) if k <= n)",
        "yield from taking(n)",
        "yield from taking(n)\ndef valid(n): return len(list(moves(n))) < 9",
        "found = []\n    for k in (1, 2):\n        if k <= n: found.append(say(f'take {k}', n - k))\n    return found",
        "for k in (1, 2):\n        words = 'take ' + str(k)\n        if k <= n: yield say(words, n - k)",
        "for k in range(min(n, 2)): yield say(f'{WORDS[-1]} {WORDS[0][k]}', n - k - 1)",
    ] {
        let rules = format!(
            "WORDS = ['12', 'take']\ndef moves(n):\n    {body}\n\
             def taking(n):\n    if n: yield say('take 1', n - 1)\n    if n > 1: yield say('take 2', n - 2)"
        );
        assert_eq!(listed(&rules, "5"), ["take 1", "take 2"], "{body}");
    }
}

#[test]
fn words_show_values_as_python_does_and_stay_on_one_line() {
    let rules = "def moves(row: tuple[int, ...], text: str, flag: bool):
    if flag: yield say(f' {row} {row[-1] * 10000000000000000000} {text}\\n{text[1]} {flag} {{}} {row[5]} ', (row, text, False))";
    let due = "(1, 2) 20000000000000000000 ab\\nb True {} ?";
    assert_eq!(listed(rules, "[1,2] ab True"), [due]);
}

#[test]
fn moves_with_the_same_words_say_what_they_leave_and_can_be_typed() {
    let rules = "def moves(n):
    for k in range(1, n + 1): yield say(f'take {k // 2} pairs', n - k)";
    let due = ["take 0 pairs", "take 1 pairs, leaving 1", "take 1 pairs, leaving 0"];
    assert_eq!(listed(rules, "3"), due);
    let won = ran(rules, "solve FILE 3 --json", "").json();
    assert_eq!(texts(&won["moves"]), due[2..]);
    for typed in due.into_iter().chain(["take 0 pairs, leaving 2"]) {
        let text = ran(rules, "play FILE 3", &format!("{typed}\n")).answer();
        assert!(text.contains(&format!("you: {}\n", typed.replace(", leaving 2", ""))), "{text}");
    }
    for (typed, cause) in [("take 1 pairs", "may be"), ("take 0 pairs, leaving 1", "is not a move")]
    {
        assert!(ran(rules, "play FILE 3", &format!("{typed}\n")).stderr.contains(cause), "{typed}");
    }
}

#[test]
fn a_move_in_a_part_is_typed_with_or_without_the_part() {
    let rules = format!("def start(a, b): return Sum(a, b)\n{PINS}");
    for typed in ["left 1", "left=1", "part 2: left 1", "in part 2: left = 1", "to 1 1 1"] {
        let text = ran(&rules, "play FILE 1 3", &format!("{typed}\n")).answer();
        assert!(text.contains("you: in part 2 (3): left = 1, leaving 1 and 1\n"), "{text}");
    }
}

#[test]
fn a_proof_has_the_same_words_and_the_same_law() {
    let game = |option: &str| {
        format!(
            "NAMES = ('none', 'one', 'two')\ndef moves(n):\n    for k in (1, 2):\n        if k <= n: yield {option}"
        )
    };
    let named = game("say(f'take {NAMES[k]} of {n * n // n} for {77 * k}', n - k)");
    for (n, method) in [("5", "search"), ("1000000000000000000000000000001", "proof")] {
        let answer = ran(&named, &format!("solve FILE {n} --json"), "").json();
        assert_eq!(answer["method"] == "search", method == "search");
        assert_eq!(texts(&answer["moves"]), [format!("take two of {n} for 154")]);
    }
    let law = |rules: &str| {
        let law = ran(rules, "law FILE --json", "").json();
        [law["status"].clone(), law["formula"].clone()]
    };
    assert_eq!(law(&named), law(&game("n - k")));
    assert_eq!(law(&named)[0], "proved");
}

#[test]
fn among_too_many_moves_to_compare_words_say_what_they_leave() {
    let rules = "def moves(n):\n    for left in range(n): yield say(f'take {n - left}', left)";
    for (n, rest) in [("100", ""), ("101", ", leaving 0"), (&"9".repeat(30), ", leaving 0")] {
        let answer = ran(rules, &format!("solve FILE {n} --json"), "").json();
        assert_eq!(texts(&answer["moves"]), [format!("take {n}{rest}")]);
    }
}

#[test]
fn a_move_from_a_proof_reads_as_in_the_list_of_moves() {
    let rules = "def moves(n):\n    return sorted({n - k for k in (1, 2) if k <= n})";
    let answer = ran(rules, "solve FILE 10^30 --json", "").json();
    assert_eq!(texts(&answer["moves"]), listed(rules, "10^30")[1..]);
}

#[test]
fn a_move_of_a_list_is_found_by_the_text_that_a_proof_gives_it() {
    let rules = "def moves(n):\n    return sorted({n - k for k in range(1, min(n, 300) + 1)})";
    let text = ran(rules, "play FILE 500", "k = 199, leaving 301\n").answer();
    assert!(text.contains("you: leaving 301\n"), "{text}");
}

#[test]
fn words_are_typed_at_any_size_where_there_is_a_proof() {
    let rules = "NAMES = ('odd', 'even')
def moves(n):\n    for left in range(n): yield say(f'take {n - left} {NAMES[1]}', left)";
    let text = ran(rules, "play FILE 10^20", "take 7\n").answer();
    assert!(text.contains("you: take 7 even, leaving 99999999999999999993\n"), "{text}");
    assert!(text.contains("grundy: take 99999999999999999993 even, leaving 0\n"), "{text}");
}

#[test]
fn words_add_no_characters_to_a_table() {
    let rules = "def moves(row: str):\n    if row[:1] == 'x': yield say('chop', row[1:])";
    assert_eq!(ran(rules, "table FILE 2..2 --format wl", "").answer().trim(), "L");
}

#[test]
fn a_misuse_of_say_is_explained() {
    for (line, cause) in [
        ("yield say(n - 1, 'take')", "the words of a move must be a str"),
        ("yield say('take', 0, 0)", "two plain arguments"),
        ("yield say('take', position=0)", "two plain arguments"),
        ("yield from map(say, ['take'], [0])", "two plain arguments"),
        ("yield say(f'take {abs(n)}', 0)", "put anything else in a variable first"),
        ("yield say('take ' + str(n), 0)", "write one f-string"),
        ("yield say(f'take {n:3}', 0)", "put the value alone in the braces"),
        ("yield say(f'take {m}', 0)", "`m` is not defined"),
        ("yield say(f'take {n[0]}', 0)", "there is no such item"),
        ("yield say(f'take {moves}', 0)", "cannot show"),
        ("yield say('take', n) - 1", "these words reach no move"),
        ("say('take', 0); yield 0", "these words reach no move"),
        ("yield Sum(say('take', 0), 0)", "these words reach no move"),
    ] {
        ran(&format!("def moves(n):\n    if n: {line}"), "solve FILE 1", "").fails(2, cause);
    }
}
