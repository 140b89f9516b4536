//! No input can steer the terminal, and data stays exact.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::run::{Ran, in_shell};

/// An escape, a bell, an 8-bit escape, a delete and a change of direction.
const CONTROLS: &str = "\u{1b}\u{7}\u{9b}\u{7f}\u{202e}";

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("word.py", "def moves(word: str):\n    if word:\n        yield word[1:]\n");
    write("pair.py", "def moves(word: str, n):\n    if n:\n        yield word, n - 1\n");
    write("faulty.py", &format!("def moves(n):\n    yield len('{CONTROLS}') // 0\n"));
    write("lines.py", "def moves(word: str):\n    if word == 'a':\n        yield 'b\\nc'\n");
    write("edges", &format!("a b{CONTROLS}\n"));
    write("batch", &format!("'x{CONTROLS}'\n"));
    folder
}

/// Runs a command in which `$C` is the control characters. With colour on, nothing else strips them.
fn run(folder: &TempDir, words: &str) -> Ran {
    let script = format!("unset NO_COLOR; export CLICOLOR_FORCE=1; C='{CONTROLS}'; grundy {words}");
    in_shell(folder.path(), &script)
}

#[test]
fn control_characters_are_shown_as_escapes() {
    let folder = folder();
    for words in [
        "solve token @edges a --explain",
        "solve word.py xy$C --all",
        "solve word.py --batch batch",
        "solve nim --batch batch",
        "solve nim --batch $C",
        "solve $C.py 3",
        "solve faulty.py 3",
        "solve nim --x$C",
        "solve nim --time $C",
        "$C",
        "table word.py 1:$C",
        "table pair.py 1:$C 0..2 --format grid",
        "table nim 0..3 --plot $C/a.png",
        "play token @edges a < batch",
        "verify $C",
    ] {
        let ran = run(&folder, words);
        // Our own colours are the only sequences that start so.
        let shown = (ran.stdout + &ran.stderr).replace("\u{1b}[", "");
        assert!(!shown.contains(|c| CONTROLS.contains(c)), "{words}: {shown:?}");
        assert!(shown.contains("\\u{"), "{words}: {shown:?}");
    }
}

#[test]
fn a_line_feed_in_a_position_starts_no_line() {
    let answer = run(&folder(), "solve lines.py --batch - <<END\na\nEND").answer();
    assert!(answer.lines().count() == 1 && answer.contains("b\\nc"), "{answer}");
}

#[test]
fn json_is_exact_and_has_no_control_character() {
    let folder = folder();
    let ran = run(&folder, "solve word.py x$C --all --json --misere --explain");
    assert!(!ran.stdout.contains(|c| CONTROLS.contains(c)));
    assert_eq!(ran.json()["explanation"]["line"][0]["to"], json!([CONTROLS]));
    let ran = run(&folder, "verify $C --json");
    assert!(!ran.stdout.contains(|c| CONTROLS.contains(c)));
    assert!(ran.json_lines()[0]["error"]["message"].as_str().unwrap().starts_with(CONTROLS));
}

#[test]
fn csv_is_exact() {
    let word = format!("'a,\"\r\nb{CONTROLS}'");
    let table = crate::run::with_words(&[
        "table",
        folder().path().join("word.py").to_str().unwrap(),
        &word,
        "--format=csv",
    ]);
    let table = table.answer();
    let rows: Vec<_> = csv::Reader::from_reader(table.as_bytes()).into_records().collect();
    assert_eq!((rows.len(), &rows[0].as_ref().unwrap()[0]), (1, word.as_str()));
}

#[test]
fn a_picture_shows_them_as_escapes() {
    let folder = folder();
    run(&folder, "table word.py 1:$C --plot a.svg").answer();
    let svg = fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(!svg.contains(|c| CONTROLS.contains(c)) && svg.contains("\\u{"));
}
