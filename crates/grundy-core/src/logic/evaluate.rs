//! Numbers and statements at given values of their variables: the reference implementation of automata.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{BitOp, Counted, Function, Linear, Prop, Symbol, Var};

/// The value of each variable that has one.
type Values<'a> = &'a dyn Fn(Var) -> Option<BigInt>;

fn valuation(mut number: BigInt, base: u32) -> u32 {
    let mut times = 0;
    while !number.is_zero() && (&number % base).is_zero() {
        (number, times) = (number / base, times + 1);
    }
    times
}

impl Function {
    pub(super) fn at(&self, values: Values<'_>) -> Option<BigInt> {
        let natural = |number: &Linear| number.at(values).filter(|number| !number.is_negative());
        Some(match self {
            Self::Choice(test, yes, no) => if test.at(values)? { yes } else { no }.at(values)?,
            Self::Remainder(number, modulus) => number.at(values)?.mod_floor(modulus),
            Self::Bits(BitOp::And, a, b) => natural(a)? & natural(b)?,
            Self::Bits(BitOp::Or, a, b) => natural(a)? | natural(b)?,
            Self::Bits(BitOp::Xor, a, b) => natural(a)? ^ natural(b)?,
            Self::Count(Counted::BitLength, number) => natural(number)?.bits().into(),
            Self::Count(Counted::BitCount, number) => {
                natural(number)?.magnitude().count_ones().into()
            }
            Self::Count(Counted::Valuation(base), number) => {
                valuation(natural(number)?, *base).into()
            }
            Self::PowerAbove(number) => BigInt::from(1) << natural(number)?.bits(),
            Self::LowestPower(number, base) => {
                BigInt::from(*base).pow(valuation(natural(number)?, *base))
            }
            Self::Root(radicand, number) => (radicand * number.at(values)?.pow(2)).sqrt(),
            Self::Product(a, b) => a.at(values)? * b.at(values)?,
            Self::Isqrt(number) => natural(number)?.sqrt(),
        })
    }
}

impl Linear {
    /// Its value, if it has one and that is whole.
    pub fn at(&self, values: Values<'_>) -> Option<BigInt> {
        let mut total = self.constant().clone();
        for (symbol, factor) in self.terms() {
            total += factor
                * match symbol {
                    Symbol::Var(var) => values(*var)?,
                    Symbol::Function(_, function) => function.at(values)?,
                };
        }
        let (quotient, rest) = total.div_rem(self.divisor());
        rest.is_zero().then_some(quotient)
    }
}

impl Prop {
    /// Whether it holds, unless that takes a quantifier or an automaton.
    pub fn at(&self, values: Values<'_>) -> Option<bool> {
        Some(match self {
            Self::Const(holds) => *holds,
            Self::Zero(number) => number.at(values)?.is_zero(),
            Self::AtMostZero(number) => !number.at(values)?.is_positive(),
            Self::Divisible(number, modulus) => (number.at(values)? % modulus).is_zero(),
            Self::Not(inner) => !inner.at(values)?,
            Self::And(parts) | Self::Or(parts) => {
                let decides = matches!(self, Self::Or(_));
                let results: Vec<_> = parts.iter().map(|part| part.at(values)).collect();
                if results.contains(&Some(decides)) {
                    decides
                } else {
                    results.into_iter().try_fold(!decides, |_, result| result)?
                }
            }
            Self::Holds(..) | Self::Exists(..) => return None,
        })
    }
}
