//! Finds a short sum of some columns that has an allowed value in as many rows as it can.
//!
//! Short sums are listed. A longer one is two of those, which are matched on a few random rows.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use grundy_core::{Budget, Result};
use itertools::Itertools;

/// What one column in a sum weighs, in rows per thousand.
const PRICE: usize = 12;
/// On how many rows two sums are matched, how often, and how many of the matches are then tried.
const SEEDS: usize = 4;
const MATCHINGS: usize = 60;
const MAX_MATCHES: usize = 30;

struct Sum {
    factors: Vec<i32>,
    values: Vec<i32>,
}

impl Sum {
    fn size(&self) -> usize {
        self.factors.iter().map(|factor| factor.unsigned_abs() as usize).sum()
    }

    fn plus(&self, other: &Self) -> Self {
        let added = |own: &[i32], more: &[i32]| {
            own.iter().zip(more).map(|(a, b)| a.wrapping_add(*b)).collect()
        };
        Self {
            factors: added(&self.factors, &other.factors),
            values: added(&self.values, &other.values),
        }
    }
}

/// About `reach` sums from the shortest up, one for each vector of values.
fn listed(columns: &[Vec<i32>], rows: usize, reach: usize, budget: &Budget) -> Result<Vec<Sum>> {
    let single = |((place, column), sign): ((usize, &Vec<i32>), i32)| Sum {
        factors: (0..columns.len()).map(|own| if own == place { sign } else { 0 }).collect(),
        values: column.iter().map(|value| sign * value).collect(),
    };
    let singles = columns.iter().enumerate().cartesian_product([1, -1]).map(single).collect_vec();
    let mut sums = vec![Sum { factors: vec![0; columns.len()], values: vec![0; rows] }];
    let (mut seen, mut next) = (HashSet::from_iter([sums[0].values.clone()]), 0);
    while next < sums.len() && sums.len() < reach {
        budget.check()?;
        let longer = singles.iter().map(|single| sums[next].plus(single)).collect_vec();
        sums.extend(longer.into_iter().filter(|own| seen.insert(own.values.clone())));
        next += 1;
    }
    Ok(sums)
}

/// The shortest sums of two that have these values in these rows.
fn matched(sums: &[Sum], seeds: [(usize, i32); SEEDS]) -> impl Iterator<Item = Sum> {
    let shortest: HashMap<_, _> =
        sums.iter().rev().map(|own| (seeds.map(|(row, _)| own.values[row]), own)).collect();
    let partner = move |own: &Sum| {
        shortest.get(&seeds.map(|(row, due)| due.wrapping_sub(own.values[row]))).copied()
    };
    let pairs = sums.iter().filter_map(move |own| Some((own, partner(own)?)));
    pairs
        .k_smallest_by_key(MAX_MATCHES, |(own, other)| own.size() + other.size())
        .map(|(own, other)| own.plus(other))
}

/// The best so many, each as how many rows it serves and the factor of each column. A row's allowed values rise.
pub(super) fn best_sums(
    columns: &[Vec<i32>],
    allowed: &[&[i32]],
    (reach, count): (usize, usize),
    budget: &Budget,
) -> Result<Vec<(usize, Vec<i32>)>> {
    let (mut sums, mut random) =
        (listed(columns, allowed.len(), reach, budget)?, fastrand::Rng::with_seed(1));
    let served = |sum: &Sum| {
        sum.values.iter().zip(allowed).filter(|(own, all)| all.binary_search(own).is_ok()).count()
    };
    let (mut longer, is_done) = (Vec::new(), sums.iter().any(|sum| served(sum) == allowed.len()));
    for _ in (0..MATCHINGS).filter(|_| !is_done && allowed.len() >= 2 * SEEDS) {
        budget.check()?;
        let rows = [(); SEEDS].map(|()| random.usize(..allowed.len()));
        longer.extend(matched(
            &sums,
            rows.map(|row| (row, allowed[row][random.usize(..allowed[row].len())])),
        ));
    }
    sums.extend(longer.into_iter().unique_by(|own| own.values.clone()));
    budget.spend((sums.len() * (allowed.len() / 4 + MATCHINGS)) as u64);
    let ranked =
        sums.iter().enumerate().map(|(place, sum)| (served(sum), place)).filter(|own| own.0 > 0);
    let worth = |&(served, place): &(usize, usize)| {
        (
            (served * 1000 / allowed.len() + 200).saturating_sub(PRICE * sums[place].size()),
            Reverse(place),
        )
    };
    Ok(ranked
        .k_largest_by_key(count, worth)
        .map(|(served, place)| (served, sums[place].factors.clone()))
        .collect())
}
