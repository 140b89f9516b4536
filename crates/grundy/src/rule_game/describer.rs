//! Words the moves of a rule file that a law has found, at positions of any size, as its search would.

use std::collections::HashMap;

use grundy_core::{Budget, Datum};
use grundy_rules::{Evaluator, Origin, Rules, Successor, with_stack};
use grundy_search::Move;

use super::position::RulePosition;
use super::wording::{MAX_MOVES, Wording, briefly, sorted};

/// For the moves from one position.
pub(crate) struct Describer<'a> {
    rules: &'a Rules,
    from: &'a RulePosition,
    budget: &'a Budget,
    wording: Wording,
    /// The first moves of the part at each index, unless listing them failed.
    first: HashMap<usize, Option<Vec<(Successor, Origin)>>>,
}

fn first_moves(
    rules: &Rules,
    part: &Datum,
    most: usize,
    budget: &Budget,
) -> Option<Vec<(Successor, Origin)>> {
    let fields = part.as_list()?;
    with_stack(|| Evaluator::new(rules, budget)?.find_moves(fields, most, most, |_| true)).ok()
}

impl<'a> Describer<'a> {
    pub(crate) fn new(rules: &'a Rules, from: &'a RulePosition, budget: &'a Budget) -> Self {
        let wording = Wording::new(from.clone(), rules.features().has_end);
        Self { rules, from, budget, wording, first: HashMap::new() }
    }

    /// The move that turns the part at `index` into the parts `new`. The rules may make it in several
    /// ways, and a list of moves has only the first, so that one is preferred to `origin`.
    pub(crate) fn describe(
        &mut self,
        index: usize,
        new: Vec<Datum>,
        origin: Origin,
    ) -> Move<RulePosition> {
        let Self { rules, budget, .. } = *self;
        let old = &self.from.parts[index];
        let first = self
            .first
            .entry(index)
            .or_insert_with(|| first_moves(rules, old, MAX_MOVES + 1, &briefly(budget)));
        let is_same = |to: &[Datum]| to == new || new.len() > 1 && sorted(to) == sorted(&new);
        let (new, label) = match first.iter().flatten().find(|(to, _)| is_same(&to.parts)).cloned()
        {
            Some((to, origin)) => (to.parts, origin.into()),
            None => (new, origin.into()),
        };
        let mut list = |part: &Datum, most, budget: &Budget| {
            let moves =
                if part == old { first.clone() } else { first_moves(rules, part, most, budget) };
            Some(
                moves?
                    .into_iter()
                    .take(most)
                    .map(|(to, origin)| (origin.into(), to.parts))
                    .collect(),
            )
        };
        self.wording.study((index, &label), new.iter().cloned(), &mut list, budget);
        self.wording.describe((index, label), new)
    }
}
