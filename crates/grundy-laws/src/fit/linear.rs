//! Fits a number by a combination of many terms with whole factors: any of the lightest, and up to two others.
//!
//! It works modulo a prime. Random vectors that are blind to the light terms and to the target reduce
//! each other term to a few numbers, and two terms can complete the combination only if those are parallel.

use foldhash::HashMap;
use grundy_terms::compose::{divided, linear};

use super::Fit;
use super::bank::Bank;
use super::column::Column;

const PRIME: i64 = (1 << 31) - 1;
/// The most points and light terms that are used, and the most choices of other terms that are solved.
const MAX_POINTS: usize = 144;
const MAX_LIGHT: usize = 36;
const MAX_TRIES: usize = 24;
/// The largest factor, and the divisors that a whole combination may have.
const MAX_FACTOR: i64 = 100;
const DIVISORS: [i64; 5] = [1, 2, 3, 4, 6];

fn inverse(number: i64) -> i64 {
    let step = |power: i64, bit: u32| {
        power * power % PRIME * number.pow(((PRIME - 2) >> bit & 1) as u32) % PRIME
    };
    (0..31).rev().fold(1, step)
}

/// Takes from a vector this multiple of another.
fn subtract(vector: &mut [i64], factor: i64, other: &[i64]) {
    vector
        .iter_mut()
        .zip(other)
        .for_each(|(own, other)| *own = (*own - factor * other).rem_euclid(PRIME));
}

fn dot(vector: &[i64], column: &Column, points: &[usize]) -> i64 {
    let products =
        vector.iter().zip(points).map(|(own, &point)| i128::from(own * i64::from(column[point])));
    products.sum::<i128>().rem_euclid(PRIME.into()) as i64
}

/// Makes the vectors blind to a column, and takes out the one that sees it, unless none does.
fn blind(vectors: &mut Vec<Vec<i64>>, column: &Column, points: &[usize]) -> Option<Vec<i64>> {
    let pivot =
        vectors.swap_remove(vectors.iter().position(|vector| dot(vector, column, points) != 0)?);
    let scale = inverse(dot(&pivot, column, points));
    for vector in vectors {
        let factor = dot(vector, column, points) * scale % PRIME;
        subtract(vector, factor, &pivot);
    }
    Some(pivot)
}

/// The lightest combination that is found to equal the targets at these points.
pub(super) fn combination(bank: &Bank, targets: &Column, all: &[usize]) -> Option<Fit> {
    let (points, mut random) = (&all[..all.len().min(MAX_POINTS)], fastrand::Rng::with_seed(0));
    let count = MAX_LIGHT.min(points.len() / 3);
    let mut vectors = Vec::from_iter(
        (0..count + 4).map(|_| Vec::from_iter(points.iter().map(|_| random.i64(0..PRIME)))),
    );
    let ones = [1; super::bits::POINTS];
    let mut basis = vec![(None, blind(&mut vectors, &ones, points)?)];
    for term in 0..bank.entries.len().min(4 * MAX_LIGHT) {
        if vectors.len() > 3 {
            basis.extend(
                blind(&mut vectors, &bank.columns[term], points).map(|pivot| (Some(term), pivot)),
            );
        }
    }
    let solved = |others: &[usize]| {
        let (mut vectors, mut basis) = (vectors.clone(), basis.clone());
        for &term in others {
            basis.push((Some(term), blind(&mut vectors, &bank.columns[term], points)?));
        }
        // Each pivot is blind to the columns before its own, so the factors follow from the last back.
        let (column, mut factors) =
            (|term: Option<usize>| term.map_or(&ones, |term| &bank.columns[term]), Vec::new());
        for (term, pivot) in basis.iter().rev() {
            let taken = factors
                .iter()
                .map(|&(other, factor)| factor * dot(pivot, column(other), points) % PRIME);
            let rest = (dot(pivot, targets, points) - taken.sum::<i64>()).rem_euclid(PRIME);
            factors.push((*term, rest * inverse(dot(pivot, column(*term), points)) % PRIME));
        }
        DIVISORS.into_iter().find_map(|divisor| whole(&factors, divisor, bank, targets, all))
    };
    let mut blinded = vectors.clone();
    let Some(seeing) = blind(&mut blinded, targets, points) else { return solved(&[]) };
    let (mut directions, mut choices) = (HashMap::<i64, (usize, i64)>::default(), Vec::new());
    for (term, column) in bank.columns.iter().enumerate() {
        match [&blinded[0], &blinded[1], &seeing].map(|vector| dot(vector, column, points)) {
            [0, 0, 0] => {}
            [0, 0, _] => choices.push(vec![term]),
            [first, second, seen] => {
                let scale = inverse(first);
                let own = (term, seen * scale % PRIME);
                let (other, height) = *directions.entry(second * scale % PRIME).or_insert(own);
                choices.extend((height != own.1).then(|| vec![other, term]));
            }
        }
        if choices.len() >= MAX_TRIES {
            break;
        }
    }
    choices.iter().filter_map(|others| solved(others)).min_by_key(|fit| fit.weight)
}

/// The combination with these factors, if they are small once multiplied by the divisor, and it is exact.
fn whole(
    factors: &[(Option<usize>, i64)],
    divisor: i64,
    bank: &Bank,
    targets: &Column,
    points: &[usize],
) -> Option<Fit> {
    let (mut multiples, mut constant) = (Vec::new(), 0);
    for &(term, factor) in factors {
        match (term, (factor * divisor + MAX_FACTOR) % PRIME - MAX_FACTOR) {
            (_, factor) if factor > MAX_FACTOR => return None,
            (None, factor) => constant = factor,
            (Some(term), factor) => multiples.extend((factor != 0).then_some((factor, term))),
        }
    }
    let total = |point: usize| {
        multiples
            .iter()
            .map(|&(factor, term)| factor * i64::from(bank.columns[term][point]))
            .sum::<i64>()
    };
    let price = |factor: i64| 2 * (factor.unsigned_abs() + 1).ilog2();
    let weights = multiples.iter().map(|&(factor, term)| bank.entries[term].weight + price(factor));
    let terms = multiples.iter().map(|&(factor, term)| (factor, bank.entries[term].term.clone()));
    let fit = Fit {
        term: divided(linear(terms, constant), divisor),
        weight: weights.sum::<u32>() + price(constant) + price(divisor - 1),
    };
    points
        .iter()
        .all(|&point| total(point) + constant == divisor * i64::from(targets[point]))
        .then_some(fit)
}
