//! Looks through far more conditions than can be kept, for those that say most about the target.

use std::sync::LazyLock;

use grundy_core::{Budget, Result};
use grundy_terms::Op;

use super::bank::Bank;
use super::bits::{Bits, POINTS};
use super::column::{Column, floor_quotient};
use super::conditions::{Condition, Test};
use super::threads::{map_each, vectorised};

/// The points of a first look, the share of their bits that must be explained, and how many pass.
const GLANCE: usize = 128;
const MIN_SHARE: f32 = 0.06;
const MAX_PASSED: usize = 4000;
/// How many bits of gain a unit of weight is worth.
const PRICE: f32 = 2.0;
/// How many terms are held against their partners between looks at the best so far.
const BATCH: usize = 512;

static SPREADS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    (0..=POINTS).map(|count| count as f32 * (count.max(1) as f32).log2()).collect()
});

/// The bits that it takes to say which `true` of `all` points are.
fn bits([truths, all]: [u32; 2]) -> f32 {
    SPREADS[all as usize] - SPREADS[truths as usize] - SPREADS[(all - truths) as usize]
}

/// The bits that are saved by telling a part of the points from the rest. A side that is settled
/// counts for more, since a law can begin with it.
fn gain(part: [u32; 2], whole: [u32; 2]) -> f32 {
    let sides = [part, [whole[0] - part[0], whole[1] - part[1]]].map(bits);
    (bits(whole) - sides[0] - sides[1]) * if sides.contains(&0.0) { 1.5 } else { 1.0 }
}

/// The same for a set, within some points.
#[inline(always)]
fn gain_of(set: Bits, truths: Bits, care: Bits) -> f32 {
    gain(
        [(set & care & truths).count(), (set & care).count()],
        [(care & truths).count(), care.count()],
    )
}

/// How many points of a first look have `a < b`, and how many `a == b`, plus 256 for each true one.
#[inline(always)]
fn glance(a: &Column, b: impl Fn(usize) -> i32, marks: &[i32; GLANCE]) -> [usize; 2] {
    let (mut less, mut equal) = (0, 0);
    for point in 0..GLANCE {
        less += -i32::from(a[point] < b(point)) & marks[point];
        equal += -i32::from(a[point] == b(point)) & marks[point];
    }
    [less as usize, equal as usize]
}

/// A first look at conditions.
struct Screen<'a> {
    bank: &'a Bank,
    /// 1 for each point, and 256 more for a true one.
    marks: [i32; GLANCE],
    /// The gain of a condition, by the total of the marks where it holds.
    gains: Vec<f32>,
    /// The score that passes.
    least: f32,
}

impl Screen<'_> {
    /// The conditions on a term, alone or with one of the first so many, that pass.
    #[inline(always)]
    fn passing(&self, term: usize, partners: usize) -> Vec<(f32, Condition, u32)> {
        let (own, weight, mut found) =
            (&self.bank.columns[term], self.bank.entries[term].weight, Vec::new());
        let mut offer = |total: usize, weight: u32, condition: &dyn Fn() -> Condition| {
            let score = self.gains[total] - PRICE * GLANCE as f32 / POINTS as f32 * weight as f32;
            found.extend((score > self.least).then(|| (score, condition(), weight)));
        };
        for (other, column) in self.bank.columns[..partners].iter().enumerate() {
            let [less, equal] = glance(own, |point| column[point], &self.marks);
            if self.gains[less].max(self.gains[equal]).max(self.gains[less + equal]) > self.least {
                let weight = weight + self.bank.entries[other].weight;
                offer(equal, weight + 1, &|| Condition::Pair(Op::Equal, other, term));
                offer(less, weight + 2, &|| Condition::Pair(Op::LessOrEqual, other, term));
                offer(less + equal, weight + 2, &|| Condition::Pair(Op::LessOrEqual, term, other));
            }
        }
        for number in 0..4 {
            let [less, equal] = glance(own, |_| number, &self.marks);
            offer(equal, weight + 1 + number.min(2) as u32, &|| {
                Condition::Test(Test::Equal(number), term)
            });
            offer(less, weight + 3, &|| Condition::Test(Test::AtMost(number - 1), term));
        }
        for (modulus, rests, more) in [(2, 1, 3), (3, 3, 5), (4, 4, 5)] {
            for rest in 0..rests {
                let whole = |point: usize| floor_quotient(own[point], modulus) * modulus + rest;
                offer(glance(own, whole, &self.marks)[1], weight + more, &|| {
                    Condition::Test(Test::Leaves(modulus, rest), term)
                });
            }
        }
        found
    }
}

/// The best conditions, with their weights, among a light test of each term and about `pairs` comparisons.
pub(super) fn screen(
    bank: &Bank,
    truths: Bits,
    pairs: usize,
    budget: &Budget,
) -> Result<Vec<(Condition, u32)>> {
    let marks = std::array::from_fn(|point| 1 + 256 * i32::from(truths.has(point)));
    let whole = [(truths & Bits::first(GLANCE)).count(), GLANCE as u32];
    let gain_by = |total: u32| match [total / 256, total % 256] {
        [truths, all] if truths <= all && all - truths <= whole[1] - whole[0] => {
            gain([truths, all], whole)
        }
        _ => 0.0,
    };
    let gains = (0..256 * (whole[0] + 1)).map(gain_by).collect();
    let (mut screen, mut passed) =
        (Screen { bank, marks, gains, least: MIN_SHARE * bits(whole) }, Vec::new());
    // Each term is held against the lighter ones with which it weighs no more than this.
    let partners = |term: usize, heaviest: u32| {
        bank.up_to_weight(heaviest.saturating_sub(bank.entries[term].weight)).min(term)
    };
    let count =
        |heaviest| (0..bank.entries.len()).map(|term| partners(term, heaviest)).sum::<usize>();
    let heaviest = (0..40).take_while(|&heaviest| count(heaviest) <= pairs).last().unwrap_or(0);
    budget.spend((count(heaviest) + 16 * bank.entries.len()) as u64);
    for terms in Vec::from_iter(0..bank.entries.len()).chunks(BATCH) {
        let passing = |&term: &usize| {
            vectorised(
                #[inline(always)]
                || screen.passing(term, partners(term, heaviest)),
            )
        };
        let found = map_each(terms, budget, passing)?;
        passed.extend(found.into_iter().flatten());
        if passed.len() > 2 * MAX_PASSED {
            passed.sort_by(|a, b| b.0.total_cmp(&a.0));
            passed.truncate(MAX_PASSED);
            screen.least = passed[MAX_PASSED - 1].0;
        }
    }
    Ok(passed.into_iter().map(|(_, condition, weight)| (condition, weight)).collect())
}

/// The places of the sets that say most, the best first. Each round takes some that are best within
/// what the round before has left unsettled, so that they do not all say the same.
pub(super) fn best_of(sets: &[Bits], weights: &[u32], truths: Bits, mut care: Bits) -> Vec<usize> {
    let mut chosen: Vec<usize> = Vec::new();
    for count in [16, 8, 8, 4] {
        let score = |place: usize| {
            (
                vectorised(
                    #[inline(always)]
                    || gain_of(sets[place], truths, care),
                ) - PRICE * weights[place] as f32,
                place,
            )
        };
        let mut ranked = Vec::from_iter(
            (0..sets.len())
                .map(score)
                .filter(|(score, place)| *score > 0.0 && !chosen.contains(place)),
        );
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some(&(_, best)) = ranked.first() else { break };
        chosen.extend(ranked.iter().take(count).map(|&(_, place)| place));
        let left = |side: Bits| bits([(side & truths).count(), side.count()]);
        let (yes, no) = (care & sets[best], care & !sets[best]);
        care = if left(yes) > left(no) { yes } else { no };
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glance_counts_as_a_plain_loop_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let [a, b]: [Column; 2] = [(); 2].map(|()| std::array::from_fn(|_| random.i32(-2..3)));
            let truths: [bool; GLANCE] = std::array::from_fn(|_| random.bool());
            let count = |test: fn(&i32, &i32) -> bool| {
                let passing = (0..GLANCE).filter(|&point| test(&a[point], &b[point]));
                passing.map(|point| if truths[point] { 257 } else { 1 }).sum::<usize>()
            };
            let marks = truths.map(|truth| 1 + 256 * i32::from(truth));
            assert_eq!(glance(&a, |point| b[point], &marks), [count(i32::lt), count(i32::eq)]);
        }
    }
}
