//! The ways to write a natural in digits.

use std::fmt;

use num_bigint::BigUint;
use num_traits::Zero;

/// The most different digits.
const MAX_DIGITS: u32 = 16;

/// Place values with `U(0) = 1` and `U(n) = a U(n-1) + b U(n-2)`.
///
/// With `b = 0` that is the base `a`. Otherwise `a >= b`, `U(1) = a + 1`, the digits run from 0 to
/// `a`, and the digit after an `a` is below `b`. Each natural then has one spelling, apart from
/// leading zeros, and spellings of one length are in the order of their numbers (Fraenkel 1985).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeration {
    a: u32,
    b: u32,
}

impl Numeration {
    /// Base 2.
    pub const BINARY: Self = Self { a: 2, b: 0 };
    /// The place values 1, 2, 3, 5, 8 and so on.
    pub const FIBONACCI: Self = Self { a: 1, b: 1 };

    /// The numeration with this recurrence, if it is one and has few digits.
    pub fn new(a: u32, b: u32) -> Option<Self> {
        let is_one = if b == 0 { (2..=MAX_DIGITS).contains(&a) } else { b <= a && a < MAX_DIGITS };
        is_one.then_some(Self { a, b })
    }

    /// The `a` and `b` of the recurrence.
    pub fn recurrence(self) -> (u32, u32) {
        (self.a, self.b)
    }

    /// How many different digits there are. This is also `U(1)`.
    pub fn radix(self) -> u32 {
        self.a + u32::from(self.b > 0)
    }

    /// Whether a digit restricts the next.
    pub(crate) fn restricts(self, digit: u32) -> bool {
        self.b > 0 && digit == self.a
    }

    /// Whether a digit may follow one that restricts it.
    pub(crate) fn is_allowed_after(self, digit: u32) -> bool {
        digit < self.b
    }

    /// The place values, from `U(0)` on.
    pub(crate) fn places(self) -> impl Iterator<Item = BigUint> {
        let first = (BigUint::from(1u32), BigUint::from(self.radix()));
        std::iter::successors(Some(first), move |(low, high)| {
            Some((high.clone(), self.a * high + self.b * low))
        })
        .map(|(low, _)| low)
    }

    /// The digits of a number, the most significant first. 0 has none.
    pub fn digits(self, number: &BigUint) -> Vec<u32> {
        if self.b == 0 && !number.is_zero() {
            return number.to_radix_be(self.a).into_iter().map(u32::from).collect();
        }
        // All the place values would take quadratic memory, so the recurrence runs up and back down.
        let (mut place, mut next, mut count) =
            (BigUint::from(1u32), BigUint::from(self.radix()), 0);
        while place <= *number {
            if self.b > 1 {
                place *= self.b;
            }
            (0..self.a).for_each(|_| place += &next);
            std::mem::swap(&mut place, &mut next);
            count += 1;
        }
        let mut rest = number.clone();
        let digit = |_| {
            (0..self.a).for_each(|_| next -= &place);
            if self.b > 1 {
                next /= self.b;
            }
            std::mem::swap(&mut place, &mut next);
            let mut digit = 0;
            while rest >= place {
                rest -= &place;
                digit += 1;
            }
            digit
        };
        (0..count).map(digit).collect()
    }

    /// The number with these digits.
    pub fn number(self, digits: &[u32]) -> BigUint {
        digits.iter().rev().zip(self.places()).map(|(&digit, place)| digit * place).sum()
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.a, self.b) {
            (base, 0) => write!(f, "base {base}"),
            (1, 1) => f.write_str("the Fibonacci numeration"),
            (2, 1) => f.write_str("the Pell numeration"),
            (a, 1) => write!(f, "the numeration U(n) = {a} U(n-1) + U(n-2)"),
            (a, b) => write!(f, "the numeration U(n) = {a} U(n-1) + {b} U(n-2)"),
        }
    }
}
