//! Times whole processes, so that start-up and peak memory count for both sides.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use wait4::Wait4;

/// A command is repeated until it has run this often or this long.
const MAX_RUNS: usize = 9;
const MAX_TOTAL_TIME: Duration = Duration::from_secs(5);

pub struct Measured {
    /// The median wall-clock time.
    pub seconds: f64,
    /// The largest resident set, in millions of bytes.
    pub megabytes: f64,
    /// The JSON that it printed, without any moves.
    pub answer: Value,
}

pub fn grundy(words: &[&str]) -> Measured {
    measure("grundy", Command::new(env!("CARGO_BIN_EXE_grundy")).args(words).arg("--json"))
}

/// Runs one of [`crate::baselines`] in a process of its own.
pub fn baseline(name: &str) -> Measured {
    let this = std::env::current_exe().expect("the benchmark knows its own path");
    measure("baseline", Command::new(this).args(["--baseline", name]))
}

/// How many times as fast `ours` is. Panics unless it gives every key as the baseline does.
pub fn speedup(ours: &Measured, baseline: &Measured) -> f64 {
    for (key, value) in baseline.answer.as_object().expect("a baseline prints an object") {
        assert_eq!(&ours.answer[key], value, "the answers differ in `{key}`");
    }
    let ratio = baseline.seconds / ours.seconds;
    println!("  ratio     {ratio:.2} times as fast; both answer {}", baseline.answer);
    ratio
}

/// A command that prints JSON.
pub fn measure(label: &str, command: &mut Command) -> Measured {
    measure_text(label, command, |text| {
        let text =
            text.split_once(",\"moves\"").map_or(text.into(), |(head, _)| format!("{head}}}"));
        serde_json::from_str(&text).expect("it prints JSON")
    })
}

/// Runs another solver, from the folder that `GRUNDY_PEERS` names or else from the `PATH`.
pub fn peer(name: &str, words: &[&str], read: impl Fn(&str) -> Value) -> Measured {
    let path =
        std::env::var_os("GRUNDY_PEERS").map_or(name.into(), |dir| Path::new(&dir).join(name));
    let is_there = Command::new(&path).arg("--version").output().is_ok();
    assert!(is_there, "{name} is not installed; docs/benchmarks.md says how to get it");
    measure_text(name, Command::new(path).args(words), read)
}

fn measure_text(label: &str, command: &mut Command, read: impl Fn(&str) -> Value) -> Measured {
    let (mut times, mut peak, mut answer) = (Vec::new(), 0, Vec::new());
    while times.len() < MAX_RUNS && times.iter().sum::<Duration>() < MAX_TOTAL_TIME {
        let started = Instant::now();
        let mut child = command.stdout(Stdio::piped()).spawn().expect("the command starts");
        let mut stdout = child.stdout.take().expect("its output is piped");
        // A child's peak starts from its parent's, so long output is not kept.
        answer.clear();
        stdout.by_ref().take(1 << 16).read_to_end(&mut answer).expect("its output is read");
        std::io::copy(&mut stdout, &mut std::io::sink()).expect("its output is read");
        let ended = child.wait4().expect("the command ends");
        times.push(started.elapsed());
        assert!(ended.status.success(), "{command:?} failed");
        peak = peak.max(ended.rusage.maxrss);
    }
    times.sort();
    let (seconds, megabytes) = (times[times.len() / 2].as_secs_f64(), peak as f64 / 1e6);
    println!("  {label:9} {seconds:.4} s, {megabytes:.1} MB (median of {})", times.len());
    Measured { seconds, megabytes, answer: read(&String::from_utf8_lossy(&answer)) }
}
