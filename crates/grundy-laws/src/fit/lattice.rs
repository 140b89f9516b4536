//! Fits a truth that repeats in each of two or three directions, by a short list of remainders.

use std::collections::BTreeMap;

use grundy_core::{Budget, Result};
use grundy_terms::compose::{among, not};
use grundy_terms::{Interpreter, Op, Term};

use super::exceptions::small;
use super::{Data, Fit};

/// The most remainders in a list, and the most points that are used.
const MAX_LISTED: usize = 24;
const MAX_POINTS: usize = 6000;

pub(super) fn lattice(data: &Data<'_>, budget: &Budget) -> Result<Vec<Fit>> {
    let numbers: Vec<Term> = data.numbers().into_iter().map(Term::Argument).collect();
    let mut systems = vec![numbers.clone()];
    let longest = match &numbers[..] {
        _ if !data.is_truth => return Ok(Vec::new()),
        [a, b] => {
            let (least, greatest) =
                (a.clone().with(Op::Min, b.clone()), a.clone().with(Op::Max, b.clone()));
            systems.push(vec![least, greatest]);
            24
        }
        [_, _, _] => 8,
        _ => return Ok(Vec::new()),
    };
    systems.iter().filter_map(|axes| along(axes, longest, data, budget).transpose()).collect()
}

fn along(axes: &[Term], longest: i64, data: &Data<'_>, budget: &Budget) -> Result<Option<Fit>> {
    let (mut interpreter, small) = (Interpreter::default(), small(data));
    let mut points: Vec<(Vec<i64>, bool)> = Vec::new();
    for point in
        (0..data.points.len()).filter(|&point| data.height(point) >= small).take(MAX_POINTS)
    {
        let place = axes.iter().map(|axis| interpreter.at(axis, data.points[point]));
        let Some(place) = place.collect() else { return Ok(None) };
        points.push((place, data.targets[point] != 0));
    }
    let mut choices: Vec<Vec<i64>> = (0..longest.pow(axes.len() as u32))
        .map(|code| (0..axes.len() as u32).map(|i| code / longest.pow(i) % longest + 1).collect())
        .collect();
    choices.sort_by_key(|periods| periods.iter().product::<i64>());
    for periods in choices {
        budget.check()?;
        let mut cells = BTreeMap::new();
        let agrees = points.iter().all(|(place, truth)| {
            let cell: Vec<i64> = place
                .iter()
                .zip(&periods)
                .filter(|&(_, &period)| period > 1)
                .map(|(x, period)| x.rem_euclid(*period))
                .collect();
            cells.entry(cell).or_insert(*truth) == truth
        });
        if agrees && 4 * cells.len() < points.len() {
            return Ok(listing(axes, periods, cells));
        }
    }
    Ok(None)
}

/// The true cells or the false ones, whichever are fewer, unless they are too many to list.
fn listing(axes: &[Term], periods: Vec<i64>, cells: BTreeMap<Vec<i64>, bool>) -> Option<Fit> {
    let listed = 2 * cells.values().filter(|&&truth| truth).count() <= cells.len();
    let cells: Vec<Vec<i64>> =
        cells.into_iter().filter(|&(_, truth)| truth == listed).map(|(cell, _)| cell).collect();
    let phases: Vec<Term> = axes
        .iter()
        .zip(periods)
        .filter(|&(_, period)| period > 1)
        .map(|(axis, period)| axis.clone().with(Op::Modulo, period))
        .collect();
    let term = (!phases.is_empty() && (1..=MAX_LISTED).contains(&cells.len()))
        .then(|| among(&phases, &cells))?;
    Some(Fit { term: if listed { term } else { not(term) }, weight: 16 + cells.len() as u32 })
}

#[cfg(test)]
mod tests {
    use grundy_core::{ErrorKind, Kind};

    use grundy_terms::Value;

    use super::*;

    #[test]
    fn a_lattice_is_found_unless_the_work_is_cancelled() {
        let pairs = || (0..900i64).map(|i| [i / 30, i % 30]);
        let points: Vec<[Value; 2]> = pairs().map(|pair| pair.map(Value::Int)).collect();
        let data = Data {
            kinds: &[Kind::Natural, Kind::Natural],
            points: points.iter().map(|point| &point[..]).collect(),
            targets: pairs().map(|[a, b]| i64::from(a % 3 == 1 && b % 2 == 0)).collect(),
            is_truth: true,
            alphabet: &[],
            hints: &[],
            mentioned: &[],
        };
        let budget = Budget::new(0);
        let found = lattice(&data, &budget).unwrap();
        assert_eq!(data.mismatches(&found[0].term).next(), None);
        budget.cancel();
        assert_eq!(lattice(&data, &budget).unwrap_err().kind(), ErrorKind::Interrupted);
    }
}
