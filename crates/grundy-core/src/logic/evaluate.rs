//! Numbers and statements at given values of their variables: the reference implementation of the deciders.

use std::cell::OnceCell;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{
    BitOp, Column, Counted, Fold, FoldKind, Function, Linear, Prop, Relation, Symbol, Var,
};

/// The most indices of a fold that are gone through.
const MAX_SPAN: usize = 1 << 24;
/// The largest exponent of a power that is worked out.
const MAX_EXPONENT: u32 = 1 << 16;

/// The value of each variable and item that has one.
pub trait Values {
    /// That of a variable.
    fn var(&self, var: Var) -> Option<BigInt>;

    /// That of an item.
    fn item(&self, _column: Column, _index: &BigInt) -> Option<BigInt> {
        None
    }

    /// What a fold comes to, for values that remember it.
    fn fold(&self, _fold: &Fold) -> Option<Option<BigInt>> {
        None
    }

    /// What a call gives in some rounds.
    fn call(&self, _call: u32, _rounds: &[BigInt]) -> Option<BigInt> {
        None
    }

    /// Whether some numbers are in a relation.
    fn holds(&self, _relation: Relation, _numbers: &[BigInt]) -> Option<bool> {
        None
    }
}

impl<F: Fn(Var) -> Option<BigInt>> Values for F {
    fn var(&self, var: Var) -> Option<BigInt> {
        self(var)
    }
}

/// Values for some variables, and some rows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// The variables from 0 on.
    pub numbers: Vec<BigInt>,
    /// The items of each column. Any other index has 0.
    pub columns: Vec<Vec<BigInt>>,
}

impl Point {
    /// Some numbers, and no rows.
    pub fn of(numbers: impl IntoIterator<Item = impl Into<BigInt>>) -> Self {
        Self { numbers: numbers.into_iter().map(Into::into).collect(), columns: Vec::new() }
    }
}

impl Values for Point {
    fn var(&self, var: Var) -> Option<BigInt> {
        self.numbers.get(var as usize).cloned()
    }

    fn item(&self, column: Column, index: &BigInt) -> Option<BigInt> {
        let items = self.columns.get(column as usize)?;
        Some(index.to_usize().and_then(|index| items.get(index)).cloned().unwrap_or_default())
    }
}

/// Some values, and others for some more variables.
pub struct With<'a>(pub &'a dyn Values, pub &'a [(Var, BigInt)]);

impl Values for With<'_> {
    fn var(&self, var: Var) -> Option<BigInt> {
        match self.1.iter().find(|(own, _)| *own == var) {
            Some((_, value)) => Some(value.clone()),
            None => self.0.var(var),
        }
    }

    fn item(&self, column: Column, index: &BigInt) -> Option<BigInt> {
        self.0.item(column, index)
    }

    fn fold(&self, fold: &Fold) -> Option<Option<BigInt>> {
        self.0.fold(fold)
    }

    fn call(&self, call: u32, rounds: &[BigInt]) -> Option<BigInt> {
        self.0.call(call, rounds)
    }

    fn holds(&self, relation: Relation, numbers: &[BigInt]) -> Option<bool> {
        self.0.holds(relation, numbers)
    }
}

/// Some values, and what the folds within a fold come to, where that is the same at each of its indices.
struct Within<'a> {
    values: &'a dyn Values,
    inner: Vec<(&'a Fold, OnceCell<Option<BigInt>>)>,
}

impl<'a> Within<'a> {
    fn gather(&mut self, number: &'a Linear) {
        for (symbol, _) in number.terms() {
            match symbol.function() {
                Some(Function::Fold(fold)) if symbol.is_closed() => {
                    self.inner.push((fold, OnceCell::new()))
                }
                Some(function) => self.gather_in(function.test(), function.operands()),
                None => {}
            }
        }
    }

    fn gather_in(&mut self, test: Option<&'a Prop>, numbers: impl Iterator<Item = &'a Linear>) {
        test.into_iter()
            .flat_map(Prop::all_numbers)
            .chain(numbers)
            .for_each(|own| self.gather(own));
    }
}

impl Values for Within<'_> {
    fn var(&self, var: Var) -> Option<BigInt> {
        self.values.var(var)
    }

    fn item(&self, column: Column, index: &BigInt) -> Option<BigInt> {
        self.values.item(column, index)
    }

    fn fold(&self, fold: &Fold) -> Option<Option<BigInt>> {
        let (_, known) = self.inner.iter().find(|(own, _)| std::ptr::eq(*own, fold))?;
        Some(known.get_or_init(|| fold.at(self.values)).clone())
    }

    fn call(&self, call: u32, rounds: &[BigInt]) -> Option<BigInt> {
        self.values.call(call, rounds)
    }

    fn holds(&self, relation: Relation, numbers: &[BigInt]) -> Option<bool> {
        self.values.holds(relation, numbers)
    }
}

impl Fold {
    fn at(&self, values: &dyn Values) -> Option<BigInt> {
        if let Some(known) = values.fold(self) {
            return known;
        }
        let span = self.span.at(values)?.max(BigInt::ZERO);
        let count = span.to_usize().filter(|&count| count <= MAX_SPAN);
        if count.is_none() && self.kind != FoldKind::First {
            return None;
        }
        let (mut within, mut total) = (Within { values, inner: Vec::new() }, None::<BigInt>);
        within.gather_in(Some(&self.test), [&self.body].into_iter());
        for index in 0..count.unwrap_or(MAX_SPAN) {
            let here = &With(&within, &[(self.var, index.into())]);
            if !self.test.at(here)? {
                continue;
            }
            total = Some(match (self.kind, total, self.body.at(here)?) {
                (FoldKind::First, ..) => return Some(index.into()),
                (_, None, next) => next,
                (FoldKind::Sum, Some(total), next) => total + next,
                (FoldKind::Xor, Some(total), next) => total ^ next,
                (FoldKind::Least, Some(total), next) => total.min(next),
                (FoldKind::Greatest, Some(total), next) => total.max(next),
            });
        }
        count.map(|_| if self.kind == FoldKind::First { span } else { total.unwrap_or_default() })
    }
}

fn valuation(mut number: BigInt, base: u32) -> u32 {
    let mut times = 0;
    while !number.is_zero() && (&number % base).is_zero() {
        (number, times) = (number / base, times + 1);
    }
    times
}

fn power(base: u32, exponent: BigInt) -> Option<BigInt> {
    let exponent = exponent.max(BigInt::ZERO).to_u32().filter(|&own| own <= MAX_EXPONENT)?;
    Some(BigInt::from(base).pow(exponent))
}

fn each_at(numbers: &[Linear], values: &dyn Values) -> Option<Vec<BigInt>> {
    numbers.iter().map(|number| number.at(values)).collect()
}

impl Function {
    pub(super) fn at(&self, values: &dyn Values) -> Option<BigInt> {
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
            Self::Quotient(a, b) | Self::Modulo(a, b) => match (a.at(values)?, b.at(values)?) {
                (_, b) if !b.is_positive() => BigInt::ZERO,
                (a, b) if matches!(self, Self::Modulo(..)) => a.mod_floor(&b),
                (a, b) => a.div_floor(&b),
            },
            Self::Gcd(a, b) => a.at(values)?.gcd(&b.at(values)?),
            Self::Power(base, exponent) => power(*base, exponent.at(values)?)?,
            Self::Digits(base, number) => natural(number)?.to_radix_le(*base).1.len().into(),
            Self::Digit(base, number, place) => match (natural(number)?, place.at(values)?) {
                (_, place) if place.is_negative() => BigInt::ZERO,
                (number, place) => number / power(*base, place)? % base,
            },
            Self::Call(call, rounds) => values.call(*call, &each_at(rounds, values)?)?,
            Self::Item(column, index) => values.item(*column, &index.at(values)?)?,
            Self::Fold(fold) => fold.at(values)?,
        })
    }
}

impl Linear {
    /// Its value, if it has one and that is whole.
    pub fn at(&self, values: &dyn Values) -> Option<BigInt> {
        let mut total = self.constant().clone();
        for (symbol, factor) in self.terms() {
            total += factor
                * match symbol {
                    Symbol::Var(var) => values.var(*var)?,
                    Symbol::Function(_, function) => function.at(values)?,
                };
        }
        if self.divisor().is_one() {
            return Some(total);
        }
        let (quotient, rest) = total.div_rem(self.divisor());
        rest.is_zero().then_some(quotient)
    }
}

impl Prop {
    /// Whether it holds, unless that takes a quantifier, or a relation that the values do not know.
    pub fn at(&self, values: &dyn Values) -> Option<bool> {
        Some(match self {
            Self::Const(holds) => *holds,
            Self::Zero(number) => number.at(values)?.is_zero(),
            Self::AtMostZero(number) => !number.at(values)?.is_positive(),
            Self::Divisible(number, modulus) => (number.at(values)? % modulus).is_zero(),
            Self::Not(inner) => !inner.at(values)?,
            Self::And(parts) | Self::Or(parts) => {
                let decides = matches!(self, Self::Or(_));
                let mut is_known = true;
                for part in parts {
                    match part.at(values) {
                        Some(holds) if holds == decides => return Some(decides),
                        result => is_known &= result.is_some(),
                    }
                }
                is_known.then_some(!decides)?
            }
            Self::Holds(relation, numbers) => {
                values.holds(*relation, &each_at(numbers, values)?)?
            }
            Self::Exists(..) => return None,
        })
    }
}
