//! Any text is either refused or runs, and what runs gives the same moves in both readers.

#![no_main]

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use grundy_core::{Budget, Convention, Datum, Kind, Result, Source};
use grundy_rules::{Evaluator, Function, Machine, RuleFile, Rules, Successor, with_stack};
use grundy_search::{Ruleset, packed_moves, packed_parts};

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = with_stack(|| run(text));
    _ = call(text);
});

fn budget(milliseconds: u64) -> Budget {
    Budget::new(64 << 20).with_time(Duration::from_millis(milliseconds))
}

fn sample(kind: &Kind) -> Datum {
    match (kind, kind.item()) {
        (Kind::Bool, _) => Datum::Bool(true),
        (Kind::Str, _) => Datum::Str("ab+".into()),
        (Kind::Record(kinds), _) => kinds.iter().map(sample).collect(),
        (_, Some(item)) => Datum::List(vec![sample(item); 2]),
        _ => 5u64.into(),
    }
}

fn call(text: &str) -> Result<()> {
    let source = Source::file("script.py", text.into());
    let mut f = Function::compile(source, "f", &[Kind::Natural], &budget(1000))?;
    let first = f.call(&[5u64.into()], &budget(300))?;
    f.clear();
    assert_eq!(first, f.call(&[5u64.into()], &budget(300))?);
    Ok(())
}

fn run(text: &str) -> Result<()> {
    let ample = budget(2000);
    let file = RuleFile::parse(Source::file("rules.py", text.into()), &ample)?;
    let rules = Arc::new(file.compile(Convention::Normal, &ample)?);
    let position: Vec<Datum> = rules.position().iter().map(|each| sample(&each.kind)).collect();
    let mut part = Vec::new();
    Rules::pack(rules.position(), &position, &mut part).expect("the sample fits its kind");

    let brief = budget(50);
    let exact = Evaluator::new(&rules, &brief).and_then(|mut reader| reader.moves(&position));
    let (brief, mut native) = (budget(300), Vec::new());
    Machine::new(rules.clone(), &brief)?.options_as_words(&part, &brief, &mut |words| {
        native.extend(packed_moves(words).map(|each| Successor {
            parts: packed_parts(each.parts).map(|part| rules.unpack(part)).collect(),
            verdict: each.verdict,
        }));
        Ok(if native.len() < 10_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    if native.len() < 10_000 {
        assert_eq!(native, exact?);
    }
    Ok(())
}
