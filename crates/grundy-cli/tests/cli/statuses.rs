//! The exit status is true, wherever the output goes.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::run::{BINARY, Ran, finish, in_shell};

/// A command of each kind, and its status.
const COMMANDS: [(&str, i32); 21] = [
    ("solve nim 3 4", 0),
    ("solve nim 30000 20000 --explain --json", 0),
    ("solve nim --batch good", 0),
    ("solve nim --batch bad", 2),
    ("solve nim --batch bad --json", 2),
    ("table nim 0..9", 0),
    ("table nim 0..10^5 --format csv", 0),
    ("table wythoff 0..300 0..300 --format grid", 0),
    ("count nim 0..9", 0),
    ("law nim --emit rust", 0),
    ("check nim n==0", 0),
    ("check nim n==1", 1),
    ("verify true.json", 0),
    ("verify false.json", 1),
    ("judge can-i-win", 0),
    ("play nim 3", 0),
    ("games", 0),
    ("completions bash", 0),
    ("--help", 0),
    ("solve --help", 0),
    ("--version", 0),
];

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let script = "echo 3 4 > good; printf 'x\\n3\\n' > bad
        grundy check nim n==0 --certificate true.json; sed s/n==0/n==1/ true.json > false.json";
    in_shell(folder.path(), script).answer();
    folder
}

fn run(words: &str, folder: &TempDir, stdout: impl Into<Stdio>) -> Ran {
    let mut command = Command::new(BINARY);
    command.args(words.split(' ')).current_dir(folder).stdout(stdout).stderr(Stdio::piped());
    finish(command.stdin(fs::File::open(folder.path().join("good")).unwrap()).spawn().unwrap())
}

fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let folder = folder();
    for (words, status) in COMMANDS {
        let ran = run(words, &folder, closed_pipe());
        assert_eq!((ran.status, ran.stderr.is_empty()), (Some(status), status != 2), "{words}");
    }
}

#[test]
fn a_closed_pipe_stops_no_picture() {
    let folder = folder();
    run("table nim 0..10^6 --format csv --plot a.svg", &folder, closed_pipe()).answer();
    assert!(fs::read_to_string(folder.path().join("a.svg")).unwrap().contains("of 1,000,001 lose"));
}

#[test]
fn a_full_disk_is_reported_once() {
    let folder = folder();
    for (words, _) in COMMANDS {
        let ran = run(words, &folder, fs::File::options().write(true).open("/dev/full").unwrap());
        let reports = ran.stderr.matches("cannot write the answer").count();
        assert_eq!((ran.status, reports), (Some(2), 1), "{words}");
    }
}

#[test]
fn answers_are_not_read_back_as_questions() {
    let folder = folder();
    for words in [
        "solve nim --batch good",
        "solve nim --batch ./good --json",
        "solve nim --batch - < good",
        "solve nim --batch /dev/stdin < good",
        "judge can-i-win < good",
        "play nim 3 < good",
    ] {
        let script = format!("ulimit -f 100; grundy {words} >> good");
        in_shell(folder.path(), &script).fails(2, "the input is also the file");
        assert_eq!(fs::read_to_string(folder.path().join("good")).unwrap(), "3 4\n");
    }
    in_shell(folder.path(), "grundy solve nim --batch - < /dev/null > /dev/null").answer();
}
