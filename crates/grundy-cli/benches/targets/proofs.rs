//! The targets for proofs: two classic games, some known laws, and the variants that `tools/variants.py` writes.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::Value;

use crate::Benchmark;
use crate::measure::grundy;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
/// A variant counts only if `law`, with its usual budget, has proved it and ended by then.
const PATIENCE: f64 = 5.0;

/// Games and their laws. Those after the first four take Z3.
const THEOREMS: [(&str, &str); 12] = [
    ("examples/coins.py", "n % 7 in (0, 2)"),
    ("examples/last_match.py", "n % 4 == 1"),
    ("examples/wythoff.py", "min(a, b) == (abs(a - b) + isqrt(5 * (a - b) ** 2)) // 2"),
    ("crates/grundy-cli/tests/proofs/signed.py", "x % 3 == 0"),
    ("examples/greedy_nim.py", "sum(heaps) == 0 or heaps.count(max(heaps, default=0)) % 2 == 0"),
    ("crates/grundy-cli/tests/laws/up_to.py", "n % (k + 1) == 0"),
    ("crates/grundy-cli/tests/laws/nim.py", "xor(heaps) == 0"),
    ("crates/grundy-cli/benches/targets/theorems.py:take_up_to", "n % (k + 1) == 0"),
    ("crates/grundy-cli/benches/targets/theorems.py:take_a_divisor", "n == 0 or n % 2 == 1"),
    ("crates/grundy-cli/benches/targets/theorems.py:nim", "xor(heaps) == 0"),
    ("crates/grundy-cli/benches/targets/theorems.py:value", "n % (k + 1)"),
    ("crates/grundy-cli/benches/targets/theorems.py:lead", "(0, 1, 2, 3, 2, 1)[n % 6]"),
];

pub const BENCHMARKS: [(&str, Benchmark); 3] = [
    ("proofs of known laws by `check`: the median under 0.5 s", theorems),
    ("proofs of three-heap Nim and Wythoff's game: each found and proved in under 0.5 s", || {
        with_variants(|folder| {
            let runs = ["nim3_any.py", "wythoff_all_any.py"]
                .map(|file| grundy(&["law", &folder.join(file).to_string_lossy()]));
            runs.iter().all(|run| run.answer["status"] == "proved" && run.seconds < 0.5)
        })
    }),
    ("proofs of Nim and Wythoff variants: 95% within 5 s each, the median under 1 s", || {
        with_variants(survey)
    }),
];

fn theorems() -> bool {
    let runs = THEOREMS.map(|(game, law)| grundy(&["check", &format!("{ROOT}/{game}"), law]));
    let mut times = runs.each_ref().map(|run| run.seconds);
    times.sort_by(f64::total_cmp);
    println!("  median    {:.3} s", times[times.len() / 2]);
    runs.iter().all(|run| run.answer["status"] == "proved") && times[times.len() / 2] < 0.5
}

fn with_variants(run: fn(&Path) -> bool) -> bool {
    let folder = tempfile::tempdir().expect("a temporary folder can be made");
    let mut python = Command::new("python3");
    let status = python.arg(format!("{ROOT}/tools/variants.py")).arg(folder.path()).status();
    assert!(status.expect("Python starts").success());
    run(folder.path())
}

fn survey(folder: &Path) -> bool {
    let mut files: Vec<_> = fs::read_dir(folder)
        .expect("the folder is there")
        .flatten()
        .map(|entry| entry.path())
        .collect();
    files.sort();
    let (mut times, mut with_formula) = (Vec::new(), 0);
    for file in &files {
        let started = Instant::now();
        let output = Command::new(env!("CARGO_BIN_EXE_grundy"))
            .arg("law")
            .arg(file)
            .arg("--json")
            .output()
            .expect("grundy starts");
        let seconds = started.elapsed().as_secs_f64();
        let answer: Value = serde_json::from_slice(&output.stdout).expect("it prints JSON");
        if answer["status"] == "proved" && seconds <= PATIENCE {
            times.push(seconds);
            with_formula += usize::from(answer["formula"].is_string());
        } else {
            println!(
                "  {:36} {seconds:.2} s, {}",
                file.file_stem().unwrap_or_default().display(),
                answer["status"]
            );
        }
    }
    times.sort_by(f64::total_cmp);
    let median = times.get(times.len() / 2).copied().unwrap_or(f64::INFINITY);
    println!(
        "  proved    {} of {} in time, {with_formula} with a formula; median {median:.3} s",
        times.len(),
        files.len()
    );
    20 * times.len() >= 19 * files.len() && median < 1.0
}
