//! Equations that say what the xor of some unknowns is, or only whether it is 0.
//!
//! Outcomes alone will do. The least part that is known to cancel with no smaller ones has the next
//! power of 2 for its value, since a value is a mex.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

/// An entry of a function: which function, and then its arguments.
pub(super) type Unknown = (usize, Vec<i64>);

/// The equations of some points, and what follows from them so far.
#[derive(Default)]
pub(super) struct System {
    pub(super) places: HashMap<Unknown, usize>,
    pub(super) values: Vec<Option<i64>>,
    /// The unknowns of each equation that is still open, and its target.
    pub(super) waiting: Vec<(Vec<usize>, i64)>,
    /// How many equations of several parts have held, with a loss and with any other target.
    pub(super) checks: [usize; 2],
    /// For each unknown, the values that a win rules out, as bits.
    excluded: Vec<u64>,
}

impl System {
    pub(super) fn place(&mut self, unknown: Unknown) -> usize {
        let place = *self.places.entry(unknown).or_insert(self.values.len());
        self.values.resize(self.places.len(), None);
        place
    }

    /// Settles what it can, and says whether that was anything. `None` is a contradiction.
    pub(super) fn advance(&mut self, is_truth: bool) -> Option<bool> {
        let mut has_advanced = false;
        self.excluded.resize(self.values.len(), 0);
        for (unknowns, target) in std::mem::take(&mut self.waiting) {
            let (is_win, due) = if is_truth { (target == 0, 0) } else { (false, target) };
            let rest = unknowns.iter().fold(due, |rest, &own| rest ^ self.values[own].unwrap_or(0));
            let mut open = unknowns.iter().filter(|&&own| self.values[own].is_none());
            match (open.next(), open.next()) {
                (None, _) if (rest != 0) != is_win => return None,
                (None, _) => self.checks[usize::from(is_win)] += usize::from(unknowns.len() > 1),
                (Some(&only), None) if !is_win => {
                    (self.values[only], has_advanced) = (Some(rest), true)
                }
                (first, second) => {
                    if let (Some(&only), None) = (first, second) {
                        self.excluded[only] |= 1u64.checked_shl(rest as u32).unwrap_or(0);
                    }
                    self.waiting.push((unknowns, target));
                }
            }
        }
        Some(has_advanced)
    }

    /// Gives the next power of 2 to the least unknown for each choice of the last so many arguments,
    /// if every smaller value is ruled out. Says whether there was one.
    pub(super) fn open_a_dimension(&mut self, parameters: usize) -> bool {
        let mut groups: BTreeMap<&[i64], BTreeMap<Vec<i64>, usize>> = BTreeMap::new();
        for ((_, numbers), &place) in &self.places {
            let (own, given) = numbers.split_at(numbers.len() - parameters);
            groups.entry(given).or_default().insert(own.iter().rev().copied().collect(), place);
        }
        let all = BTreeSet::from_iter(groups.values().flat_map(BTreeMap::keys));
        let mut has_opened = false;
        for group in groups.values() {
            let span = group
                .values()
                .filter_map(|&own| self.values[own])
                .max()
                .map_or(1, |most| (most as u64 + 1).next_power_of_two());
            // A part that this group has never met might be the first with the next value.
            let least = all
                .iter()
                .map(|key| group.get(*key))
                .find(|own| own.is_none_or(|&own| self.values[own].is_none()));
            if let Some(Some(&least)) = least
                && u64::from(self.excluded[least].trailing_ones()) >= span
            {
                (self.values[least], has_opened) = (Some(span as i64), true);
            }
        }
        has_opened
    }
}
