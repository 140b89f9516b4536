//! What each engine and table gains over the general one, on the same compiled rules.

use std::sync::Arc;
use std::time::Instant;

use grundy_core::{Budget, Convention, Datum, Result, Source};
use grundy_rules::{Machine, RuleFile, Rules, with_stack};
use grundy_search::{
    Features, PackedSearch, PrunedWords, Question, Search, packed_moves, packed_parts,
};

use crate::Benchmark;

pub const BENCHMARKS: [(&str, Benchmark); 3] = [
    ("engines, the stone game from 3 4 5 6 7: the packed one is faster", || {
        let heaps = Datum::from_iter([3u64, 4, 5, 6, 7]);
        each_gains(include_str!("games/stone_game.py"), heaps, &[GENERAL, PACKED])
    }),
    ("engines, subtract a square from 10^5: a grid is faster still", || {
        let rules = include_str!("games/subtract_a_square.py");
        each_gains(rules, 100_000u64.into(), &[GENERAL, HASHED, PACKED])
    }),
    ("engines, Cram 6x4 from its rule file: the pruned one is faster", || {
        let cram = grundy::GameInfo::named("cram").expect("Cram is built in");
        each_gains(cram.rule_file, 6u64.into(), &[GENERAL, PRUNED])
    }),
];

/// Gives the value of some parts, and the bytes that it then holds.
type Engine =
    (&'static str, fn(Machine, Features, &[i64], &Budget) -> Result<(Option<u32>, usize)>);

const GENERAL: Engine = ("general", |machine, _, parts, budget| {
    let mut search = Search::new(machine, Convention::Normal);
    let parts: Vec<_> = packed_parts(parts).map(<[i64]>::to_vec).collect();
    Ok((search.value(&parts, budget)?.map(|value| value.0), budget.used_memory()))
});
const PACKED: Engine = ("packed", |machine, features, parts, budget| {
    let mut search = PackedSearch::new(machine, features);
    Ok((search.value(parts, budget)?.map(|value| value.0), budget.used_memory()))
});
const HASHED: Engine = ("no grid", |machine, features, parts, budget| {
    PACKED.1(machine, Features { dimensions: None, ..features }, parts, budget)
});
const PRUNED: Engine = ("pruned", |mut machine, _, parts, budget| {
    let mut search = PrunedWords::default();
    Ok((search.ask(&mut machine, parts, Question::Value, u64::MAX, budget)?, budget.used_memory()))
});

/// Whether each engine is faster than the one before. Panics unless they agree.
fn each_gains(text: &str, argument: Datum, engines: &[Engine]) -> bool {
    let run = |(name, engine): &Engine| -> Result<(Option<u32>, f64)> {
        let budget = &Budget::new(8 << 30);
        let file = RuleFile::parse(Source::file("rules.py", text.to_owned()), budget)?;
        let rules = Arc::new(file.compile(Convention::Normal, budget)?);
        let (mut machine, mut given, mut start) =
            (Machine::new(rules.clone(), budget)?, vec![], vec![]);
        Rules::pack(rules.arguments(), std::slice::from_ref(&argument), &mut given);
        machine.start(&given, &mut start, budget)?;
        let parts = packed_moves(&start).next().expect("`start` makes one move").parts;
        let began = Instant::now();
        let (value, bytes) = engine(machine, rules.features(), parts, budget)?;
        let seconds = began.elapsed().as_secs_f64();
        println!("  {name:9} {seconds:.4} s, {:.1} MB", bytes as f64 / 1e6);
        Ok((value, seconds))
    };
    let results: Vec<_> =
        engines.iter().map(|engine| with_stack(|| run(engine)).expect("it is solved")).collect();
    assert!(results.iter().all(|&(value, _)| value.is_some() && value == results[0].0));
    results.is_sorted_by(|before, after| before.1 > after.1)
}
