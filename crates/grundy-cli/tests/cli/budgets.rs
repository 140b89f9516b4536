//! Work stops when its budget does, and says how far it got.

use crate::run::{finish, grundy, start};

/// Work that no machine finishes.
const ENDLESS: [&str; 4] = [
    "solve stone-game 90 80 70 60 50 41 --value",
    "solve stone-game 10^30 10^20 10^10 7 --all",
    "solve can-i-win 61 1000",
    "count stone-game 0..9:1..1000",
];

#[test]
fn time_runs_out() {
    for child in ENDLESS.map(|words| start(&format!("{words} --time 0.3 --json"))) {
        let ran = finish(child);
        ran.fails(3, "the time budget of 0.3 s ran out after ");
        assert_eq!(ran.json_lines()[0]["error"]["kind"], "time");
    }
}

#[test]
fn memory_runs_out() {
    for words in [ENDLESS[0], ENDLESS[2], "solve stone-game 10^9 5 --all"] {
        grundy(&format!("{words} --memory 8M")).fails(3, "memory budget");
    }
}

#[test]
fn pictures_and_grids_count_against_the_memory() {
    let folder = tempfile::tempdir().unwrap();
    let plot = format!("--plot {}", folder.path().join("a.svg").display());
    for words in [
        format!("table nim 0..16000000 {plot}"),
        format!("table stone-game 0..6:1..40 {plot}"),
        "table wythoff 0..4000 0..4000 --format grid".into(),
    ] {
        grundy(&format!("{words} --memory 8M")).fails(3, "memory budget");
    }
}

#[test]
fn time_runs_out_while_input_is_awaited() {
    let mut child = start("judge stone-game --time 0.1");
    let _held_open = child.stdin.take();
    finish(child).fails(3, "time budget");
}

#[test]
fn the_number_of_threads_changes_no_answer() {
    for words in ["solve can-i-win 24 170 --all", "count subtraction:squares 0..3e6"] {
        assert_eq!(grundy(&format!("{words} --threads 1")).answer(), grundy(words).answer());
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Command;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;
    use crate::run::{BINARY, piped};

    #[test]
    fn ctrl_c_stops_work_and_waiting_alike() {
        for more in ["90 80 70 60 50 41\n", ""] {
            let mut child = start("solve stone-game --batch - --value");
            let mut stdin = child.stdin.take().unwrap();
            write!(stdin, "1 1\n{more}").unwrap();
            // Once a line is answered, the handler is in place.
            let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
            assert_eq!(answers.next().unwrap().unwrap(), "1 1: loss, value 0");
            kill_process(Pid::from_child(&child), Signal::INT).unwrap();
            finish(child).fails(130, "interrupted");
        }
    }

    #[test]
    fn explaining_many_heaps_stays_within_a_limit_on_the_process() {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        let heaps: String = (0..500_000u64).map(|i| format!("{} ", (1 << 59) + i * i)).collect();
        file.write_all(heaps.as_bytes()).unwrap();
        let words = "solve stone-game --explain --memory 9G --batch \"$1\"";
        let script = format!("ulimit -d 190000 && exec \"$0\" {words}");
        let mut shell = Command::new("sh");
        finish(piped(shell.args(["-c", &script, BINARY]).arg(file.path()))).fails(3, "memory");
    }

    #[test]
    fn explaining_a_large_pool_stays_within_a_limit_on_the_process() {
        let script =
            "ulimit -d 170000 && exec \"$0\" solve can-i-win 1e6 7000007 --explain --memory 9G";
        finish(piped(Command::new("sh").args(["-c", script, BINARY]))).fails(3, "memory");
    }

    #[test]
    fn limits_on_the_process_bound_the_budget() {
        for (limit, flag) in [("-v 150000", ""), ("-d 60000", ""), ("-d 60000", "--memory 10G")] {
            for words in [ENDLESS[0], "solve stone-game 10^9 5 --all"] {
                let script = format!("ulimit {limit} && exec \"$0\" {words} {flag}");
                finish(piped(Command::new("sh").args(["-c", &script, BINARY]))).fails(3, "memory");
            }
        }
    }
}
