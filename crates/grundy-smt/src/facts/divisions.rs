//! Facts about quotients and remainders by a number that varies. All but one are linear.

use grundy_core::logic::{Function, Linear, Prop};
use itertools::Itertools;

use super::words::{at_least, at_most, equal, is_even};

/// The most divisions by one number that are compared with one another.
const MAX_COMPARED: usize = 40;

/// A quotient, and that multiple of its divisor.
type Multiple = [Linear; 2];

fn multiple(number: &Linear, divisor: &Linear) -> Multiple {
    [number.divided_by(divisor), number.clone() - number.modulo(divisor)]
}

/// Two multiples of a positive divisor are as far apart as their quotients say, up to two steps.
fn spacing(one: &Multiple, other: &Multiple, divisor: &Linear) -> Prop {
    let [steps, gap] = [0, 1].map(|place| other[place].clone() - one[place].clone());
    let exact =
        (-1..=1).map(|count| equal(&steps, count).implies(equal(&gap, divisor.times(count))));
    Prop::all(exact.chain([
        at_least(&steps, 2).implies(at_least(&gap, divisor.times(2))),
        at_most(&steps, -2).implies(at_most(&gap, divisor.times(-2))),
    ]))
}

pub(super) fn facts(number: &Linear, divisor: &Linear) -> Vec<Prop> {
    let (own, rest) = (multiple(number, divisor), number.modulo(divisor));
    let [quotient, whole] = &own;
    let if_positive = Prop::all([
        Prop::less(rest.clone(), divisor.clone()),
        equal(whole, Function::Product(divisor.clone(), quotient.clone()).value()),
        is_even(whole).exactly_if(Prop::any([is_even(divisor), is_even(quotient)])),
        spacing(&[0.into(), 0.into()], &own, divisor),
    ]);
    let otherwise = Prop::all([equal(quotient, 0), equal(&rest, 0)]);
    let mut facts = vec![Prop::choice(at_least(divisor, 1), if_positive, otherwise)];
    if let Some(Function::Quotient(same, cofactor)) = divisor.lone_function()
        && same == number
    {
        facts.push(equal(&number.modulo(cofactor), 0).implies(equal(&rest, 0)));
    }
    facts
}

/// Facts about two or three divisions by the same number.
pub(super) fn of_pairs<'a>(functions: impl Iterator<Item = &'a Function>) -> Vec<Prop> {
    let divisions = functions.filter_map(|function| match function {
        Function::Modulo(number, divisor) => Some((divisor, number)),
        _ => None,
    });
    let (divisions, mut facts) = (divisions.sorted_by_key(|own| own.0).collect_vec(), Vec::new());
    for same in divisions.chunk_by(|one, other| one.0 == other.0) {
        let (divisor, same) = (same[0].0, &same[..same.len().min(MAX_COMPARED)]);
        for [(_, one), (_, other)] in same.iter().copied().array_combinations() {
            let (first, second) = (multiple(one, divisor), multiple(other, divisor));
            let mut own = vec![spacing(&first, &second, divisor)];
            let sum = one.clone() + other.clone();
            if same.iter().any(|(_, number)| **number == sum) {
                let both = [0, 1].map(|place| first[place].clone() + second[place].clone());
                own.push(spacing(&both, &multiple(&sum, divisor), divisor));
            }
            facts.push(at_least(divisor, 1).implies(Prop::all(own)));
        }
    }
    facts
}
