//! What a question asks of each position.

use std::ops::{Index, IndexMut};

/// What a table, a count, a law or a formula is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quantity {
    /// Who wins. A law or a formula for it is true where the player to move loses.
    #[default]
    Outcome,
    /// The Grundy value, from which the outcome follows.
    Value,
    /// The whole number that a brute force gives in place of an outcome.
    Number,
}

impl Quantity {
    /// The value if a condition holds, such as that `--values` was given, and else the outcome.
    pub fn value_if(condition: bool) -> Self {
        if condition { Self::Value } else { Self::Outcome }
    }

    /// Whether it is a Grundy value or a plain number, so that a formula for it is no truth.
    pub fn is_value(self) -> bool {
        self != Self::Outcome
    }

    /// As much of it as a game can give.
    #[must_use]
    pub fn within(self, has_values: bool) -> Self {
        if has_values || self == Self::Number { self } else { Self::Outcome }
    }
}

/// One item for each quantity.
#[derive(Clone, Debug, Default)]
pub struct PerQuantity<T>([T; 3]);

impl<T> Index<Quantity> for PerQuantity<T> {
    type Output = T;

    fn index(&self, quantity: Quantity) -> &T {
        &self.0[quantity as usize]
    }
}

impl<T> IndexMut<Quantity> for PerQuantity<T> {
    fn index_mut(&mut self, quantity: Quantity) -> &mut T {
        &mut self.0[quantity as usize]
    }
}
