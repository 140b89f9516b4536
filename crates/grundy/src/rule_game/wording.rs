//! The text of a move in a user's game: `add 1`, or `take = 1, leaving 98`.
//!
//! Play finds a move again by its text, so moves that differ must not read alike. A text therefore
//! says what the move leaves, unless its words are seen to be those of no other move.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use grundy_core::wording::listed;
use grundy_core::{Budget, Datum};
use grundy_rules::Origin;
use grundy_search::Move;

use super::position::RulePosition;

/// The most moves of a part whose words are compared, and the most steps that listing them may take.
/// They are listed for each position at which a law gives a move, so they must be few.
pub(super) const MAX_MOVES: usize = 100;
const MAX_STEPS: u64 = 1 << 20;

/// What the rules say of a move, apart from where it leads.
pub(crate) enum Label {
    /// From `say`.
    Words(String),
    /// Each as `k = 4`.
    Variables(Vec<String>),
}

impl From<Origin> for Label {
    fn from(origin: Origin) -> Self {
        origin.words.map_or(Self::Variables(origin.variables), Self::Words)
    }
}

/// Gives so many of the first moves of a part, each with the parts that it leaves, unless that fails.
pub(super) type Lister<'a> =
    dyn FnMut(&Datum, usize, &Budget) -> Option<Vec<(Label, Vec<Datum>)>> + 'a;

/// Words the moves from one position. It must first [study](Self::study) each.
pub(super) struct Wording {
    from: RulePosition,
    /// With `end`, a part without moves may still decide the game.
    has_end: bool,
    /// For the part at each index, the words that only one of its moves has.
    unique: HashMap<usize, HashSet<String>>,
    /// For each blank part, whether it has no moves.
    is_empty: HashMap<Datum, bool>,
}

impl Wording {
    pub(super) fn new(from: RulePosition, has_end: bool) -> Self {
        Self { from, has_end, unique: HashMap::new(), is_empty: HashMap::new() }
    }

    /// Finds out what the text of a move depends on.
    pub(super) fn study(
        &mut self,
        (index, label): (usize, &Label),
        new: impl ExactSizeIterator<Item = Datum>,
        list: &mut Lister<'_>,
        budget: &Budget,
    ) {
        let mut list = |part: &Datum, most| list(part, most, &briefly(budget));
        if let Label::Words(_) = label {
            self.unique.entry(index).or_insert_with(|| {
                let moves = list(&self.from.parts[index], MAX_MOVES + 1);
                moves.filter(|moves| moves.len() <= MAX_MOVES).map(unique_words).unwrap_or_default()
            });
        }
        if new.len() > 1 && !self.has_end {
            for part in new.filter(|part| self.from.format.is_blank(part)) {
                let has_no_move =
                    |part: &Datum| list(part, 1).is_some_and(|moves| moves.is_empty());
                self.is_empty.entry(part).or_insert_with_key(has_no_move);
            }
        }
    }

    /// The move that turns the part at `index` into the parts `new`.
    pub(super) fn describe(
        &self,
        (index, label): (usize, Label),
        new: Vec<Datum>,
    ) -> Move<RulePosition> {
        let leaving = || format!("leaving {}", self.left(&new));
        let mut text = match label {
            Label::Words(words) if self.unique[&index].contains(&words) => words,
            Label::Words(words) => match leaving() {
                leaving if words.ends_with(&leaving) => words,
                leaving => format!("{words}, {leaving}"),
            },
            Label::Variables(variables) => [variables, vec![leaving()]].concat().join(", "),
        };
        let old = &self.from.parts;
        if old.len() > 1 {
            let fields = self.from.format.fields(&old[index]).join(", ");
            text = format!("in part {} ({fields}): {text}", index + 1);
        }
        Move { text, to: self.from.with(index, new) }
    }

    fn left(&self, parts: &[Datum]) -> String {
        let is_shown = |part: &&Datum| parts.len() == 1 || self.is_empty.get(part) != Some(&true);
        let parts: Vec<_> =
            parts.iter().filter(is_shown).map(|part| self.from.format.fields(part)).collect();
        let grouped = |fields: &Vec<String>| match &fields[..] {
            [only] => only.clone(),
            several => format!("({})", several.join(", ")),
        };
        match &parts[..] {
            [] => "nothing".into(),
            [only] => only.join(", "),
            several => listed(several.iter().map(grouped), "and"),
        }
    }
}

/// The budget for listing the first moves of a part.
pub(super) fn briefly(budget: &Budget) -> Budget {
    budget.portion(MAX_STEPS, Duration::MAX)
}

/// Moves that leave the same parts in another order are one move.
pub(crate) fn sorted(parts: &[Datum]) -> Vec<Datum> {
    let mut parts = parts.to_vec();
    parts.sort_unstable();
    parts
}

/// The words that lead to one position alone.
fn unique_words(moves: Vec<(Label, Vec<Datum>)>) -> HashSet<String> {
    let mut targets: HashMap<String, HashSet<Vec<Datum>>> = HashMap::new();
    for (label, parts) in moves {
        if let Label::Words(words) = label {
            targets.entry(words).or_default().insert(sorted(&parts));
        }
    }
    targets.into_iter().filter(|(_, all)| all.len() == 1).map(|(words, _)| words).collect()
}
