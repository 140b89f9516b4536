//! The conditions on one term of a bank, or on two.

use grundy_terms::compose::compare;
use grundy_terms::{Op, Term, binary, unary};

use super::bank::Bank;
use super::bits::Bits;
use super::column::{Column, floor_quotient};

/// A condition on one term.
#[derive(Clone, Copy)]
pub(super) enum Test {
    Equal(i32),
    AtMost(i32),
    /// A modulus and a remainder.
    Leaves(i32, i32),
    Is(Op),
    IsPower(i32),
}

/// Each test, with the weight that it adds.
pub(super) fn tests() -> Vec<(Test, u32)> {
    let mut tests = vec![
        (Test::Equal(0), 1),
        (Test::Equal(1), 2),
        (Test::Equal(-1), 4),
        (Test::Leaves(2, 0), 3),
    ];
    tests.extend((2..=10).map(|number| (Test::Equal(number), if number < 4 { 3 } else { 6 })));
    tests.extend((-1..=10).map(|number| (Test::AtMost(number), if number < 4 { 3 } else { 6 })));
    tests.extend(
        [3, 4]
            .into_iter()
            .flat_map(|modulus| (0..modulus).map(move |rest| (Test::Leaves(modulus, rest), 5))),
    );
    tests.extend(
        [(Op::IsPrime, 4), (Op::IsSquare, 6), (Op::IsFibonacci, 6)]
            .map(|(op, weight)| (Test::Is(op), weight)),
    );
    tests.extend([3, 4, 5, 10].map(|base| (Test::IsPower(base), 8)));
    tests
}

impl Test {
    #[inline(always)]
    fn set(self, column: &Column, (least, greatest): (i32, i32)) -> Option<Bits> {
        let holds = |result: Option<i64>| result == Some(1);
        Some(match self {
            Self::Equal(number) | Self::AtMost(number) if number < least || number > greatest => {
                return None;
            }
            Self::Equal(number) => Bits::from_fn(|i| column[i] == number),
            Self::AtMost(number) => Bits::from_fn(|i| column[i] <= number),
            _ if greatest - least < 2 => return None,
            Self::Leaves(3, rest) => Bits::from_fn(|i| column[i].rem_euclid(3) == rest),
            Self::Leaves(modulus, rest) => Bits::from_fn(|i| column[i] & (modulus - 1) == rest),
            _ if least < 0 || !(12..=1 << 20).contains(&greatest) => return None,
            Self::Is(op) => Bits::from_fn(|i| holds(unary(op, column[i].into()))),
            Self::IsPower(base) => {
                Bits::from_fn(|i| holds(binary(Op::IsPower, column[i].into(), base.into())))
            }
        })
    }
}

#[derive(Clone)]
pub(super) enum Condition {
    Test(Test, usize),
    /// `Equal` or `LessOrEqual` of two terms, or `Modulo` for the second dividing the first.
    Pair(Op, usize, usize),
    Given(Box<Term>),
}

impl Condition {
    /// Where it holds, unless it is not worth a try.
    #[inline(always)]
    pub(super) fn set(&self, bank: &Bank) -> Option<Bits> {
        let range = |term: usize| (bank.entries[term].least, bank.entries[term].greatest);
        match *self {
            Self::Test(test, term) => test.set(&bank.columns[term], range(term)),
            Self::Pair(op, left, right) => {
                let (a, b) = (&bank.columns[left], &bank.columns[right]);
                match op {
                    Op::Equal => Some(Bits::from_fn(|i| a[i] == b[i])),
                    Op::LessOrEqual => Some(Bits::from_fn(|i| a[i] <= b[i])),
                    _ => (range(right).0 > 0 && range(left).1 > 3)
                        .then(|| Bits::from_fn(|i| floor_quotient(a[i], b[i]) * b[i] == a[i])),
                }
            }
            Self::Given(_) => None,
        }
    }

    /// The entries of the bank that it reads.
    pub(super) fn operands(&self) -> Vec<usize> {
        match *self {
            Self::Test(_, term) => vec![term],
            Self::Pair(_, left, right) => vec![left, right],
            Self::Given(_) => Vec::new(),
        }
    }

    pub(super) fn term(&self, bank: &Bank) -> Term {
        let of = |term: usize| bank.entries[term].term.clone();
        match self.clone() {
            Self::Test(Test::Equal(1), term) if of(term).is_truth() => of(term),
            Self::Test(Test::Equal(number), term) => compare(of(term), Op::Equal, number.into()),
            Self::Test(Test::AtMost(-1), term) => of(term).with(Op::Less, 0),
            Self::Test(Test::AtMost(number), term) => {
                compare(of(term), Op::LessOrEqual, number.into())
            }
            Self::Test(Test::Leaves(modulus, rest), term) => {
                of(term).with(Op::Modulo, i64::from(modulus)).with(Op::Equal, i64::from(rest))
            }
            Self::Test(Test::Is(op), term) => of(term).then(op),
            Self::Test(Test::IsPower(base), term) => of(term).with(Op::IsPower, i64::from(base)),
            Self::Pair(Op::Modulo, a, b) => of(a).with(Op::Modulo, of(b)).with(Op::Equal, 0),
            Self::Pair(op, a, b) => of(a).with(op, of(b)),
            Self::Given(term) => *term,
        }
    }
}
