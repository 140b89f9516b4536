//! Tests a law at positions far too large to solve.
//!
//! A true law agrees with itself: what it says of a position follows from what it says of the
//! positions one move away. That takes only one position's moves, whatever its size, and so catches a
//! pattern that breaks long after any table ends.

use foldhash::HashSet;
use grundy_core::{Budget, Outcome, Quantity, Result};
use grundy_search::Sequel;
use grundy_terms::{Interpreter, Term, Value};

use crate::aim::Aim;
use crate::positions::{Oracle, Probes, Table, time_for};

/// The work of the whole test, and of one position, in about the pieces of the positions looked at.
const WORK: usize = 250_000;
const WORK_OF_ONE: usize = 8_000;
/// What a position costs besides its moves, and the budget's steps that count as one piece.
const OVERHEAD: usize = 16;
const STEPS_PER_PIECE: usize = 32;
/// How many positions of one line of play are tested.
const LINE: usize = 3;
/// How many random positions are looked through for one that is unlike those before.
const DRAWS: usize = 4;

/// What a law says.
#[derive(Clone, Copy)]
pub(crate) enum Claim<'a> {
    Values(&'a Term),
    /// Where the player to move loses, and where the game is drawn.
    Outcomes(&'a Term, Option<&'a Term>),
}

/// An outcome or a value. A loss is 0 either way.
type Mark = i64;
const WIN: Mark = 1;
const DRAW: Mark = 2;

fn mark_of(outcome: Outcome) -> Mark {
    match outcome {
        Outcome::Loss => 0,
        Outcome::Win => WIN,
        Outcome::Draw => DRAW,
    }
}

impl<'a> Claim<'a> {
    fn at(self, position: &Value, interpreter: &mut Interpreter) -> Option<Mark> {
        let mut at = |term| interpreter.at(term, position.items());
        match self {
            Self::Values(term) => at(term),
            Self::Outcomes(losing, _) if at(losing)? != 0 => Some(0),
            Self::Outcomes(_, Some(drawn)) if at(drawn)? != 0 => Some(DRAW),
            Self::Outcomes(..) => Some(WIN),
        }
    }

    /// Whether a position can have this mark, if its moves lead to `options`, and perhaps to more.
    fn allows(self, mark: Mark, options: &[Mark], are_all: bool) -> bool {
        let has = |mark| options.contains(&mark);
        match self {
            Self::Values(_) => {
                let mut below: Vec<Mark> =
                    options.iter().copied().filter(|&each| each < mark).collect();
                below.sort_unstable();
                below.dedup();
                !has(mark) && (!are_all || below.len() as Mark == mark)
            }
            Self::Outcomes(..) => match mark {
                WIN => has(0) || !are_all,
                DRAW => !has(0) && (has(DRAW) || !are_all),
                _ => !has(0) && !has(DRAW),
            },
        }
    }

    fn terms(self) -> Vec<&'a Term> {
        match self {
            Self::Values(term) => vec![term],
            Self::Outcomes(losing, drawn) => [losing].into_iter().chain(drawn).collect(),
        }
    }
}

/// What the test came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Consistency {
    /// The law disagrees with itself, and so is wrong somewhere.
    Contradicted,
    /// It agrees with the moves of so many positions that are not in the table.
    Holds(u64),
    /// The game cannot list moves at any size.
    Untestable,
}

enum Test {
    Fails,
    /// It holds, and play may go on from one of these positions.
    Holds(Vec<Value>),
    TooLarge,
}

struct Tester<'a, 'b> {
    claim: Claim<'a>,
    oracle: &'a mut Oracle<'b>,
    interpreter: Interpreter,
    work: usize,
    /// The positions at which some move had a result to compare with.
    compared: HashSet<u64>,
}

/// Holds a law against the moves of random positions. Each `seed` gives other positions.
pub(crate) fn consistency(
    claim: Claim<'_>,
    table: &mut Table<'_>,
    seed: u64,
    budget: &Budget,
) -> Result<Consistency> {
    let Some(first) = table.samples.first() else { return Ok(Consistency::Untestable) };
    table.oracle.set_arguments(&first.position);
    if table.oracle.sequels(1, budget)?.is_none() {
        return Ok(Consistency::Untestable);
    }
    let (mut probes, mut aim) =
        (Probes::new(table, &claim.terms()), Aim::new(&claim.terms(), table));
    probes.random.seed(seed);
    let (interpreter, compared) = (Interpreter::default(), HashSet::default());
    let mut tester = Tester { claim, oracle: &mut table.oracle, interpreter, work: 0, compared };
    while tester.work < WORK {
        let mut position = probes.next();
        for _ in 1..DRAWS {
            if aim.is_telling(&position) {
                break;
            }
            position = probes.next();
        }
        for _ in 0..LINE {
            match tester.test(&position, budget)? {
                Test::Fails => return Ok(Consistency::Contradicted),
                Test::TooLarge => probes.retreat(),
                Test::Holds(mut next) if !next.is_empty() => {
                    position = next.swap_remove(probes.random.usize(..next.len()));
                    continue;
                }
                Test::Holds(_) => {}
            }
            break;
        }
    }
    let compared = tester.compared;
    Ok(Consistency::Holds(
        compared.into_iter().filter(|&each| !table.has_fingerprint(each)).count() as u64,
    ))
}

impl Tester<'_, '_> {
    fn test(&mut self, position: &Value, budget: &Budget) -> Result<Test> {
        let (steps, before) = ((WORK_OF_ONE * STEPS_PER_PIECE) as u64, budget.steps());
        let test = self.compare(position, &budget.portion(steps, time_for(steps)));
        self.work +=
            OVERHEAD + position.count() + (budget.steps() - before) as usize / STEPS_PER_PIECE;
        // Rules that overflow or fail out here say nothing about a law.
        budget.check()?;
        test.or_else(
            |error| if self.oracle.game.dismiss(&error) { Ok(Test::TooLarge) } else { Err(error) },
        )
    }

    fn compare(&mut self, position: &Value, budget: &Budget) -> Result<Test> {
        if !self.oracle.is_valid(position, budget)? {
            return Ok(Test::Holds(Vec::new()));
        }
        let Some(mark) = self.claim.at(position, &mut self.interpreter) else {
            return Ok(Test::TooLarge);
        };
        let pieces = position.count();
        let most = (WORK_OF_ONE / pieces).clamp(1, 1000);
        let Some(sequels) = self.oracle.sequels(most, budget)? else {
            return Ok(Test::TooLarge);
        };
        self.work += sequels.len() * pieces;
        if sequels.is_empty() && matches!(self.claim, Claim::Outcomes(..)) {
            let truth = self
                .oracle
                .game
                .label(&self.oracle.arguments, Quantity::Outcome, budget)?
                .map(|label| mark_of(label.outcome));
            return Ok(if truth == Some(mark) { Test::Holds(Vec::new()) } else { Test::Fails });
        }
        let (mut options, mut next) = (Vec::new(), [Vec::new(), Vec::new()]);
        for sequel in &sequels {
            options.extend(self.mark(sequel, &mut next, budget)?);
        }
        self.compared.extend((!options.is_empty()).then(|| position.fingerprint()));
        let is_cut_short = sequels.len() == most;
        let are_all = !is_cut_short && options.len() == sequels.len();
        let [losing, others] = next;
        Ok(match self.claim.allows(mark, &options, are_all) {
            false => Test::Fails,
            true if is_cut_short => Test::TooLarge,
            // Losing positions test the most, and chance seldom gives one.
            true => Test::Holds(if losing.is_empty() { others } else { losing }),
        })
    }

    /// What the law says of a sequel, if anything. Its parts join the losing or the other positions.
    fn mark(
        &mut self,
        sequel: &Sequel,
        next: &mut [Vec<Value>; 2],
        budget: &Budget,
    ) -> Result<Option<Mark>> {
        let parts = match (sequel, self.claim) {
            (Sequel::Over(outcome), _) => return Ok(Some(mark_of(*outcome))),
            (Sequel::Unnamed, _) => return Ok(None),
            (Sequel::Parts(parts), Claim::Outcomes(..)) if parts.len() != 1 => return Ok(None),
            (Sequel::Parts(parts), _) => parts,
        };
        let mut total = 0;
        for part in parts {
            let is_valid =
                self.oracle.game.is_listed(part.as_list().unwrap_or_default(), budget)?;
            let Some(position) = Value::from_datum(part).filter(|_| is_valid) else {
                return Ok(None);
            };
            let Some(mark) = self.claim.at(&position, &mut self.interpreter) else {
                return Ok(None);
            };
            next[usize::from(mark != 0)].push(position);
            total ^= mark;
        }
        Ok(Some(total))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_must_follow_from_those_of_the_moves() {
        let term = Term::Int(0);
        let (values, outcomes) = (Claim::Values(&term), Claim::Outcomes(&term, None));
        assert!(values.allows(2, &[1, 0, 1, 5], true));
        assert!(!values.allows(2, &[1, 1, 5], true));
        assert!(values.allows(2, &[1, 1, 5], false));
        assert!(!values.allows(2, &[2], false));
        assert!(outcomes.allows(WIN, &[WIN], false) && !outcomes.allows(WIN, &[WIN], true));
        assert!(outcomes.allows(DRAW, &[WIN, DRAW], true) && !outcomes.allows(0, &[DRAW], false));
    }
}
