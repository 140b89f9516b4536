//! Laws in parameters: finds the period in one number with the others fixed, and then a term for that.

use std::collections::BTreeMap;

use grundy_core::{Budget, Result};
use grundy_terms::{Op, Term, Value};

use super::bank::Bank;
use super::grammar::Facts;
use super::leaves::leaves;
use super::{Data, EFFORTS};

/// The longest period, the most points that are used, and the fewest different periods.
const MAX_PERIOD: i64 = 200;
const MAX_POINTS: usize = 30_000;
const MIN_PERIODS: usize = 3;
/// How many terms for the period are followed.
const MAX_TERMS: usize = 2;

/// The least period of some targets, by their numbers, if enough of them bear it out. It passes over the
/// first few, which are often exceptions.
fn period(line: &BTreeMap<i64, i64>) -> Option<i64> {
    let later = || line.iter().skip(line.len() / 8);
    let first = *later().next()?.1;
    (2..=MAX_PERIOD.min(line.len() as i64)).find(|&period| {
        let (mut cycle, mut repeats) = (vec![None; period as usize], [0; 2]);
        let agrees = later().all(|(number, &target)| {
            let earlier = cycle[number.rem_euclid(period) as usize].replace(target);
            repeats[usize::from(target == first)] += i64::from(earlier.is_some());
            earlier.is_none_or(|earlier| earlier == target)
        });
        agrees && repeats.iter().all(|&count| count > 1) && 2 * (repeats[0] + repeats[1]) > period
    })
}

/// Terms for a period in some argument, and for that argument's remainder and quotient by it.
pub(super) fn phases(data: &Data<'_>, budget: &Budget) -> Result<Vec<Term>> {
    let mut found = Vec::new();
    for place in (0..data.kinds.len())
        .filter(|_| data.has_only_numbers() && (2..=4).contains(&data.kinds.len()))
    {
        let mut lines: BTreeMap<Vec<Value>, BTreeMap<i64, i64>> = BTreeMap::new();
        for (point, &target) in data.points.iter().zip(&data.targets).take(MAX_POINTS) {
            let mut others = point.to_vec();
            let number = std::mem::replace(&mut others[place], Value::Int(0)).int();
            lines.entry(others).or_default().insert(number, target);
        }
        let (points, targets): (Vec<_>, Vec<_>) =
            lines.iter().filter_map(|(others, line)| Some((&others[..], period(line)?))).unzip();
        if foldhash::HashSet::from_iter(&targets).len() < MIN_PERIODS {
            continue;
        }
        let periods = Data { points, targets, is_truth: false, ..*data };
        let (points, facts) =
            (periods.select(&[]), Facts { parameters: data.numbers(), ..Facts::default() });
        let bank = Bank::new(
            &periods,
            leaves(&periods, &points, (&facts, EFFORTS[0].reach), &[], budget)?,
            3 * EFFORTS[0].terms,
            budget,
        )?;
        // For some parameters the least period only divides the usual one, or follows another law.
        let hits = |term: usize| {
            points
                .iter()
                .zip(&bank.columns[term])
                .filter(|&(&point, &own)| periods.targets[point] == own.into())
                .count()
        };
        let mut ranked = Vec::from_iter(
            (0..bank.entries.len())
                .map(|term| (hits(term), term))
                .filter(|&(hits, _)| hits >= MIN_PERIODS.max(points.len() / 4)),
        );
        ranked.sort_by_key(|&(hits, term)| (std::cmp::Reverse(hits), term));
        for (_, term) in ranked.into_iter().take(MAX_TERMS) {
            let period = &bank.entries[term].term;
            found.extend(
                [Op::Modulo, Op::Divide].map(|op| Term::Argument(place).with(op, period.clone())),
            );
            found.push(period.clone());
        }
    }
    Ok(found)
}
