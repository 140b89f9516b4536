//! What a game on a graph tells the `solver`.

use std::sync::Arc;

use grundy_core::{Budget, Datum, Outcome, Result};
use grundy_search::{Resumable, Verdict, Want};
use num_bigint::BigUint;

use super::graph::Graph;
use crate::visit::Visit;

/// A game in progress.
#[derive(Clone)]
pub(super) struct Play {
    pub(super) name: Arc<str>,
    pub(super) graph: Arc<Graph>,
    /// The start, the ground or the token's place; 0 in a game that has none.
    pub(super) root: u32,
    /// The vertices or edges that moves have chosen, the latest last.
    pub(super) chosen: Vec<u32>,
}

impl Play {
    pub(super) fn after<R: Rules + ?Sized>(&self, choice: u32) -> Self {
        let mut after = self.clone();
        R::make(&mut after, choice);
        after
    }
}

/// One game's rules and methods. A move chooses a vertex or an edge, by its number.
pub(super) trait Rules: Send + 'static {
    /// What messages call the vertex that follows the graph, if one does.
    const ROOT: Option<&'static str>;
    const CAN_CYCLE: bool = false;
    /// Whether edges are arrows in this game.
    const IS_DIRECTED: bool = false;

    /// Refuses a graph that is past the game's limit.
    fn admit(_graph: &Graph) -> Result<()> {
        Ok(())
    }

    fn has_values(&self) -> bool;

    fn decide(&mut self, play: &Play, want: Want, budget: &Budget) -> Result<Verdict>;

    fn choices(&mut self, play: &Play, budget: &Budget) -> Result<Vec<u32>>;

    fn make(play: &mut Play, choice: u32) {
        play.chosen.push(choice);
    }

    /// A choice in words, and as JSON shows it.
    fn describe(graph: &Graph, choice: u32) -> (String, Datum);

    /// Puts the choices in an order that all ways to this position share.
    fn forget_order(chosen: &mut [u32]) {
        chosen.sort_unstable();
    }

    /// Visits the choices that leave this value, or with `None` a loss. The best comes first.
    fn choices_to(
        &mut self,
        play: &Play,
        value: Option<&BigUint>,
        budget: &Budget,
        visit: &mut Visit<'_, u32>,
    ) -> Result<()> {
        scan_choices(self, play, value, budget, visit)
    }

    fn distance(&mut self, _play: &Play, _budget: &Budget) -> Result<Option<u64>> {
        Ok(None)
    }

    /// A character for each vertex, in a picture of a board.
    fn marks(_play: &Play) -> Option<Vec<char>> {
        None
    }

    fn resumable(&mut self) -> Option<&mut dyn Resumable> {
        None
    }
}

/// Finds choices the plain way, by deciding what each leaves.
pub(super) fn scan_choices<R: Rules + ?Sized>(
    rules: &mut R,
    play: &Play,
    value: Option<&BigUint>,
    budget: &Budget,
    visit: &mut Visit<'_, u32>,
) -> Result<()> {
    for choice in rules.choices(play, budget)? {
        budget.check()?;
        let left = rules.decide(
            &play.after::<R>(choice),
            if value.is_some() { Want::Value } else { Want::Outcome },
            budget,
        )?;
        let fits =
            value.map_or(left.outcome == Outcome::Loss, |value| left.value.as_ref() == Some(value));
        if fits && visit(choice)?.is_break() {
            break;
        }
    }
    Ok(())
}
