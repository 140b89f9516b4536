//! The targets for rule files: one thread, compilation included.

use crate::Benchmark;
use crate::measure::{Measured, baseline, grundy, measure, speedup};
use crate::package::python;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/targets");

pub const BENCHMARKS: [(&str, Benchmark); 5] = [
    (
        "rule file, values of subtract a square to 10^6: at most 1.5 times a native loop's time",
        || {
            let ours = run("count", "subtract_a_square.py", "0..10^6 --values");
            speedup(&ours, &baseline("square values")) >= 1.0 / 1.5
        },
    ),
    ("rule file, can_i_win.py 20 152: 20 times as fast as CPython", || {
        speedup(&run("solve", "can_i_win.py", "20 152"), &cpython("can-i-win")) >= 20.0
    }),
    ("rule file, the value of stone_game.py 3 4 5 6 7: 20 times as fast as CPython", || {
        speedup(&run("solve", "stone_game.py", "3 4 5 6 7 --value"), &cpython("stone-game")) >= 20.0
    }),
    ("rule file, three small files and positions: each under 30 ms", || {
        let small =
            [("subtract_a_square.py", "50"), ("can_i_win.py", "6 12"), ("stone_game.py", "1 2 3")];
        small
            .map(|(file, position)| run("solve", file, position).seconds)
            .iter()
            .all(|&time| time < 0.030)
    }),
    ("rule file, a chain of 2 * 10^7 positions: under 1 GB", || {
        let ours = run("solve", "chain.py", "20000001");
        ours.answer["outcome"] == "win" && ours.megabytes < 1000.0
    }),
];

fn run(verb: &str, file: &str, words: &str) -> Measured {
    let file = format!("{HERE}/games/{file}");
    grundy(&[verb, &file, "--threads", "1"].into_iter().chain(words.split(' ')).collect::<Vec<_>>())
}

fn cpython(game: &str) -> Measured {
    measure("CPython", python().args(["-B", &format!("{HERE}/memoised.py"), game]))
}
