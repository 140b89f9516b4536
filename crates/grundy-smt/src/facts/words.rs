//! Short ways to state a fact.

use grundy_core::logic::{Linear, Prop};

/// How a function came up: in the statement, in a fact about such a one, and so on.
pub(super) type Depth = u32;

/// `a == b`, for any two that are numbers.
pub(super) fn equal(a: &Linear, b: impl Into<Linear>) -> Prop {
    Prop::equal(a.clone(), b.into())
}

pub(super) fn at_most(a: &Linear, b: impl Into<Linear>) -> Prop {
    Prop::at_most(a.clone(), b.into())
}

pub(super) fn at_least(a: &Linear, b: impl Into<Linear>) -> Prop {
    Prop::at_most(b.into(), a.clone())
}

pub(super) fn is_even(number: &Linear) -> Prop {
    Prop::divisible(number, &2.into())
}
