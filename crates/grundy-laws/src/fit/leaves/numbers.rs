//! The features of the arguments that are numbers.

use grundy_terms::compose::linear;
use grundy_terms::{Op, Term};

use super::Leaves;
use crate::fit::Data;

/// The most numbers whose order, sum and the like are features.
const MAX_NUMBERS: usize = 8;

impl Leaves {
    pub(super) fn of_numbers(&mut self, data: &Data<'_>) {
        let (numbers, symmetric) = (data.numbers(), data.symmetric_numbers());
        for &place in &numbers {
            self.add(Term::Argument(place), 2 + u32::from(symmetric.contains(&place)));
        }
        for &place in numbers.iter().take(2) {
            self.of_odd_parts(&Term::Argument(place));
        }
        for (group, weight) in [(&symmetric, 2), (&numbers, 5)] {
            let all: Vec<Term> = group.iter().copied().map(Term::Argument).collect();
            if !(2..=MAX_NUMBERS).contains(&all.len()) {
                continue;
            }
            for (op, more) in [(Op::Min, 0), (Op::Max, 0), (Op::Gcd, 4)] {
                self.add(Term::Apply(op, all.clone()), weight + more);
            }
            for (op, more) in [(Op::Add, 1), (Op::BitXor, 1), (Op::BitOr, 3), (Op::BitAnd, 4)] {
                let total = all.iter().cloned().reduce(|total, next| total.with(op, next));
                total.into_iter().for_each(|total| self.add(total, weight + more));
            }
            for place in 1..all.len() - 1 {
                let sorted = Term::Apply(Op::Tuple, all.clone()).then(Op::Sorted);
                self.add(sorted.with(Op::Index, place as i64), weight + 1);
            }
            if let [a, b] = &all[..] {
                self.add(a.clone().with(Op::Subtract, b.clone()).then(Op::Abs), weight + 1);
            }
        }
        if (3..=MAX_NUMBERS).contains(&symmetric.len()) {
            let mut of_heaps = Self::default();
            let heaps =
                Term::Apply(Op::Tuple, symmetric.iter().copied().map(Term::Argument).collect());
            of_heaps.of_any_order(&heaps, &heaps, &[]);
            of_heaps.0.into_iter().for_each(|leaf| self.add(leaf.term, leaf.weight + 2));
        }
        self.of_linear_forms(&numbers);
    }

    /// What halving leaves of a number and of the next. Where one may be 0, it has no such feature.
    fn of_odd_parts(&mut self, number: &Term) {
        for (whole, weight) in [(number.clone(), 8), (number.clone().with(Op::Add, 1), 9)] {
            self.add(whole.clone().with(Op::Divide, whole.then(Op::LowestBit)), weight);
        }
    }

    fn of_linear_forms(&mut self, numbers: &[usize]) {
        let largest = match numbers.len() {
            2 => 5,
            3 => 3,
            4 => 1,
            _ => return,
        };
        let side = 2 * largest + 1i64;
        // The upper half of the codes are the forms whose last factor, other than 0, is positive.
        for code in side.pow(numbers.len() as u32) / 2 + 1..side.pow(numbers.len() as u32) {
            let factors: Vec<i64> =
                (0..numbers.len()).map(|i| code / side.pow(i as u32) % side - largest).collect();
            let weight = factors
                .iter()
                .filter(|&&factor| factor != 0)
                .map(|factor| 2 + factor.unsigned_abs() as u32);
            if weight.clone().count() > 1 {
                let form = factors
                    .iter()
                    .zip(numbers)
                    .map(|(&factor, &place)| (factor, Term::Argument(place)));
                self.add(linear(form, 0), 2 + weight.sum::<u32>());
            }
        }
    }
}
