//! Runs one program in both readers.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use grundy_core::{Budget, Convention, Datum, Error, Kind, Result, Source};
use grundy_rules::{
    Evaluator, Function, Machine, Returned, RuleFile, Rules, Successor, with_stack,
};
use grundy_search::{Ruleset, packed_moves, packed_parts};
use serde_json::json;

pub fn budget() -> Budget {
    Budget::new(1 << 30)
}

pub fn compile(text: &str) -> Result<Arc<Rules>> {
    let file = RuleFile::parse(Source::file("rules.py", text.into()), &budget())?;
    file.compile(Convention::Normal, &budget()).map(Arc::new)
}

/// The moves from one position, as each reader finds them.
pub struct Reading {
    position: Vec<Datum>,
    pub native: Result<Vec<Successor>>,
    pub exact: Result<Vec<Successor>>,
}

impl Reading {
    /// The readers must give the same moves or the same error, unless one of them met a limit.
    pub fn disagreement(&self) -> Option<String> {
        let cause = |error: &Error| error.to_string().lines().next().map(String::from);
        let agree = match (&self.native, &self.exact) {
            (Ok(native), Ok(exact)) => native == exact,
            (Err(error), _) if error.to_string().contains("overflows 64 bits") => true,
            (Err(native), Err(exact)) => cause(native) == cause(exact),
            _ => false,
        };
        let Self { position, native, exact } = self;
        (!agree).then(|| format!("at {position:?}\nnative: {native:?}\nexact: {exact:?}"))
    }
}

/// The search tells positions apart by their words, so each position must have only one spelling.
fn unpack(rules: &Rules, part: &[i64]) -> Datum {
    let (position, mut words) = (rules.unpack(part), Vec::new());
    Rules::pack(rules.position(), position.as_list().unwrap(), &mut words).unwrap();
    assert_eq!(words, part, "{position} has two spellings");
    position
}

/// Reads the positions in turn with one machine, so that no run may leave anything behind.
pub fn read(rules: &Arc<Rules>, positions: Vec<Vec<Datum>>) -> Result<Vec<Reading>> {
    with_stack(|| {
        let budget = budget();
        let mut machine = Machine::new(rules.clone(), &budget)?;
        let mut evaluator = Evaluator::new(rules, &budget)?;
        let reading = |position: Vec<Datum>| {
            let (mut part, mut moves) = (Vec::new(), Vec::new());
            Rules::pack(rules.position(), &position, &mut part).unwrap();
            let run = machine.options_as_words(&part, &budget, &mut |words| {
                moves.extend(packed_moves(words).map(|each| Successor {
                    parts: packed_parts(each.parts).map(|part| unpack(rules, part)).collect(),
                    verdict: each.verdict,
                }));
                Ok(ControlFlow::Continue(()))
            });
            Reading { native: run.map(|()| moves), exact: evaluator.moves(&position), position }
        };
        Ok(positions.into_iter().map(reading).collect())
    })
}

pub fn function(text: &str, name: &str, kinds: &[Kind]) -> Result<Function> {
    Function::compile(Source::file("script.py", text.into()), name, kinds, &budget())
}

/// Writes a script and what its function gave in some calls, if transcripts are asked for.
pub fn transcribe_calls(name: &str, text: &str, function: &str, calls: &[(Vec<Datum>, Returned)]) {
    let call = |(arguments, returned): &(Vec<Datum>, Returned)| {
        let result = match *returned {
            Returned::Truth(truth) => json!(truth),
            Returned::Nothing => json!(null),
            Returned::Number(number) => json!(number),
        };
        json!({"function": function, "arguments": arguments, "result": result})
    };
    write_transcript(name, text, calls.iter().map(call).collect());
}

fn write_transcript(name: &str, text: &str, cases: Vec<serde_json::Value>) {
    let Some(folder) = std::env::var_os("GRUNDY_TRANSCRIPTS") else { return };
    let path = Path::new(&folder).join(name);
    std::fs::write(path.with_extension("py"), text).unwrap();
    std::fs::write(path.with_extension("json"), serde_json::Value::Array(cases).to_string())
        .unwrap();
}

/// Writes the program and the evaluator's moves, if transcripts are asked for.
pub fn transcribe(name: &str, text: &str, readings: &[Reading]) {
    let case = |reading: &Reading| {
        let option = |each: &Successor| json!({"parts": each.parts, "verdict": each.verdict});
        match &reading.exact {
            Ok(moves) => {
                let moves: Vec<_> = moves.iter().map(option).collect();
                json!({"position": reading.position, "moves": moves})
            }
            Err(error) => json!({"position": reading.position, "error": error.to_string()}),
        }
    };
    write_transcript(name, text, readings.iter().map(case).collect());
}
