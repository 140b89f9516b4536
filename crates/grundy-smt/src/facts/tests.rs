//! Each fact is true at every small point, and Z3 never rules out what is true at one.

use std::time::Duration;

use fastrand::Rng;
use grundy_core::Budget;
use grundy_core::logic::{BitOp, Counted, FoldKind, Function, Linear, Point, Prop};
use itertools::Itertools;

use super::{Detail, SortedRow, facts_about};
use crate::{Z3, script};

/// Variables 0 and 1 are numbers. Variable 2 is the length of column 0, which rises, and of column 1.
const LENGTH: u32 = 2;
const SORTED: [SortedRow; 1] = [(LENGTH, 0)];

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
                Function::Item(self.random.u32(..2), place).value()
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

    fn number(&mut self, depth: u32) -> Linear {
        let Some(depth) = depth.checked_sub(1) else { return self.atom() };
        let (a, b) = (self.number(depth), self.number(depth / 2));
        let (natural, other) = (a.clone().natural(), b.clone().natural());
        let divisor =
            [Linear::var(1), Linear::var(1) + 1.into(), b.clone()][self.random.usize(..3)].clone();
        match self.random.u8(..24) {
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
            _ if self.indices.len() < 2 => self.fold(depth),
            _ => a,
        }
    }

    fn point(&mut self) -> Point {
        let (length, top) = (self.random.usize(..6), [2, 4, 9][self.random.usize(..3)]);
        let mut column = || (0..length).map(|_| self.random.u8(..top).into()).collect_vec();
        let columns = vec![column().into_iter().sorted().collect(), column()];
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
    for seed in 0..200 {
        let mut maker = maker(seed);
        let number = if seed % 2 == 0 { maker.fold(2) + maker.fold(1) } else { maker.number(2) };
        let facts =
            facts_about(&Prop::AtMostZero(number.clone()), &SORTED, Detail::Full, &budget).unwrap();
        for point in (0..12).map(|_| maker.point()) {
            assert!(!number.is_natural() || number.at(&point).unwrap() >= 0.into(), "seed {seed}");
            for fact in &facts {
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
        let items = (0..2)
            .cartesian_product(0..6)
            .map(|(column, index)| Function::Item(column, index.into()).value());
        let has_its_value = |own: Linear| Prop::equal(own.at(&point).unwrap().into(), own);
        let statement = Prop::all(variables.chain(items).chain(numbers).map(has_its_value));
        let text = script(&statement, &SORTED, Detail::ALL[seed as usize % 3], &budget).unwrap();
        let answer = z3.can_hold(&text, Duration::from_secs(5), &budget).unwrap();
        assert_ne!(answer, Some(false), "seed {seed}:\n{text}");
        allowed += usize::from(answer.is_some());
    }
    assert!(allowed > 24, "{allowed}");
}

#[test]
fn an_error_or_a_second_answer_is_no_proof() {
    let (budget, mut z3) = (Budget::new(1 << 30), Z3::default());
    let mut ask = |text| z3.can_hold(text, Duration::from_secs(60), &budget).unwrap();
    assert_eq!(ask("(assert false)\n(check-sat)\n"), Some(false));
    assert_eq!(ask("(check-sat)\n"), Some(true));
    assert_eq!(ask("(assert false)\n(assert nothing)\n(check-sat)\n"), None);
    assert_eq!(ask("(check-sat)\n(assert false)\n(check-sat)\n"), None);
}
