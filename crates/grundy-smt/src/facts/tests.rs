//! Each fact is true at every small point, and Z3 never rules out what is true at one.

use std::time::Duration;

use fastrand::Rng;
use grundy_core::Budget;
use grundy_core::logic::{BitOp, Counted, FoldKind, Function, Linear, Order, Point, Prop};
use itertools::Itertools;
use num_bigint::BigInt;

use super::{Detail, SortedRow, facts_about};
use crate::{Z3, script};

/// Variables 0 and 1 are numbers. Variable 2 is the length of column 0, which rises, and of column 1.
const LENGTH: u32 = 2;
const SORTED: [SortedRow; 2] = [(LENGTH, 0, Order::Rising), (LENGTH, 2, Order::Strict)];

struct Maker {
    random: Rng,
    indices: Vec<Linear>,
}

impl Maker {
    fn atom(&mut self) -> Linear {
        match (self.random.u8(..8), self.random.choice(&self.indices).cloned()) {
            (0..4, Some(index)) => {
                let place = match self.random.u8(..6) {
                    0 => index + 1.into(),
                    1 => index.times(2),
                    2 => index - Linear::var(1),
                    3 => return index,
                    _ => index,
                };
                Function::Item(self.random.u32(..3), place).value()
            }
            (0, _) => Function::Item(0, Linear::var(self.random.u32(..2))).value(),
            (4, _) => self.random.i32(-1..4).into(),
            _ => Linear::var(self.random.u32(..2)),
        }
    }

    fn test(&mut self, depth: u32) -> Prop {
        let border = self.indices.last().cloned().filter(|_| self.random.bool());
        let (a, b) = match border {
            Some(index) => (
                index.times([1, 1, 2, -1][self.random.usize(..4)]),
                Linear::var(0) - self.random.i32(0..3).into(),
            ),
            None => (self.number(depth), self.number(depth)),
        };
        [Prop::equal, Prop::at_most, |a, b| Prop::less(b, a)][self.random.usize(..3)](a, b)
    }

    fn fold(&mut self, depth: u32) -> Linear {
        use FoldKind::*;
        let kind = [Sum, Sum, Xor, Xor, Least, Greatest, First][self.random.usize(..7)];
        let span = Linear::var(LENGTH) - [0, 0, 1, 2][self.random.usize(..4)].into();
        Linear::fold(kind, span, |index| {
            self.indices.push(index);
            let test = if kind == First || self.random.bool() {
                self.test(depth)
            } else {
                Prop::Const(true)
            };
            let body = if self.random.u8(..4) == 0 { 1.into() } else { self.number(depth) };
            self.indices.pop();
            (test, body)
        })
    }

    /// Counts of the items that have each remainder, or that equal one item, and a sum of the others.
    fn counts(&mut self) -> Linear {
        let (column, length, modulus) =
            (self.random.u32(..3), Linear::var(LENGTH), self.random.u32(2..4).into());
        let has_rest = |rest: u32| {
            Linear::count(length.clone(), |index| {
                Prop::equal(index.item_of(column).remainder(&modulus), rest.into())
            })
        };
        let is_it =
            |index: &Linear| Prop::equal(index.item_of(column), Linear::var(1).item_of(column));
        let others = Linear::sum(length.clone(), |index| {
            Linear::choice(is_it(&index), 0.into(), index.item_of(column))
        });
        (0..self.random.u32(2..4)).map(has_rest).sum::<Linear>()
            + Linear::count(length.clone(), |index| !is_it(&index))
            + others
    }

    fn number(&mut self, depth: u32) -> Linear {
        let Some(depth) = depth.checked_sub(1) else { return self.atom() };
        let (a, b) = (self.number(depth), self.number(depth / 2));
        let (natural, other) = (a.clone().natural(), b.clone().natural());
        let divisor =
            [Linear::var(1), Linear::var(1) + 1.into(), b.clone()][self.random.usize(..3)].clone();
        match self.random.u8(..30) {
            0 | 1 => a + b,
            2 => a - b,
            3 => a.product(&b),
            4 => a.product(&a) - a.product(&b).times(self.random.i32(0..4)) - b.product(&b),
            5 => a.divided_by(&divisor).product(&divisor),
            6 => a.modulo(&divisor) + b.divided_by(&divisor) + (a + b).modulo(&divisor),
            7 => a.quotient(&2.into()),
            8 | 9 => natural.xor(other),
            10 => Function::Bits([BitOp::And, BitOp::Or][self.random.usize(..2)], natural, other)
                .value(),
            11 => {
                let counted = [
                    Counted::BitLength,
                    Counted::BitCount,
                    Counted::Valuation(2),
                    Counted::Valuation(3),
                ];
                Function::Count(counted[self.random.usize(..4)], natural).value()
            }
            12 => Function::PowerAbove(natural).value() + Function::LowestPower(other, 2).value(),
            13 => Function::Isqrt(natural).value() + Function::Root(5.into(), b).value(),
            14 => Function::Gcd(a, b).value(),
            15..18 => Linear::choice(self.test(depth / 2), a, b),
            18 | 19 => {
                let (base, modulus) = (self.random.u32(2..5), self.random.u32(2..13).into());
                (self.atom().power_of(base) + self.atom().power_of(base)).remainder(&modulus)
            }
            20 => Function::Digit(self.random.u32(2..4), natural, b).value(),
            21 => {
                let (base, less) = (self.random.u32(2..5), a.clone() - divisor.clone());
                let lowest = |of: &Linear| Function::LowestPower(of.clone(), base).value();
                a.modulo(&divisor)
                    + Linear::choice(Prop::less(less.clone(), 0.into()), 0.into(), lowest(&less))
                    + lowest(&other)
            }
            22 => a.modulo(&a.divided_by(&divisor)),
            _ if self.indices.len() < 2 => self.fold(depth),
            _ => a,
        }
    }

    fn point(&mut self) -> Point {
        let (length, top) = (self.random.usize(..6), [2, 4, 9][self.random.usize(..3)]);
        let mut column = || (0..length).map(|_| self.random.u8(..top).into()).collect_vec();
        let set = column()
            .into_iter()
            .sorted()
            .zip(0..)
            .map(|(item, place): (BigInt, u8)| item + place)
            .collect();
        let columns = vec![column().into_iter().sorted().collect(), column(), set];
        Point {
            numbers: vec![self.random.u8(..9).into(), self.random.u8(..5).into(), length.into()],
            columns,
        }
    }
}

fn maker(seed: u64) -> Maker {
    Maker { random: Rng::with_seed(seed), indices: Vec::new() }
}

#[test]
fn each_fact_holds() {
    let (budget, mut tested) = (Budget::new(1 << 30), 0);
    for seed in 0..300 {
        let mut maker = maker(seed);
        let number = match seed % 6 {
            0 => maker.counts(),
            1 | 2 => maker.fold(2) + maker.fold(1),
            _ => maker.number(2),
        };
        let facts =
            match facts_about(&Prop::AtMostZero(number.clone()), &SORTED, Detail::Full, &budget) {
                Err(error) if error.headline().contains("too large") => continue,
                facts => facts.unwrap(),
            };
        for point in (0..12).map(|_| maker.point()) {
            assert!(!number.is_natural() || number.at(&point).unwrap() >= 0.into(), "seed {seed}");
            for fact in facts.iter().filter(|own| own.size() < 4000) {
                // The digits of a negative number have no value, and a fact may speak of those of an index.
                assert_ne!(fact.at(&point), Some(false), "seed {seed} at {point:?}: {fact:?}");
                tested += usize::from(fact.at(&point).is_some());
            }
        }
    }
    assert!(tested > 25_000, "{tested}");
}

#[test]
fn z3_allows_the_true_value_of_a_number() {
    let (budget, mut z3, mut allowed) = (Budget::new(1 << 30), Z3::default(), 0);
    for seed in 0..30 {
        let mut maker = maker(seed);
        let (numbers, point) = ([maker.fold(1), maker.fold(1), maker.number(2)], maker.point());
        let variables = (0..3).map(Linear::var);
        let items = (0..3)
            .cartesian_product(0..6)
            .map(|(column, index)| Function::Item(column, index.into()).value());
        let has_its_value = |own: Linear| Prop::equal(own.at(&point).unwrap().into(), own);
        let statement = Prop::all(variables.chain(items).chain(numbers).map(has_its_value));
        let text = script(&statement, &SORTED, Detail::ALL[seed as usize % 3], &budget).unwrap();
        let answer = z3
            .can_hold(&text, Detail::ALL[seed as usize % 3], Duration::from_secs(5), &budget)
            .unwrap();
        assert_ne!(answer, Some(false), "seed {seed}:\n{text}");
        allowed += usize::from(answer.is_some());
    }
    assert!(allowed > 24, "{allowed}");
}

#[test]
fn an_error_or_a_second_answer_is_no_proof() {
    let (budget, mut z3) = (Budget::new(1 << 30), Z3::default());
    let mut ask =
        |text| z3.can_hold(text, Detail::Basic, Duration::from_secs(60), &budget).unwrap();
    assert_eq!(ask("(assert false)\n(check-sat)\n"), Some(false));
    assert_eq!(ask("(check-sat)\n"), Some(true));
    assert_eq!(ask("(assert false)\n(assert nothing)\n(check-sat)\n"), None);
    assert_eq!(ask("(check-sat)\n(assert false)\n(check-sat)\n"), None);
}
