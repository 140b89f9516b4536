//! The values at which a statement holds, given those of its first few variables.

use std::ops::ControlFlow;

use foldhash::HashMap;
use grundy_core::logic::{Linear, Var};
use grundy_core::{Budget, Result};
use num_bigint::{BigInt, BigUint};

use crate::Dfa;

/// A value for each variable of a statement.
pub type Valuation = HashMap<Var, BigInt>;

/// A statement that is ready for any given numbers. The work is linear in their length.
#[derive(Debug)]
pub struct Solutions {
    /// The relation between the variables that are left once `solved` are substituted.
    pub(crate) relation: Dfa,
    pub(crate) unknown: Vec<Var>,
    /// The variables that were substituted, in order, with their values.
    pub(crate) solved: Vec<(Var, Linear)>,
}

impl Solutions {
    /// Values for all the variables, if there are any.
    pub fn first(&self, given: &[BigUint], budget: &Budget) -> Result<Option<Valuation>> {
        if self.relation.is_empty() {
            return Ok(None);
        }
        let known: Vec<_> =
            self.relation.tracks.iter().map(|&track| given.get(track as usize)).collect();
        Ok(self
            .relation
            .completed(&known, budget)?
            .and_then(|numbers| self.valuation(given, numbers)))
    }

    /// Visits all such values, of which there must be finitely many.
    pub fn for_each(
        &self,
        given: &[BigUint],
        budget: &Budget,
        mut visit: impl FnMut(Valuation) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let known: Vec<_> =
            self.relation.tracks.iter().map_while(|&track| given.get(track as usize)).collect();
        self.relation.for_each_completion(&known, budget, |numbers| {
            self.valuation(given, numbers).map_or(Ok(ControlFlow::Continue(())), &mut visit)
        })
    }

    fn valuation(&self, given: &[BigUint], numbers: Vec<BigUint>) -> Option<Valuation> {
        let mut values: Valuation = self.unknown.iter().map(|&var| (var, 0.into())).collect();
        let known = (0..)
            .zip(given.iter().cloned())
            .chain(self.relation.tracks.iter().copied().zip(numbers));
        values.extend(known.map(|(var, number)| (var, number.into())));
        for (var, value) in self.solved.iter().rev() {
            let value = value.at(&|var| values.get(&var).cloned())?;
            values.insert(*var, value);
        }
        Some(values)
    }
}
