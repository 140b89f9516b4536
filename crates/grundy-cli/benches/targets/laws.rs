//! The targets for `law`, over the rule files in `examples/` and over some contest problems.

use std::process::Command;

use crate::Benchmark;
use crate::measure::measure;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
const PROBLEMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/targets/problems");

pub const BENCHMARKS: [(&str, Benchmark); 2] = [
    ("laws of the examples: a median under 1 s where one is found, and none over 10 s", || {
        let Laws { median, longest, .. } = laws(EXAMPLES, ".py");
        median < 1.0 && longest <= 10.0
    }),
    ("laws of contest problems: a median under 2 s where one is found, and under 1 GB", || {
        let Laws { median, megabytes, .. } = laws(PROBLEMS, ".toml");
        median < 2.0 && megabytes < 1000.0
    }),
];

struct Laws {
    /// The seconds for the laws that are found.
    median: f64,
    /// The most seconds and memory of any run.
    longest: f64,
    megabytes: f64,
}

fn laws(folder: &str, ending: &str) -> Laws {
    let entries = std::fs::read_dir(folder).expect("the files are there");
    let mut files: Vec<String> = entries
        .map(|entry| entry.expect("the files are listed").file_name().display().to_string())
        .filter(|name| name.ends_with(ending))
        .collect();
    files.sort();
    let (mut found, mut longest, mut megabytes) = (Vec::new(), 0f64, 0f64);
    for file in &files {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
        command.current_dir(folder).args(["law", file, "--json"]);
        let law = measure(&format!("{file:17}"), &mut command);
        let [status, formula] = ["status", "formula"].map(|key| law.answer[key].as_str());
        println!("    {:8} {}", status.expect("a law has a status"), formula.unwrap_or_default());
        found.extend((status != Some("none")).then_some(law.seconds));
        (longest, megabytes) = (longest.max(law.seconds), megabytes.max(law.megabytes));
    }
    found.sort_by(f64::total_cmp);
    let median = found.get(found.len() / 2).copied().unwrap_or(f64::INFINITY);
    let share = 100.0 * found.len() as f64 / files.len() as f64;
    println!("  found     {} of {} ({share:.0}%)", found.len(), files.len());
    println!("  median    {median:.2} s of those; the longest of all took {longest:.2} s");
    println!("  memory    at most {megabytes:.0} MB");
    Laws { median, longest, megabytes }
}
