//! The targets for a user's own programs.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::Benchmark;
use crate::measure::{grundy, measure, speedup};
use crate::package::python;

const CAN_WIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/targets/games/can_win.py");

pub const BENCHMARKS: [(&str, Benchmark); 2] = [
    (
        "brute force, can_win.py 20 152: 20 times as fast as CPython, in a quarter of the memory",
        || {
            let ours = grundy(&["solve", &format!("{CAN_WIN}:can_win"), "20", "152"]);
            let call = "import runpy, sys; wins = runpy.run_path(sys.argv[1])['can_win'](20, 152); \
            print('{\"outcome\": \"%s\"}' % ('win' if wins else 'loss'))";
            let theirs = measure("CPython", python().args(["-c", call, CAN_WIN]));
            speedup(&ours, &theirs) >= 20.0 && 4.0 * ours.megabytes <= theirs.megabytes
        },
    ),
    ("stress, what it adds to each run of a submission: under 2 ms", || {
        const RUNS: u32 = 2000;
        let problem =
            tempfile::Builder::new().suffix(".toml").tempfile().expect("a file can be made");
        let text =
            "answers = \"nim\"\ninput = \"n\"\noutput = [\"y\", \"n\"]\n[ranges]\nn = \"1..RUNS\"";
        std::fs::write(&problem, text.replace("RUNS", &RUNS.to_string()))
            .expect("it can be written");
        let mut stress = Command::new(env!("CARGO_BIN_EXE_grundy"));
        stress.arg("stress").arg(problem.path()).args([
            "--time",
            "1h",
            "--threads",
            "1",
            "--json",
            "--",
            "/bin/echo",
            "y",
        ]);
        let ours = measure("grundy", &mut stress);
        assert_eq!(ours.answer["runs"], RUNS);
        let began = Instant::now();
        for _ in 0..RUNS {
            Command::new("/bin/echo").arg("y").stdout(Stdio::null()).status().expect("it runs");
        }
        let [with, alone] =
            [ours.seconds, began.elapsed().as_secs_f64()].map(|all| all * 1e3 / f64::from(RUNS));
        println!("  each run  {with:.3} ms, and {alone:.3} ms in a bare loop");
        with - alone < 2.0
    }),
];
