//! A position in a sum of different games.

use std::sync::Arc;

use grundy_core::Datum;
use grundy_search::{AnyMove, AnyPosition, Move, Position, Uncompared};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct SumPosition {
    /// The position in each game.
    pub(crate) parts: Vec<AnyPosition>,
    /// The part that the last move was in.
    pub(crate) moved: Uncompared<Option<usize>>,
    /// The name of each part's game.
    pub(crate) names: Uncompared<Arc<[String]>>,
}

/// What messages and moves call a part, which is counted from 0.
pub(crate) fn place(part: usize, name: &str) -> String {
    format!("game {} ({})", part + 1, grundy_core::wording::abridged(name))
}

impl SumPosition {
    /// A move in one part, as a move in the sum.
    pub(crate) fn widen(&self, part: usize, found: AnyMove) -> Move<Self> {
        let mut to = Self { moved: Uncompared(Some(part)), ..self.clone() };
        to.parts[part] = found.to;
        Move { text: format!("in {}: {}", place(part, &self.names[part]), found.text), to }
    }
}

impl Position for SumPosition {
    /// What the last move's own game shows for it.
    fn datum(&self) -> Datum {
        match *self.moved {
            Some(part) => self.parts[part].datum(),
            None => self.parts.iter().map(Position::datum).collect(),
        }
    }

    fn caption(&self) -> String {
        let named = self.names.iter().zip(&self.parts);
        named
            .map(|(name, part)| format!("{name} {}", part.caption()))
            .collect::<Vec<_>>()
            .join(" + ")
    }

    /// The other parts are shared with the position before.
    fn heap_bytes(&self) -> usize {
        size_of_val(&self.parts[..]) + self.moved.map_or(0, |part| self.parts[part].heap_bytes())
    }
}
