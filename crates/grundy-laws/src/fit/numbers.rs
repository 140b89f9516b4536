//! Fits a number by a term, or by the sum, difference, xor, quotient or remainder of two, or by
//! a combination of more.

use foldhash::HashMap;
use grundy_terms::compose::linear;
use grundy_terms::{Op, Term, binary};

use super::Fit;
use super::bank::{Bank, Entry};
use super::bits::{Bits, POINTS};
use super::column::Column;
use super::linear::combination;
use super::threads::vectorised;
use super::tree::Flat;

/// The points by which the second of two terms is looked up.
const KEYS: usize = 24;
/// How many of the lightest positive terms are tried as a divisor.
const DIVISORS: usize = 12;

pub(super) struct Numbers<'a> {
    targets: &'a Column,
    bank: &'a Bank,
}

fn weight_of(constant: i32) -> u32 {
    if constant == 0 { 0 } else { 2 + constant.unsigned_abs().ilog2() }
}

impl<'a> Numbers<'a> {
    pub(super) fn new(targets: &'a Column, bank: &'a Bank) -> Self {
        Self { targets, bank }
    }

    /// The terms, perhaps with a constant added, that equal the target most often, the best first. Each
    /// is right at many points where those before it are wrong.
    pub(super) fn nearest(&self, care: Bits) -> Vec<Fit> {
        const COUNT: usize = 3;
        const SCALE: f32 = 64.0;
        // A point says more if its target is rare.
        let mut counts: HashMap<i32, f32> = HashMap::default();
        care.points().for_each(|point| *counts.entry(self.targets[point]).or_default() += 1.0);
        let mut worth: Column = std::array::from_fn(|point| match care.has(point) {
            true => {
                (SCALE * (2.0 * care.count() as f32 / counts[&self.targets[point]]).log2()) as i32
            }
            false => 0,
        });
        let mut found = Vec::new();
        for _ in 0..COUNT {
            let score = |&(term, offset): &(usize, i32)| {
                let (column, mut total) = (&self.bank.columns[term], 0);
                vectorised(
                    #[inline(always)]
                    || {
                        for i in 0..POINTS {
                            total += worth[i]
                                & -i32::from(column[i].wrapping_add(offset) == self.targets[i]);
                        }
                    },
                );
                total
                    - 8 * SCALE as i32 * (self.bank.entries[term].weight + weight_of(offset)) as i32
            };
            let all = (0..self.bank.entries.len())
                .flat_map(|term| [0, 1, -1].map(|offset| (term, offset)));
            let Some((term, offset)) = all.rev().max_by_key(score) else { break };
            (0..POINTS)
                .filter(|&i| self.bank.columns[term][i] + offset == self.targets[i])
                .for_each(|i| worth[i] /= 4);
            let Entry { term, weight, .. } = &self.bank.entries[term];
            found.push(Fit {
                term: linear([(1, term.clone())], offset.into()),
                weight: weight + weight_of(offset),
            });
        }
        found
    }

    /// How far the target is above `value` at each point, if that is always the same.
    fn offset(&self, points: &[usize], value: impl Fn(usize) -> i32) -> Option<i32> {
        let gap = |&point: &usize| self.targets[point].wrapping_sub(value(point));
        Some(gap(&points[0])).filter(|&first| points.iter().all(|point| gap(point) == first))
    }

    fn pair(&self, points: &[usize], heaviest: u32) -> Option<Fit> {
        let (bank, keys) = (self.bank, &points[..points.len().min(KEYS)]);
        let shape = |value: &dyn Fn(usize) -> i32| {
            let mix = |hash: u64, &point: &usize| {
                (hash ^ u64::from(value(point).wrapping_sub(value(keys[0])) as u32))
                    .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                    .rotate_left(23)
            };
            keys.iter().fold(1, mix)
        };
        let (mut known, mut best) = (HashMap::<u64, usize>::default(), None::<Fit>);
        for (second, b) in bank.columns.iter().enumerate() {
            let heaviest = best.as_ref().map_or(heaviest, |fit| fit.weight - 1);
            if bank.entries[second].weight + 4 > heaviest {
                break;
            }
            known.entry(shape(&|i| b[i])).or_insert(second);
            for signs in [Some((1, 1)), Some((1, -1)), Some((-1, 1)), None] {
                let wanted = |i: usize| {
                    signs.map_or(self.targets[i] ^ b[i], |(own, other): (i32, i32)| {
                        self.targets[i].wrapping_sub(other * b[i]).wrapping_mul(own)
                    })
                };
                let Some(&first) = known.get(&shape(&wanted)) else { continue };
                let a = &bank.columns[first];
                let value =
                    |i: usize| signs.map_or(a[i] ^ b[i], |(own, other)| own * a[i] + other * b[i]);
                let Some(offset) = self.offset(points, value) else { continue };
                let [first, second] = [first, second].map(|term| &bank.entries[term]);
                let weight = first.weight + second.weight + 2 + weight_of(offset);
                if weight <= best.as_ref().map_or(heaviest, |fit| fit.weight - 1) {
                    let (a, b) = (first.term.clone(), second.term.clone());
                    let term = match signs {
                        Some((own, other)) => {
                            linear([(own.into(), a), (other.into(), b)], offset.into())
                        }
                        None => linear([(1, a.with(Op::BitXor, b))], offset.into()),
                    };
                    best = Some(Fit { term, weight });
                }
            }
        }
        best
    }

    /// The lightest quotient or remainder of any term by a light one.
    fn division(&self, points: &[usize], heaviest: u32) -> Option<Fit> {
        let terms = || self.bank.entries.iter().zip(&self.bank.columns);
        let mut best = None::<Fit>;
        for (divisor, b) in terms().filter(|(entry, _)| entry.least > 0).take(DIVISORS) {
            for (op, more) in [(Op::Modulo, 2), (Op::Divide, 4)] {
                let heaviest = best.as_ref().map_or(heaviest, |fit| fit.weight - 1);
                let weight = |dividend: &Entry| dividend.weight + divisor.weight + more;
                let agrees = |a: &Column| {
                    points.iter().all(|&i| {
                        binary(op, a[i].into(), b[i].into()) == Some(self.targets[i].into())
                    })
                };
                let found = terms()
                    .take_while(|(entry, _)| weight(entry) <= heaviest)
                    .find(|(_, a)| agrees(a));
                if let Some((dividend, _)) = found {
                    let term = dividend.term.clone().with(op, divisor.term.clone());
                    best = Some(Fit { term, weight: weight(dividend) });
                }
            }
        }
        best
    }
}

impl Flat for Numbers<'_> {
    fn fit(&self, care: Bits, mut heaviest: u32, reach: usize) -> Option<Fit> {
        let points: Vec<usize> = care.points().collect();
        if let Some(constant) = points.first().and_then(|_| self.offset(&points, |_| 0)) {
            return Some(Fit { term: Term::Int(constant.into()), weight: weight_of(constant) / 2 });
        }
        let mut best = None;
        for (entry, column) in self.bank.entries.iter().zip(&self.bank.columns).take(reach / 4) {
            if entry.weight > heaviest || points.is_empty() {
                break;
            }
            if let Some(offset) = self
                .offset(&points, |i| column[i])
                .filter(|&offset| entry.weight + weight_of(offset) <= heaviest)
            {
                let weight = entry.weight + weight_of(offset);
                best = Some(Fit { term: linear([(1, entry.term.clone())], offset.into()), weight });
                heaviest = weight - 1;
            }
        }
        if reach == usize::MAX && !points.is_empty() {
            let pair = self.pair(&points, heaviest);
            let heaviest = pair.as_ref().map_or(heaviest, |fit| fit.weight - 1);
            let many = || {
                combination(self.bank, self.targets, &points).filter(|fit| fit.weight <= heaviest)
            };
            self.division(&points, heaviest).or(pair).or(best).or_else(many)
        } else {
            best
        }
    }

    fn information(&self, care: Bits) -> u32 {
        let mut counts: HashMap<i32, u32> = HashMap::default();
        care.points().for_each(|point| *counts.entry(self.targets[point]).or_default() += 1);
        let all = f64::from(care.count());
        let mut counts: Vec<f64> = counts.into_values().map(f64::from).collect();
        counts.sort_by(f64::total_cmp);
        counts.into_iter().map(|count| count * (all / count).log2()).sum::<f64>() as u32
    }
}
