//! Facts about bits, digits, products, roots and common divisors.

use grundy_core::logic::{BitOp, Counted, Function, Linear, Prop};

use super::words::{Depth, at_least, at_most, equal, is_even};

/// How many of the lowest bits of an xor are spelt out.
const LOW_BITS: Depth = 2;

/// The size of the largest product that is multiplied out.
const MAX_EXPANDED: usize = 60;

/// A product, with the cases and the constants taken out of its factors.
fn expanded(a: &Linear, b: &Linear) -> Linear {
    for (one, other) in [(a, b), (b, a)] {
        if let Some((test, yes, no)) = one.cases() {
            return Linear::choice(test, expanded(&yes, other), expanded(&no, other));
        }
        let constant = one.constant().clone();
        if one.known().is_none() && constant != 0.into() && *one.divisor() == 1.into() {
            return expanded(&(one.clone() - constant.clone().into()), other)
                + other.times(constant);
        }
    }
    a.product(b)
}

/// Facts about `own`, which is the value of a function.
pub(super) fn facts(own: &Linear, function: &Function, depth: Depth, is_full: bool) -> Vec<Prop> {
    let is_root = |of: Linear| {
        let (square, is_natural) = (own.product(own), at_least(&of, 0));
        let bounds = [at_most(&square, of.clone()), at_most(&of, square + own.times(2))];
        vec![is_natural.implies(Prop::all(bounds))]
    };
    let of_naturals = |facts: Vec<Prop>| {
        let are_natural = Prop::all(function.operands().map(|operand| at_least(operand, 0)));
        vec![are_natural.implies(Prop::all(facts))]
    };
    let has_no_factor =
        |of: &Linear, base: u32| Prop::any([equal(of, 0), !Prop::divisible(of, &base.into())]);
    match function {
        Function::Bits(op, a, b) => {
            let (sum, gap) = (a.clone() + b.clone(), a.clone() - b.clone());
            let half = |number: &Linear| number.quotient(&2.into());
            let is_of_rows = own.contains(&mut |own| {
                matches!(own.function(), Some(Function::Item(..) | Function::Fold(_)))
            });
            let has_low_bits = is_full && depth < LOW_BITS && !is_of_rows;
            let xor = || a.clone().xor(b.clone());
            of_naturals(match op {
                BitOp::Xor => {
                    [at_most(own, sum.clone()), at_least(own, gap.clone()), at_least(own, -gap)]
                        .into_iter()
                        .chain((is_full || !is_of_rows).then(|| is_even(&(own.clone() + sum))))
                        .chain(has_low_bits.then(|| equal(&half(own), half(a).xor(half(b)))))
                        .collect()
                }
                BitOp::And => vec![equal(&own.times(2), sum - xor())],
                BitOp::Or => vec![equal(&own.times(2), sum + xor())],
            })
        }
        Function::Count(Counted::Valuation(base), of) => {
            of_naturals(vec![equal(own, 0).exactly_if(has_no_factor(of, *base))])
        }
        Function::Count(_, of) => {
            of_naturals(vec![equal(own, 0).exactly_if(equal(of, 0)), at_most(own, of.clone())])
        }
        Function::PowerAbove(of) => of_naturals(vec![
            Prop::less(of.clone(), own.clone()),
            at_most(own, of.times(2).max_with(1.into())),
        ]),
        Function::LowestPower(of, base) => of_naturals(vec![
            at_least(own, 1),
            at_most(own, of.clone().max_with(1.into())),
            equal(own, 1).exactly_if(has_no_factor(of, *base)),
        ]),
        Function::Isqrt(of) => is_root(of.clone()),
        Function::Root(radicand, of) => is_root(of.product(of).times(radicand.clone())),
        Function::Product(a, b) => {
            let mut facts = vec![
                equal(own, 0).exactly_if(Prop::any([equal(a, 0), equal(b, 0)])),
                Prop::all([at_least(a, 1), at_least(b, 1)])
                    .implies(at_least(own, a.clone() + b.clone() - 1.into())),
            ];
            facts.extend(
                [(a, b), (b, a)]
                    .map(|(one, other)| equal(one, 1).implies(equal(own, other.clone()))),
            );
            facts.extend(
                (is_full && own.size() <= MAX_EXPANDED && depth < 2)
                    .then(|| equal(own, expanded(a, b))),
            );
            facts
        }
        Function::Gcd(a, b) if depth < 2 => vec![
            equal(own, 0).exactly_if(Prop::all([equal(a, 0), equal(b, 0)])),
            is_even(own).exactly_if(Prop::all([is_even(a), is_even(b)])),
            equal(&a.modulo(own), 0),
            equal(&b.modulo(own), 0),
        ],
        _ => Vec::new(),
    }
}
