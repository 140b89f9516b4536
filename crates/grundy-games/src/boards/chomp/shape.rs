//! A bar of chocolate as its row lengths, and the shapes that a theorem decides.

use grundy_core::Outcome;
use itertools::Itertools;

/// A row and a column, from 0. The square at `[0, 0]` is poisoned.
pub(super) type Square = [u32; 2];

/// At least one row, none of them empty or longer than the one before.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape(pub(super) Vec<u32>);

impl Shape {
    pub(super) fn squares(&self) -> u64 {
        self.0.iter().copied().map(u64::from).sum()
    }

    pub(super) fn has(&self, [row, column]: Square) -> bool {
        self.0.get(row as usize).is_some_and(|&length| column < length)
    }

    /// What is left once a square goes, with all below it and to its right.
    pub(super) fn bitten(&self, [row, column]: Square) -> Self {
        let lengths = (0..)
            .zip(&self.0)
            .map(|(at, &length)| if at < row { length } else { length.min(column) });
        Self(lengths.take_while(|&length| length > 0).collect())
    }

    fn height(&self, column: u32) -> u32 {
        self.0.partition_point(|&length| length > column) as u32
    }

    pub(super) fn transposed(&self) -> Self {
        Self((0..self.0[0]).map(|column| self.height(column)).collect())
    }

    /// One row and one column are two heaps of Nim.
    pub(super) fn hook_value(&self) -> Option<u32> {
        (!self.has([1, 1])).then(|| (self.0[0] - 1) ^ (self.height(0) - 1))
    }

    /// The outcome in normal play, with its reason, where no table is needed.
    pub(super) fn by_theorem(&self) -> Option<(Outcome, &'static str)> {
        let (rows, last) = (&self.0, self.0[self.0.len() - 1]);
        Some(match self.hook_value() {
            Some(value) => (
                Outcome::loss_if(value == 0),
                "one row and one column are two heaps of Nim (theorem)",
            ),
            None if rows.len() == 2 => (
                Outcome::loss_if(rows[0] - 1 == last),
                "two rows lose exactly when the first is longer by one (theorem)",
            ),
            None if rows[0] == 2 => (
                Outcome::loss_if(self.height(0) - 1 == self.height(1)),
                "two columns lose exactly when the first is longer by one (theorem)",
            ),
            None if rows[0] == last => (
                Outcome::Win,
                "in a rectangle the first player can steal any winning reply (theorem)",
            ),
            None => return None,
        })
    }

    /// Whether theorems decide every shape within this one.
    pub(super) fn is_thin(&self) -> bool {
        !self.has([1, 1]) || !self.has([2, 0]) || !self.has([0, 2])
    }

    /// The bites that leave this value, if it is one row and one column.
    pub(super) fn hook_bites_to(&self, value: u32) -> Option<Vec<Square>> {
        let arms = [(value ^ (self.0[0] - 1), 0), (value ^ (self.height(0) - 1), 1)];
        let bite =
            |(left, axis): (u32, u32)| [1 - axis, axis].map(|along| along * left.saturating_add(1));
        self.hook_value()
            .map(|_| arms.map(bite).into_iter().filter(|&bite| self.has(bite)).collect())
    }

    /// Bites that leave a shape which a theorem says is lost. In a thin shape they are all that win.
    pub(super) fn bites_by_theorem(&self) -> Vec<Square> {
        let (width, height) = (self.0[0], self.height(0));
        let second = self.0.get(1).map_or(0, |&length| length).saturating_add(1);
        let bites = [
            [1, 1],
            [0, height],
            [width, 0],
            [1, width - 1],
            [0, second],
            [height - 1, 1],
            [self.height(1) + 1, 0],
        ];
        let wins = |&bite: &Square| {
            self.bitten(bite).by_theorem().is_some_and(|(outcome, _)| outcome == Outcome::Loss)
        };
        let bites = bites.into_iter().filter(|&bite| bite != [0, 0] && self.has(bite));
        bites.filter(wins).sorted().dedup().collect()
    }
}
