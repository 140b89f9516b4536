//! The terms that all others are built from: the arguments that are numbers, and the grammar's numbers.

use grundy_core::{Budget, Kind, Result};
use grundy_terms::compose::linear;
use grundy_terms::{Interpreter, Op, Term, is_plain};

use super::column::{Column, column, narrowed};
use super::grammar::{Facts, Listing, Reach};
use super::{Data, Fit};

/// The most numbers whose order, sum and the like are features.
const MAX_NUMBERS: usize = 8;
/// The largest base of a logarithm.
const MAX_BASE: i64 = 20;

#[derive(Default)]
struct Leaves(Vec<Fit>);

/// The leaves with their results at these points. `given` are some that are known to matter.
pub(super) fn leaves(
    data: &Data<'_>,
    points: &[usize],
    (facts, reach): (&Facts, Reach),
    given: &[Fit],
    budget: &Budget,
) -> Result<Vec<(Fit, Column)>> {
    let (mut leaves, mut interpreter) = (Leaves(given.into()), Interpreter::default());
    leaves.of_numbers(data.numbers(), facts);
    for (place, kind) in data.kinds.iter().enumerate() {
        let argument = Term::Argument(place);
        match kind {
            Kind::Bool => leaves.add(argument, 2),
            Kind::Record(fields) if fields.iter().all(is_plain) => {
                (0..fields.len() as i64)
                    .for_each(|field| leaves.add(argument.clone().with(Op::Index, field), 2));
            }
            _ if *kind == Kind::Str || kind.item().is_some() => {
                leaves.add(argument.then(Op::Length), 2)
            }
            _ => {}
        }
    }
    let mut found = Vec::from_iter(leaves.0.into_iter().filter_map(|leaf| {
        let results =
            points.iter().map(|&point| narrowed(interpreter.at(&leaf.term, data.points[point])?));
        let column = column(results)?;
        Some((leaf, column))
    }));
    found.append(&mut Listing::new(data, points, facts, reach, budget)?.numbers);
    Ok(found)
}

impl Leaves {
    fn add(&mut self, term: Term, weight: u32) {
        self.0.push(Fit { term, weight });
    }

    fn of_numbers(&mut self, numbers: Vec<usize>, Facts { symmetric, parameters, .. }: &Facts) {
        for &place in &numbers {
            self.add(Term::Argument(place), 2 + u32::from(symmetric.contains(&place)));
        }
        for &place in parameters.iter().take(2) {
            self.of_odd_parts(&Term::Argument(place));
            self.add(Term::Argument(place).then(Op::Square), 5);
        }
        if let [only] = numbers[..] {
            self.of_scales(&Term::Argument(only));
        }
        for (group, weight) in [(symmetric, 2), (parameters, 5)] {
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
        self.of_linear_forms(parameters);
    }

    /// What halving leaves of a number and of the next. Where one may be 0, it has no such feature.
    fn of_odd_parts(&mut self, number: &Term) {
        for (whole, weight) in [(number.clone(), 8), (number.clone().with(Op::Add, 1), 9)] {
            self.add(whole.clone().with(Op::Divide, whole.then(Op::LowestBit)), weight);
        }
    }

    /// Where moves multiply or divide, the outcome repeats from one power of some base to the next.
    fn of_scales(&mut self, number: &Term) {
        for (base, (shift, more)) in
            (3..=MAX_BASE).flat_map(|base| [(0, 0), (-1, 1), (1, 2)].map(|shift| (base, shift)))
        {
            let weight = 7 + base.ilog2() + more;
            for op in [Op::Logarithm, Op::LeadingDigit] {
                self.add(linear([(1, number.clone())], shift).with(op, base), weight);
            }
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
