//! Proposes a few moves, in terms of the position, of which one does what the law calls for.
//!
//! The round of each loop is a short sum of the law's own pieces. The moves are chosen one by one, each
//! to serve as many as it can of the samples that are left.

use std::collections::BTreeMap;

use grundy_core::logic::{BitOp, FoldKind, Function, Linear, Point, Symbol, Var, With};
use grundy_core::{Budget, Result};
use grundy_proofs::smt::{Expression, TARGET, Witness};
use grundy_rules::{Clause, Shape};
use itertools::Itertools;
use num_traits::ToPrimitive;

use super::samples::Move;
use super::sums::best_sums;

/// The most moves of a strategy, and the most tasks that one is chosen on.
const MAX_MOVES: usize = 16;
const MAX_TASKS: usize = 160;
/// How many rounds of an outer loop are followed into the inner ones.
const BEAM: usize = 4;

/// A position, perhaps with a value to reach, and the moves that will do there.
pub(super) struct Task<'a> {
    pub(super) point: &'a Point,
    pub(super) target: i64,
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
    fn value_of(&self, number: &Linear) -> Option<i32> {
        number
            .at(&With(self.point, &[(TARGET, self.target.into())]))?
            .to_i32()
            .filter(|own| own.abs() < 1 << 24)
    }

    pub(super) fn is_served_by(&self, choice: &Choice<'_>) -> bool {
        self.moves_like(choice).next().is_some()
    }

    /// The moves that will do, and that agree with a choice as far as it goes.
    fn moves_like(&self, Choice { site, rounds }: &Choice<'_>) -> impl Iterator<Item = &Move<'_>> {
        let values = rounds.iter().map(|round| self.value_of(round).unwrap_or(-1)).collect_vec();
        let is_of_site =
            |own: &Move<'_>| site.clauses.iter().any(|&clause| std::ptr::eq(clause, own.clause));
        self.moves
            .iter()
            .copied()
            .filter(move |own| is_of_site(own) && own.rounds.starts_with(&values))
    }
}

/// The numbers that a round may be built from.
#[derive(Clone, Default)]
struct Pieces {
    plain: Vec<Linear>,
    /// The results of xors, and what they are xors of.
    xors: Vec<Linear>,
    xored: Vec<Linear>,
}

impl Pieces {
    fn add_from(&mut self, number: &Linear) {
        number.contains(&mut |symbol| {
            symbol
                .function()
                .filter(|_| symbol.is_closed())
                .into_iter()
                .for_each(|own| self.add(symbol, own));
            false
        });
    }

    fn add(&mut self, symbol: &Symbol, function: &Function) {
        let own = Linear::of(symbol.clone());
        match function {
            Function::Choice(..) if own.is_constant_by_cases() => return,
            Function::Remainder(of, modulus) => {
                self.plain.extend([of.quotient(modulus), modulus.clone().into()])
            }
            Function::Modulo(a, b) | Function::Quotient(a, b) => self.plain.extend([
                a.modulo(b),
                b.clone(),
                a.clone() - a.modulo(b),
                a.divided_by(b),
            ]),
            Function::Bits(BitOp::Xor, a, b) => {
                self.xors.push(own.clone());
                self.xored.extend([a.clone(), b.clone()]);
            }
            Function::Fold(fold) => {
                for index in grundy_smt::witnesses(fold) {
                    let (test, body) = fold.at_index(&index);
                    let mut note = |symbol: &Symbol| {
                        if let Some(Function::Item(_, place)) =
                            symbol.function().filter(|_| symbol.is_closed())
                        {
                            self.plain.push(place.clone());
                        }
                        false
                    };
                    _ = test.contains(&mut note) || body.contains(&mut note);
                    self.plain.push(index);
                    self.xored.extend((fold.kind() == FoldKind::Xor).then_some(body));
                }
                self.xors.extend((fold.kind() == FoldKind::Xor).then(|| own.clone()));
            }
            _ => {}
        }
        self.plain.push(own);
    }

    fn all(mut self, has_target: bool) -> Vec<Linear> {
        let target = has_target.then(|| Linear::var(TARGET));
        let changes = self
            .xors
            .iter()
            .map(|own| target.iter().cloned().fold(own.clone(), Linear::xor))
            .collect_vec();
        let lowered = self
            .xored
            .iter()
            .cartesian_product(changes)
            .map(|(own, change)| own.clone().xor(change));
        self.plain
            .extend(target.clone().into_iter().chain(lowered.collect_vec()).chain(self.xored));
        // Of those that seem equal, a witness is the one that the facts speak of.
        let rank = |own: &Linear| {
            (
                own.lone_fold().is_none_or(|fold| fold.kind() != FoldKind::First),
                own.size().ilog2() / 2,
            )
        };
        self.plain.into_iter().unique().sorted_by_key(rank).collect()
    }
}

pub(super) struct Planner<'a> {
    pub(super) shape: &'a Shape,
    pub(super) clauses: &'a [Clause],
    pub(super) law: &'a Linear,
    pub(super) has_target: bool,
    /// How many terms are listed for one round.
    pub(super) reach: usize,
    pub(super) budget: &'a Budget,
}

impl<'a> Planner<'a> {
    /// The pieces for the next round of a choice. What the loop runs up to is among them, and so are
    /// the items at the earlier rounds.
    fn pieces(&self, Choice { site, rounds }: &Choice<'_>) -> Vec<Linear> {
        let numbers = (0..self.shape.slots.len() as Var).map(Linear::var);
        let mut pieces = Pieces {
            plain: [1.into(), 2.into()].into_iter().chain(numbers).collect(),
            ..Pieces::default()
        };
        pieces.add_from(self.law);
        for clause in &site.clauses {
            let counters = clause.counters.iter().zip(rounds);
            let span = counters
                .fold(clause.counters[rounds.len()].1.clone(), |span, ((var, _), round)| {
                    span.substituted(*var, round)
                });
            pieces.plain.extend([span.clone() - 1.into(), span.clone(), span.quotient(&2.into())]);
        }
        let ends = self
            .shape
            .rows()
            .flat_map(|(length, ..)| [1, 2].map(|back| Linear::var(length) - back.into()));
        for index in rounds.iter().cloned().chain([0.into(), 1.into()]).chain(ends) {
            pieces.plain.extend(
                (0..self.shape.columns())
                    .map(|column| Function::Item(column, index.clone()).value()),
            );
        }
        pieces.plain.extend(rounds.iter().cloned());
        pieces.all(self.has_target)
    }

    /// The best rounds for the next loop, each with how many tasks it serves. Each task comes with the
    /// rounds that suit it.
    fn best_rounds(
        &self,
        pieces: &[Linear],
        tasks: &[(&Task<'_>, Vec<i32>)],
        count: usize,
    ) -> Result<Vec<(usize, Linear)>> {
        let column = |piece: &Linear| {
            tasks.iter().map(|(task, _)| task.value_of(piece)).collect::<Option<Vec<_>>>()
        };
        let pieces = pieces.iter().filter_map(|piece| Some((piece, column(piece)?)));
        let (pieces, columns): (Vec<_>, Vec<_>) = pieces.unique_by(|own| own.1.clone()).unzip();
        let allowed = tasks.iter().map(|own| &own.1[..]).collect_vec();
        let term = |factors: Vec<i32>| {
            pieces.iter().zip(factors).map(|(piece, factor)| piece.times(factor)).sum()
        };
        let best = best_sums(&columns, &allowed, (self.reach, count), self.budget)?;
        Ok(best.into_iter().map(|(served, factors)| (served, term(factors))).collect())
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
        let mut best: Option<(usize, Choice<'_>)> = None;
        for (most, round) in self.best_rounds(&self.pieces(&choice), &open, count)? {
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
        let has_products =
            self.law.contains(&mut |own| matches!(own.function(), Some(Function::Product(..))));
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
        fastrand::Rng::with_seed(1).shuffle(&mut left);
        while !left.is_empty() {
            let (some, mut best) =
                (&left[..left.len().min(MAX_TASKS)], None::<(usize, Choice<'_>)>);
            for site in &sites {
                let own =
                    self.completed(Choice { site: site.clone(), rounds: Vec::new() }, some)?;
                best = own.filter(|own| best.as_ref().is_none_or(|best| own.0 > best.0)).or(best);
            }
            let Some((_, choice)) = best.filter(|_| chosen.len() < MAX_MOVES) else {
                return Ok(None);
            };
            left.retain(|task| !task.is_served_by(&choice));
            chosen.push(choice);
        }
        // A move that was best at first may do nothing that the later ones do not.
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
