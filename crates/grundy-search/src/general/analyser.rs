//! Works out any [`Analysis`] of any [`Ruleset`].

use std::hash::Hash;

use grundy_core::{Budget, Outcome, Result};

use super::walk::{Mark, Walk};
use super::wholes::Wholes;
use crate::analysis::Analysis;
use crate::hashing::Memo;
use crate::ruleset::Ruleset;

/// What one analysis has found about one game, whose parts are `P`.
pub struct Analyser<P, A: Analysis<P>> {
    analysis: A,
    /// The analysis uses one of these two.
    parts: Memo<P, Mark<A::Value>>,
    wholes: Memo<Vec<P>, Mark<A::Value>>,
    /// Numbers the walks, so that one that was stopped leaves no position marked as open.
    walks: u32,
}

impl<P: Clone + Eq + Hash, A: Analysis<P>> Analyser<P, A> {
    /// One that knows nothing yet.
    pub fn new(analysis: A) -> Self {
        Self { analysis, parts: Memo::default(), wholes: Memo::default(), walks: 0 }
    }

    /// The value of a sum of parts. It is `None` if the search meets a cycle, or a position to which
    /// the analysis gives no value. The rules must be the same each time.
    pub fn value(
        &mut self,
        rules: &mut impl Ruleset<Position = P>,
        parts: &[P],
        budget: &Budget,
    ) -> Result<Option<A::Value>> {
        if let Some(verdict) = first_verdict(rules, parts, budget)? {
            return Ok(self.analysis.at_end(verdict));
        }
        self.walks = self.walks.wrapping_add(1);
        let (analysis, number) = (&self.analysis, self.walks);
        if analysis.add(&[]).is_some() {
            return Walk::new(analysis, &mut self.parts, std::slice::from_ref, number, budget)
                .run(rules, parts);
        }
        let mut wholes = Wholes::new(rules, A::IGNORES_STAR_PAIRS);
        let root = wholes.of(parts);
        Walk::new(analysis, &mut self.wholes, Vec::as_slice, number, budget)
            .run(&mut wholes, &[root])
    }

    /// Keeps the value of a whole sum, which was found in another way.
    pub(super) fn learn(
        &mut self,
        whole: &Vec<P>,
        heap_bytes: usize,
        value: A::Value,
        budget: &Budget,
    ) -> Result<()> {
        self.wholes.set(whole, heap_bytes, Mark::Settled(value), budget).map(drop)
    }
}

/// The verdict of the first part that ends the game.
pub(super) fn first_verdict<R: Ruleset>(
    rules: &mut R,
    parts: &[R::Position],
    budget: &Budget,
) -> Result<Option<Outcome>> {
    parts.iter().find_map(|part| rules.end(part, budget).transpose()).transpose()
}
