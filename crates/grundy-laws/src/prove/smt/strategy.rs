//! Proposes a few moves, in terms of the position, of which one does what the law calls for.
//!
//! The moves are chosen one by one, each to serve as many as it can of the samples that are left.

use std::collections::BTreeMap;

use fastrand::Rng;
use grundy_core::logic::{Function, Linear, Point, With};
use grundy_core::{Budget, Convention, Quantity, Result};
use grundy_proofs::smt::Witness;
use grundy_proofs::syntax::Expression;
use grundy_rules::{Clause, Shape};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::pieces::{Pieces, Place, best_rounds};
use super::samples::{Move, Sample};

/// The most moves of a strategy, of one whose rounds are no sums, and the most tasks that one is chosen on.
const MAX_MOVES: usize = 16;
const MAX_PLAIN_MOVES: usize = 6;
const MAX_TASKS: usize = 160;
/// How many rounds of an outer loop are followed into the inner ones.
const BEAM: usize = 4;

/// A position, perhaps with a value to reach, and the moves that will do there.
pub(super) struct Task<'a> {
    pub(super) place: Place<'a>,
    pub(super) moves: Vec<&'a Move<'a>>,
}

/// Some clauses of one `yield`, with as many loops around each.
#[derive(Clone)]
struct Site<'a> {
    clauses: Vec<&'a Clause>,
    /// The place of its one clause among those of that line, unless it has them all.
    path: Option<usize>,
}

/// A site, and the round of each loop around it, or of the first few.
#[derive(Clone)]
pub(super) struct Choice<'a> {
    site: Site<'a>,
    rounds: Vec<Linear>,
}

impl Choice<'_> {
    pub(super) fn witness(&self) -> Witness {
        let (line, path) = (self.site.clauses[0].line(), self.site.path);
        Witness { line, path, rounds: self.rounds.iter().map(Expression::from).collect() }
    }
}

impl Task<'_> {
    pub(super) fn is_served_by(&self, choice: &Choice<'_>) -> bool {
        self.moves_like(choice).next().is_some()
    }

    /// The moves that will do, and that agree with a choice as far as it goes.
    fn moves_like(&self, Choice { site, rounds }: &Choice<'_>) -> impl Iterator<Item = &Move<'_>> {
        let values =
            rounds.iter().map(|round| self.place.value_of(round).unwrap_or(-1)).collect_vec();
        let is_of_site =
            |own: &Move<'_>| site.clauses.iter().any(|&clause| std::ptr::eq(clause, own.clause));
        self.moves
            .iter()
            .copied()
            .filter(move |own| is_of_site(own) && own.rounds.starts_with(&values))
    }
}

/// What a law calls for at a position. `None` if it disagrees with the moves there.
pub(super) fn tasks_at<'a>(
    sample: &'a Sample<'a>,
    law: &Linear,
    quantity: Quantity,
    convention: Convention,
) -> Option<Vec<Task<'a>>> {
    let Sample { point, moves } = sample;
    let (own, results) =
        (law.at(point)?, moves.iter().map(|each| each.result(law)).collect::<Option<Vec<_>>>()?);
    let task = |target: i64, suits: &dyn Fn(&BigInt) -> bool| {
        let moves =
            moves.iter().zip(&results).filter(|own| suits(own.1)).map(|own| own.0).collect_vec();
        (!moves.is_empty()).then_some(Task { place: Place { point, target }, moves })
    };
    if quantity.is_value() {
        let below = 0..own.to_i64().filter(|&value| value >= 0 && !results.contains(&own))?;
        return below.map(|target| task(target, &|result| *result == target.into())).collect();
    }
    let (winning, is_misere) = (task(0, &|result| !result.is_zero()), convention.is_misere());
    match (own.is_zero(), winning) {
        (true, None) => (is_misere && moves.is_empty()).then(Vec::new),
        (true, Some(winning)) => Some(vec![winning]),
        (false, None) if is_misere => Some(vec![task(0, &|_| true)?]),
        (false, winning) => winning.is_none().then(Vec::new),
    }
}

/// Whether a law calls for a move at a position, and no move of a strategy will do. Of the smaller values,
/// it tries one.
pub(super) fn has_a_gap(
    strategy: &[Choice<'_>],
    point: &Point,
    law: &Linear,
    quantity: Quantity,
    convention: Convention,
    random: &mut Rng,
) -> bool {
    let (target, due) = match (law.at(point).and_then(|own| own.to_i64()), quantity.is_value()) {
        (Some(value @ 1..), true) => (random.i64(0..value), None),
        (Some(0), false) => (0, Some(1)),
        (Some(_), false) if convention.is_misere() => (0, Some(0)),
        _ => return false,
    };
    let (place, due) = (Place { point, target }, BigInt::from(due.unwrap_or(target)));
    let serves = |Choice { site, rounds }: &Choice<'_>| {
        let rounds = rounds
            .iter()
            .map(|own| place.value_of(own).filter(|&own| own >= 0))
            .collect::<Option<Vec<_>>>()?;
        let made = |clause: &&Clause| {
            let chosen = clause
                .counters
                .iter()
                .map(|own| own.0)
                .zip(rounds.iter().map(|&own| own.into()))
                .collect_vec();
            clause
                .when
                .at(&With(point, &chosen))?
                .then(|| Move::new(clause, point, &chosen)?.result(law))?
        };
        site.clauses.iter().filter_map(made).find(|result| *result == due)
    };
    strategy.iter().find_map(serves).is_none()
}

pub(super) struct Planner<'a> {
    pub(super) shape: &'a Shape,
    pub(super) clauses: &'a [Clause],
    pub(super) law: &'a Linear,
    pub(super) has_target: bool,
    /// How many terms are listed for one round. Without any, a round is one piece and a small constant.
    pub(super) reach: Option<usize>,
    pub(super) budget: &'a Budget,
}

impl<'a> Planner<'a> {
    /// The pieces for the next round of a choice. What the loop runs up to is among them, and so are
    /// the items at the earlier rounds.
    fn pieces(&self, Choice { site, rounds }: &Choice<'_>) -> Vec<Linear> {
        let mut pieces = Pieces::new(self.shape, self.law, rounds);
        for clause in &site.clauses {
            let counters = clause.counters.iter().zip(rounds);
            let span = counters
                .fold(clause.counters[rounds.len()].1.clone(), |span, ((var, _), round)| {
                    span.substituted(*var, round)
                });
            pieces.add_span(&span);
        }
        pieces.all(self.has_target)
    }

    /// The best way to go on with a choice, and how many of the tasks it serves.
    fn completed(
        &self,
        choice: Choice<'a>,
        tasks: &[&Task<'_>],
    ) -> Result<Option<(usize, Choice<'a>)>> {
        let (level, depth) = (choice.rounds.len(), choice.site.clauses[0].counters.len());
        if level == depth {
            let served = tasks.iter().filter(|task| task.is_served_by(&choice)).count();
            return Ok(Some((served, choice)).filter(|_| served > 0));
        }
        let allowed = |task: &Task<'_>| {
            task.moves_like(&choice).map(|own| own.rounds[level]).sorted().dedup().collect_vec()
        };
        let open = tasks
            .iter()
            .map(|&task| (task, allowed(task)))
            .filter(|own| !own.1.is_empty())
            .collect_vec();
        if open.is_empty() {
            return Ok(None);
        }
        let (count, tasks) =
            (if level + 1 == depth { 1 } else { BEAM }, open.iter().map(|own| own.0).collect_vec());
        let places = open.into_iter().map(|(task, rounds)| (task.place, rounds)).collect_vec();
        let mut best: Option<(usize, Choice<'_>)> = None;
        for (most, round) in
            best_rounds(&self.pieces(&choice), &places, (self.reach, count), self.budget)?
        {
            if best.as_ref().is_none_or(|best| best.0 < most) {
                let longer = self.completed(
                    Choice { rounds: [&choice.rounds[..], &[round]].concat(), ..choice.clone() },
                    &tasks,
                )?;
                best =
                    longer.filter(|own| best.as_ref().is_none_or(|best| own.0 > best.0)).or(best);
            }
        }
        Ok(best)
    }

    /// Those with the fewest loops come first. A move that suits each way to a `yield` may be a longer
    /// sum than one for each way, and that is too much for a solver where the law multiplies it.
    fn sites(&self) -> Vec<Site<'a>> {
        let has_products = self.law.has(|own| matches!(own, Function::Product(..)));
        let key = |place: usize| {
            let own = &self.clauses[place];
            let path =
                self.clauses[..place].iter().filter(|other| other.line() == own.line()).count();
            (own.counters.len(), own.line(), has_products.then_some(path))
        };
        let mut sites = BTreeMap::<_, Vec<&Clause>>::new();
        self.clauses
            .iter()
            .enumerate()
            .for_each(|(place, own)| sites.entry(key(place)).or_default().push(own));
        sites.into_iter().map(|((.., path), clauses)| Site { clauses, path }).collect()
    }

    /// Some moves that serve all the tasks, if it finds a few.
    pub(super) fn plan(&self, tasks: &[Task<'_>]) -> Result<Option<Vec<Choice<'a>>>> {
        let sites = self.sites();
        let (mut left, mut chosen) = (tasks.iter().collect_vec(), Vec::new());
        Rng::with_seed(1).shuffle(&mut left);
        while !left.is_empty() {
            let (some, mut best) =
                (&left[..left.len().min(MAX_TASKS)], None::<(usize, Choice<'_>)>);
            for site in &sites {
                let own =
                    self.completed(Choice { site: site.clone(), rounds: Vec::new() }, some)?;
                best = own.filter(|own| best.as_ref().is_none_or(|best| own.0 > best.0)).or(best);
            }
            let Some((_, choice)) = best.filter(|_| {
                chosen.len() < if self.reach.is_some() { MAX_MOVES } else { MAX_PLAIN_MOVES }
            }) else {
                return Ok(None);
            };
            left.retain(|task| !task.is_served_by(&choice));
            chosen.push(choice);
        }
        // A move that was best at first may do nothing that the later ones do not. Those at a witness
        // are the ones that a solver can reason about, so they are the last to go.
        let has_witness = |own: &Choice<'_>| {
            own.rounds.iter().any(|round| round.has(|own| matches!(own, Function::Fold(_))))
        };
        chosen.sort_by_key(|own| !has_witness(own));
        let mut served = chosen
            .iter()
            .map(|own| tasks.iter().map(|task| task.is_served_by(own)).collect_vec())
            .collect_vec();
        for place in (0..chosen.len()).rev() {
            let own = served.remove(place);
            if (0..tasks.len()).all(|task| served.iter().any(|other| other[task])) {
                chosen.remove(place);
            } else {
                served.insert(place, own);
            }
        }
        Ok(Some(chosen))
    }
}
