//! Tells apart two terms that both agree with the table.

use grundy_core::{Budget, Result};
use grundy_terms::compose::nodes;
use grundy_terms::{Interpreter, Term, Value};

use crate::goal::Goal;
use crate::positions::{Probes, Reply, Table, volume};

/// How many random positions are looked through, and how many of those may be solved.
const TRIES: usize = 2000;
const MAX_QUESTIONS: usize = 4;

/// Random valid positions of any size at which two terms have different results, the smallest first.
pub(crate) fn differences(
    terms: [&Term; 2],
    table: &mut Table<'_>,
    budget: &Budget,
) -> Result<Vec<Value>> {
    let (mut probes, mut interpreter) = (Probes::new(table, &terms), Interpreter::default());
    let mut found = Vec::new();
    for turn in 0..TRIES {
        // Few probes are valid where a problem has a sampler.
        let drawn = if turn % 2 == 0 { table.propose(None, budget)? } else { None };
        let position = drawn.unwrap_or_else(|| probes.next());
        if let [Some(first), Some(second)] =
            terms.map(|term| interpreter.at(term, position.items()))
            && first != second
            && table.oracle.is_surely_valid(&position, budget)?
        {
            found.push(position);
        }
    }
    let size = |position: &Value| volume(position, &table.oracle.kind);
    found.sort_by(|one, other| size(one).total_cmp(&size(other)));
    Ok(found)
}

/// The plain form of a law, unless it is another law and the worse one. Where they differ is the best
/// question to ask, and what is solved joins the table.
pub(crate) fn better(
    (plain, first): (Term, Term),
    goal: Goal,
    table: &mut Table<'_>,
    budget: &Budget,
) -> Result<Term> {
    let found =
        if plain == first { Vec::new() } else { differences([&plain, &first], table, budget)? };
    let mut is_plain_better = found.is_empty() || nodes(&plain) < nodes(&first);
    for position in found.into_iter().take(MAX_QUESTIONS) {
        if let Reply::Solved(label) = table.oracle.ask(&position, budget)?
            && let Some(due) = goal.target(label)
        {
            is_plain_better = Interpreter::default().allows(&plain, position.items(), due);
            table.add(position, label, budget)?;
            break;
        }
    }
    Ok(if is_plain_better { plain } else { first })
}
