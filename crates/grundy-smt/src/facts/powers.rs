//! Facts about the powers of a constant, and about the digits and the counts that come from them.

use grundy_core::logic::{Counted, Function, Linear, Prop};
use itertools::Itertools;
use num_traits::ToPrimitive;

use super::words::{Depth, at_least, at_most, equal};

/// The most powers or valuations that are compared with one another.
const MAX_COMPARED: usize = 16;
/// The largest modulus under which the cycle of a power is spelt out.
const MAX_MODULUS: u32 = 64;

fn valuation(of: &Linear, base: u32) -> Linear {
    Function::Count(Counted::Valuation(base), of.clone()).value()
}

fn lowest_power(of: &Linear, base: u32) -> Linear {
    Function::LowestPower(of.clone(), base).value()
}

/// Facts about `own`, which is the value of a function.
pub(super) fn facts(own: &Linear, function: &Function, depth: Depth, is_full: bool) -> Vec<Prop> {
    let (of, facts) = match function {
        Function::Power(base, exponent) => {
            let mut facts = vec![
                Prop::less(exponent.clone(), own.clone()),
                Prop::choice(
                    at_most(exponent, 0),
                    equal(own, 1),
                    Prop::divisible(own, &(*base).into()),
                ),
                equal(exponent, 1).implies(equal(own, *base)),
                at_least(own, 1),
            ];
            let before = (exponent.clone() - 1.into()).power_of(*base);
            facts.extend(
                (depth == 0)
                    .then(|| at_least(exponent, 1).implies(equal(own, before.times(*base)))),
            );
            return facts;
        }
        Function::Digits(base, of) => {
            let mut facts = vec![at_least(own, 1), equal(own, 1).exactly_if(at_most(of, base - 1))];
            facts.extend(is_full.then(|| {
                let least = (own.clone() - 1.into()).power_of(*base);
                Prop::all([
                    at_most(&least, of.clone().max_with(1.into())),
                    Prop::less(of.clone(), least.times(*base)),
                ])
            }));
            (of, facts)
        }
        Function::Digit(base, of, place) => {
            let last = Function::Digits(*base, of.clone()).value() - 1.into();
            let facts = vec![
                at_most(own, base - 1),
                equal(place, 0).implies(equal(own, of.remainder(&(*base).into()))),
                Prop::all([equal(place, last.clone()), at_least(of, 1)]).implies(at_least(own, 1)),
                Prop::any([Prop::all([at_least(place, 0), at_most(place, last)]), equal(own, 0)]),
            ];
            (of, facts)
        }
        _ if !is_full => return Vec::new(),
        Function::Count(Counted::Valuation(base), of) | Function::LowestPower(of, base) => {
            let power = lowest_power(of, *base);
            let rest_has_none = !Prop::divisible(&of.divided_by(&power), &(*base).into());
            let divides = Prop::all([equal(&of.modulo(&power), 0), rest_has_none]);
            (
                of,
                vec![
                    equal(&power, valuation(of, *base).power_of(*base)),
                    at_least(of, 1).implies(divides),
                ],
            )
        }
        Function::Count(Counted::BitCount, of) => {
            (of, vec![equal(own, 1).exactly_if(equal(of, lowest_power(of, 2)))])
        }
        Function::Count(Counted::BitLength, of) | Function::PowerAbove(of) => {
            let length = Function::Count(Counted::BitLength, of.clone()).value();
            (of, vec![equal(&Function::PowerAbove(of.clone()).value(), length.power_of(2))])
        }
        _ => return Vec::new(),
    };
    vec![at_least(of, 0).implies(Prop::all(facts))]
}

/// What a power leaves under a modulus, which repeats with its exponent.
fn cycle(base: u32, exponent: &Linear, modulus: u32) -> Prop {
    let mut rests = vec![1 % modulus];
    let start = loop {
        let next =
            (u64::from(rests[rests.len() - 1]) * u64::from(base) % u64::from(modulus)) as u32;
        match rests.iter().position(|&own| own == next) {
            Some(start) => break start,
            None => rests.push(next),
        }
    };
    let later =
        (exponent.clone() - start.into()).remainder(&(rests.len() - start).into()) + start.into();
    let place = Linear::choice(Prop::less(exponent.clone(), start.into()), exponent.clone(), later);
    let rest = place.entry_of(&Vec::from_iter(rests.into_iter().map(Linear::from)));
    equal(&exponent.power_of(base).remainder(&modulus.into()), rest)
}

/// That a power of a prime has no other factor, where a divisor of `number` is also one of `of`.
fn divisor_of_a_power(
    (of, base): (&Linear, u32),
    number: &Linear,
    divisor: &Linear,
) -> Option<Prop> {
    let is_multiple = (-1..=1).any(|steps| *of == number.clone() + divisor.times(steps));
    let given = [
        equal(of, lowest_power(of, base)),
        equal(&number.modulo(divisor), 0),
        at_least(divisor, 2),
        at_least(of, 1),
    ];
    (is_multiple && (2..base.min(1 << 10)).all(|own| !base.is_multiple_of(own)) && base < 1 << 10)
        .then(|| Prop::all(given).implies(Prop::divisible(divisor, &base.into())))
}

/// Facts about two of the functions that have come up.
pub(super) fn of_pairs(functions: &[&Function], statement: &Prop) -> Vec<Prop> {
    let (mut powers, mut valued, mut divisions, mut moduli) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for function in functions {
        match function {
            Function::Power(base, exponent) if powers.len() < MAX_COMPARED => {
                powers.push((*base, exponent))
            }
            Function::LowestPower(of, base) if valued.len() < MAX_COMPARED => {
                valued.push((of, *base))
            }
            Function::Modulo(number, divisor) => divisions.push((number, divisor)),
            Function::Remainder(_, modulus) => moduli.extend(modulus.to_u32()),
            _ => {}
        }
    }
    let mut facts = Vec::new();
    for (&(base, low), &(same, high)) in powers.iter().cartesian_product(&powers) {
        let rises = Prop::all([Prop::less(low.clone(), high.clone()), at_least(high, 1)]);
        facts.extend(
            (base == same).then(|| {
                rises.implies(at_most(&low.power_of(base).times(base), high.power_of(base)))
            }),
        );
    }
    if !powers.is_empty() {
        moduli.extend(statement.atoms().iter().filter_map(|own| {
            if let Prop::Divisible(_, modulus) = own { modulus.to_u32() } else { None }
        }));
    }
    for modulus in moduli.into_iter().filter(|&own| own <= MAX_MODULUS).unique() {
        facts.extend(powers.iter().map(|&(base, exponent)| cycle(base, exponent, modulus)));
    }
    for (&(low, base), &(high, same)) in
        valued.iter().cartesian_product(&valued).filter(|(a, b)| a != b)
    {
        let is_next = Prop::all([equal(high, low.times(base)), at_least(low, 1)]);
        let follows = Prop::all([
            equal(&valuation(high, base), valuation(low, base) + 1.into()),
            equal(&lowest_power(high, base), lowest_power(low, base).times(base)),
        ]);
        facts.extend((base == same).then(|| is_next.implies(follows)));
    }
    let pairs = valued.iter().cartesian_product(&divisions);
    facts.extend(
        pairs.filter_map(|(&own, (number, divisor))| divisor_of_a_power(own, number, divisor)),
    );
    facts
}
