//! Proposes what a proof needs before any law: a domain that play stays in, and a ranking on it.

use foldhash::HashSet;
use grundy_core::logic::{Column, Function, Linear, Point, Prop, Var};
use grundy_rules::{Shape, Slot, WideLogic};
use itertools::Itertools;
use num_bigint::BigInt;

use super::samples::Samples;

/// The most measures in a ranking, and the most moves that it is fitted on.
const LONGEST: usize = 6;
const MAX_STEPS: usize = 3000;

fn item(column: Column, index: Linear) -> Linear {
    Function::Item(column, index).value()
}

fn naturals(shape: &Shape) -> Vec<Linear> {
    (0..)
        .zip(&shape.slots)
        .filter(|own| *own.1 != Slot::Flag)
        .map(|own| Linear::var(own.0))
        .collect()
}

/// Each column, with the length of its row and whether that is a bag.
fn columns(shape: &Shape) -> impl Iterator<Item = (Column, Linear, bool)> {
    let of_row = |(length, columns, is_sorted): (Var, std::ops::Range<Column>, bool)| {
        columns.map(move |column| (column, Linear::var(length), is_sorted))
    };
    shape.rows().flat_map(of_row)
}

/// The conditions that hold wherever play has been seen to go. `valid` is the rules' own, as one on positions.
pub(super) fn domain(logic: &WideLogic, valid: Option<Prop>, samples: &Samples<'_>) -> Vec<Prop> {
    let reached = samples.all.iter().map(|own| &own.point).chain(samples.steps().map(|own| own.1));
    let reached: HashSet<&Point> = reached.collect();
    let holds = |condition: &Prop| reached.iter().all(|point| condition.at(*point) == Some(true));
    let mut choices: Vec<Vec<Prop>> = vec![vec![!logic.is_over.clone()]];
    match valid {
        Some(Prop::And(all)) => choices.extend(all.into_iter().map(|own| vec![own])),
        other => choices.push(other.into_iter().collect()),
    }
    // Of each list, the first that holds is the strongest.
    let numbers = naturals(&logic.position);
    for number in &numbers {
        choices
            .push((1..=4).rev().map(|least| Prop::at_most(least.into(), number.clone())).collect());
    }
    for (low, high) in numbers.iter().cartesian_product(&numbers).filter(|(low, high)| low != high)
    {
        choices.push([Prop::less, Prop::at_most].map(|is| is(low.clone(), high.clone())).into());
    }
    for (column, length, _) in columns(&logic.position) {
        let none = |is_unfit: &dyn Fn(Linear) -> Prop| {
            Prop::at_most(
                Linear::count(length.clone(), |index| is_unfit(item(column, index))),
                0.into(),
            )
        };
        choices.push(vec![none(&|own| Prop::equal(own, 0.into()))]);
        choices.push(vec![none(&|own| Prop::less(1.into(), own))]);
    }
    let chosen = choices.into_iter().filter_map(|own| own.into_iter().find(holds));
    chosen.filter(|own| *own != Prop::Const(true)).unique().collect()
}

/// What may fall as play goes on, the plainest first. Play that counts upwards may go as far as `limit`.
fn measures(shape: &Shape, limit: u64) -> Vec<Linear> {
    let totals =
        columns(shape).map(|(column, length, _)| Linear::sum(length, |index| item(column, index)));
    let plain = (0..shape.slots.len() as Var).map(Linear::var).chain(totals).collect_vec();
    let mut all = plain.clone();
    all.extend(plain.iter().cloned().array_combinations().map(|[one, other]| one + other));
    all.extend(plain.iter().cloned().array_combinations().map(|[a, b, c]| a + b + c));
    all.push(plain.iter().cloned().sum());
    for (one, other) in plain.iter().cartesian_product(&plain).filter(|(one, other)| one != other) {
        all.extend([one.clone() - other.clone(), one.times(2) + other.clone()]);
    }
    all.extend(plain.iter().map(|own| Linear::from(limit) - own.clone()));
    all.extend(naturals(shape).into_iter().reduce(Linear::max_with));
    for (column, length, _) in columns(shape).filter(|own| !own.2) {
        for is_rising in [true, false] {
            let weight = |index: &Linear| {
                if is_rising { index.clone() + 1.into() } else { length.clone() - index.clone() }
            };
            all.push(Linear::sum(length.clone(), |index| {
                weight(&index).product(&item(column, index))
            }));
        }
    }
    all
}

/// A ranking that falls at each move of the samples.
pub(super) fn ranking(shape: &Shape, limit: u64, samples: &Samples<'_>) -> Option<Vec<Linear>> {
    let (measures, mut ranking) = (measures(shape, limit), Vec::new());
    let mut left = samples.steps().collect_vec();
    fastrand::Rng::with_seed(1).shuffle(&mut left);
    left.truncate(MAX_STEPS);
    while !left.is_empty() || ranking.is_empty() {
        let level_under = |measure: &Linear| {
            let at = |point: &Point| Some(measure.at(point)?.max(BigInt::ZERO));
            left.iter().try_fold(Vec::new(), |mut level, &(from, to)| {
                let (before, after) = (at(&samples.all[from].point)?, at(to)?);
                level.extend((after == before).then_some((from, to)));
                (after <= before).then_some(level)
            })
        };
        let mut best: Option<(Vec<_>, &Linear)> = None;
        for measure in &measures {
            let level = level_under(measure)
                .filter(|own| best.as_ref().is_none_or(|best| own.len() < best.0.len()));
            best = level.map(|own| (own, measure)).or(best);
            if best.as_ref().is_some_and(|best| best.0.is_empty()) {
                break;
            }
        }
        let (level, measure) =
            best.filter(|best| best.0.len() < left.len().max(1) && ranking.len() < LONGEST)?;
        ranking.push(measure.clone());
        left = level;
    }
    Some(ranking)
}
