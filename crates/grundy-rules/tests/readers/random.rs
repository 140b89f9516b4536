//! `GRUNDY_SEEDS=FIRST..END` chooses other programs than the usual ones.

use grundy_core::Kind;

use crate::generator::{Generator, seeds};
use crate::reading::{budget, compile, function, read, transcribe, transcribe_calls};

const POSITIONS: usize = 4;

#[test]
fn both_readers_agree_on_random_programs() {
    let seeds = seeds(0..60);
    let (mut finished, mut faults) = (0, Vec::new());
    for seed in seeds.clone() {
        let mut generator = Generator::new(seed);
        let text = generator.program();
        let readings = compile(&text).and_then(|rules| {
            let position =
                |_| rules.position().iter().map(|each| generator.datum(&each.kind)).collect();
            read(&rules, (0..POSITIONS).map(position).collect())
        });
        let readings = readings.unwrap_or_else(|error| {
            // A variable that no path assigns is refused before the run, as it should be.
            if !error.to_string().contains("is read before it has a value") {
                faults.push(format!("seed {seed} is refused: {error}"));
            }
            Vec::new()
        });
        transcribe(&format!("seed_{seed}"), &text, &readings);
        finished += readings.iter().filter(|reading| reading.native.is_ok()).count();
        let disagreement = readings.iter().find_map(|reading| reading.disagreement());
        faults.extend(disagreement.map(|how| format!("seed {seed} {how}\n{text}")));
    }
    let runs = seeds.count() * POSITIONS;
    println!("{finished} of {runs} runs finished");
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(finished * 3 > runs * 2, "too few runs finished for the test to mean much");
}

/// Sums up the moves of a program with four parameters, as a script's function must.
const DIGEST: &str = "
def digest(*position):
    total = 0
    for a, b, items, text in moves(*position):
        for x in [a, b, *items, *map(ord, text)]:
            total = (total * 31 + x % 1009) % 1000003
    return total
";

/// The same sum, as a rule file's only move.
const AS_MOVE: &str = "
def moves(n, m: Signed, row: tuple[Signed, ...], word: str):
    yield digest(n, m, row, word), 0, (), ''
";

#[test]
fn a_script_gives_what_the_evaluator_does_on_random_programs() {
    let names =
        "Bag, Signed, distributions, divisors, is_prime, partitions, prime_factors, valuation, xor";
    let kinds = [Kind::Natural, Kind::Signed, Kind::Row(Kind::Signed.into()), Kind::Str];
    let (mut runs, mut finished, mut faults) = (0, 0, Vec::new());
    for seed in seeds(0..40) {
        let mut generator = Generator::new(seed);
        let text =
            generator.program().replace("grundy import *", &format!("grundy import {names}"));
        if !text.contains("def moves(n, m: Signed, row") {
            continue;
        }
        let script = (text + DIGEST).replace("moves(", "options(");
        let positions: Vec<Vec<_>> = (0..POSITIONS)
            .map(|_| kinds.iter().map(|kind| generator.datum(kind)).collect())
            .collect();
        runs += POSITIONS;
        let (Ok(mut digest), Ok(rules)) =
            (function(&script, "digest", &kinds), compile(&(script.clone() + AS_MOVE)))
        else {
            continue;
        };
        let mut calls = Vec::new();
        for (position, reading) in positions.iter().zip(read(&rules, positions.clone()).unwrap()) {
            let Ok(returned) = digest.call(position, &budget()) else { continue };
            let exact = reading
                .exact
                .map(|moves| format!("Number({})", moves[0].parts[0].as_list().unwrap()[0]));
            if exact != Ok(format!("{returned:?}")) {
                faults.push(format!(
                    "seed {seed} at {position:?}: {returned:?}, not {exact:?}\n{script}"
                ));
            }
            calls.push((position.clone(), returned));
        }
        finished += calls.len();
        transcribe_calls(&format!("script_seed_{seed}"), &script, "digest", &calls);
    }
    println!("{finished} of {runs} calls finished");
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(finished * 2 > runs, "too few calls finished for the test to mean much");
}
