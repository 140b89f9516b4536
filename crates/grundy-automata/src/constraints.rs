//! Linear equations, inequalities and congruences.
//!
//! The state after a prefix is what it contributes to the sum if 0, 1 or 2 digits are still to come. With
//! more to come, that follows the recurrence of the place values. Only finitely many states leave the
//! sign of the sum open, since the recurrence's other roots are below 1 in size.

use grundy_core::logic::Var;
use grundy_core::{Budget, Result};
use num_bigint::BigUint;

use crate::{Dfa, Numeration};

/// What is said of `factors . numbers + constant`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Claim {
    Zero,
    AtMostZero,
    Divisible(i64),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Open([i64; 3]),
    /// The sum is negative whatever follows.
    Below,
}

/// The factors, the constant and any modulus must be below 2^24 in size.
pub(crate) fn linear(
    numeration: Numeration,
    factors: &[i64],
    constant: i64,
    claim: Claim,
    budget: &Budget,
) -> Result<Dfa> {
    let ([a, b, c], places) =
        (numeration.recurrence().map(i64::from), numeration.first_places().map(i64::from));
    let (rising, falling) = factors
        .iter()
        .fold((0, 0), |(up, down), &factor| (up + factor.max(0), down - factor.min(0)));
    // Whether `share(i) - against (U(i) - 1) + constant > 0` for every `i`. A sequence that follows the
    // recurrence is never negative if its first terms are not.
    let stays_positive = |shares: [i64; 3], against: i64, constant: i64| {
        let margin = (1 - against - constant).max(0);
        (0..numeration.order()).all(|i| shares[i] >= (against + margin) * places[i])
    };
    let step = |state: &State, _: usize, digits: &[u32]| {
        let State::Open([now, next, later]) = *state else { return Some(*state) };
        let sum: i64 =
            factors.iter().zip(digits).map(|(factor, &digit)| factor * i64::from(digit)).sum();
        let shares =
            [next + sum, later + sum * places[1], a * later + b * next + c * now + sum * places[2]];
        match claim {
            Claim::Divisible(modulus) => {
                Some(State::Open(shares.map(|own| own.rem_euclid(modulus))))
            }
            _ if stays_positive(shares, falling, constant) => None,
            _ if stays_positive(shares.map(|own| -own), rising, -constant) => {
                (claim == Claim::AtMostZero).then_some(State::Below)
            }
            _ => Some(State::Open(shares)),
        }
    };
    let accepts = |state: &State| match (*state, claim) {
        (State::Below, _) => true,
        (State::Open([sum, ..]), Claim::Zero) => sum + constant == 0,
        (State::Open([sum, ..]), Claim::AtMostZero) => sum + constant <= 0,
        (State::Open([sum, ..]), Claim::Divisible(modulus)) => (sum + constant) % modulus == 0,
    };
    Dfa::explore(
        numeration,
        (0..factors.len() as Var).collect(),
        State::Open([0; 3]),
        step,
        accepts,
        budget,
    )
}

/// One number, on track 0.
pub(crate) fn only(numeration: Numeration, number: &BigUint, budget: &Budget) -> Result<Dfa> {
    let wanted = numeration.digits(number);
    let step = |&read: &usize, _: usize, digits: &[u32]| match digits[0] {
        0 if read == 0 => Some(0),
        digit => (wanted.get(read) == Some(&digit)).then_some(read + 1),
    };
    Dfa::explore(numeration, vec![0], 0, step, |&read| read == wanted.len(), budget)
}
