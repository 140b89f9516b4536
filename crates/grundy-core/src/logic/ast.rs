//! The types of numbers and of statements, each of which can hold the other.

use std::sync::Arc;

use num_bigint::BigInt;

/// The number of a variable.
pub type Var = u32;

/// The number of a row of naturals that is given, or of one field in a row of records.
pub type Column = u32;

/// `(terms + constant) / divisor`, in lowest terms. It is whole wherever its value matters, and always in
/// the reading of a rule file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Linear {
    /// In order, and with no factor 0.
    pub(super) terms: Vec<(Symbol, BigInt)>,
    pub(super) constant: BigInt,
    pub(super) divisor: BigInt,
}

/// What a [`Linear`] has multiples of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    /// A variable.
    Var(Var),
    /// A function, after the number of nodes in it.
    Function(usize, Arc<Function>),
}

/// An operation on the bits of two naturals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum BitOp {
    And,
    Or,
    Xor,
}

/// A count of some of the digits of a natural.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Counted {
    /// Its bits from the highest 1 on.
    BitLength,
    /// Its bits that are 1.
    BitCount,
    /// The zeros at its end in this base; none for 0.
    Valuation(u32),
}

/// The functions that are not linear. The operands of those on digits must be natural.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Function {
    /// The first number if the condition holds, and otherwise the second.
    Choice(Prop, Linear, Linear),
    /// What is left on division by a positive constant.
    Remainder(Linear, BigInt),
    /// An operation on bits.
    Bits(BitOp, Linear, Linear),
    /// A count of digits.
    Count(Counted, Linear),
    /// The least power of 2 above a number.
    PowerAbove(Linear),
    /// The largest power of a base that divides a number; 1 for 0.
    LowestPower(Linear, u32),
    /// `isqrt(d * x * x)` of a constant `d`.
    Root(BigInt, Linear),
    /// A product. Automata decide only a few statements about squares.
    Product(Linear, Linear),
    /// The square root, rounded down, of something that is no multiple of a square.
    Isqrt(Linear),
    /// The quotient, rounded down, by a number that varies; 0 unless that is positive. Automata
    /// decide nothing about this, nor about those that follow.
    Quotient(Linear, Linear),
    /// What that division leaves; 0 unless the divisor is positive.
    Modulo(Linear, Linear),
    /// The greatest common divisor.
    Gcd(Linear, Linear),
    /// A base from 2 up, to a power; 1 unless the exponent is positive.
    Power(u32, Linear),
    /// How many digits a natural has in a base; 1 for 0.
    Digits(u32, Linear),
    /// The digit of a natural at a place, from 0 for the last; 0 at a negative place.
    Digit(u32, Linear, Linear),
    /// What a call of a recursive function gives. It has the number of the call, and the rounds
    /// that its arguments depend on.
    Call(u32, Vec<Linear>),
    /// The item at an index. Outside the row it is any natural.
    Item(Column, Linear),
    /// What some numbers come to.
    Fold(Fold),
}

/// How a [`Fold`] joins its numbers. Without any it gives 0, unless it is `First`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum FoldKind {
    Sum,
    Xor,
    Least,
    Greatest,
    /// The least index that passes the test, or else the number of indices.
    First,
}

/// A number for each index from 0 to below `span` that passes a test, and what they come to.
///
/// Its variable is named for how deep folds nest within it, so equal folds are written alike.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fold {
    pub(super) kind: FoldKind,
    pub(super) span: Linear,
    pub(super) var: Var,
    pub(super) test: Prop,
    pub(super) body: Linear,
}

/// A statement.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Prop {
    /// Always or never.
    Const(bool),
    /// The number is 0.
    Zero(Linear),
    /// The number is 0 or less.
    AtMostZero(Linear),
    /// The number is a multiple of a positive constant.
    Divisible(Linear, BigInt),
    /// The numbers are natural, and are in a relation.
    Holds(Relation, Vec<Linear>),
    /// The opposite.
    Not(Box<Prop>),
    /// All of them.
    And(Vec<Prop>),
    /// At least one of them.
    Or(Vec<Prop>),
    /// It holds for some naturals in place of these variables, which occur nowhere outside it.
    Exists(Vec<Var>, Box<Prop>),
}

/// A relation that is given as an automaton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    /// One that the caller has defined, by its number.
    Defined(usize),
    /// The third number is the result of the first two.
    Bits(BitOp),
    /// The second number is the least power of 2 above the first.
    PowerAbove,
    /// The second number is the largest power of this base that divides the first.
    LowestPower(u32),
    /// A count is at least this.
    CountReaches(Counted, u32),
    /// A count leaves the first constant on division by the second.
    CountLeaves(Counted, u32, u32),
    /// The second number is the first with a 0 appended.
    Shift,
    /// The second number is the first times the numeration's growth rate, rounded down.
    Beatty,
    /// [`Shift`](Self::Shift) of the number exceeds that product by more than this.
    ShiftExceeds(u32),
    /// The number is a Fibonacci number of even index, or else of odd index.
    Fibonacci {
        /// Whether the index is even.
        is_even: bool,
    },
}
