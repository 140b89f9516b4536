//! What a law is about, and what is then due of it at each position.

use grundy_core::{Outcome, Quantity};
use grundy_search::Label;
use grundy_terms::Term;

use crate::fit::Data;
use crate::positions::Table;

/// What a term is fitted to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Outcome(Outcome),
    Values,
}

impl Goal {
    /// The values, or else the losses.
    pub(crate) fn asked(quantity: Quantity) -> Self {
        if quantity.is_value() { Self::Values } else { Self::Outcome(Outcome::Loss) }
    }

    pub(crate) fn target(self, label: Label) -> Option<i64> {
        match self {
            Self::Outcome(outcome) => Some((label.outcome == outcome).into()),
            Self::Values => label.value,
        }
    }

    pub(crate) fn data<'a>(self, table: &'a Table<'_>, hints: &'a [Term]) -> Data<'a> {
        let known = table
            .samples
            .iter()
            .filter_map(|sample| Some((sample.position.items(), self.target(sample.label)?)));
        let (points, targets) = known.unzip();
        Data {
            kinds: table.kinds(),
            points,
            targets,
            is_truth: self != Self::Values,
            alphabet: table.shells.alphabet(),
            hints,
            mentioned: &table.oracle.game.profile().constants,
        }
    }
}
