//! Whole positions as single keys, for play in which the values of parts do not add.

use std::ops::ControlFlow;

use grundy_core::{Budget, Result, Ticker};

use crate::ruleset::{Features, PackedMove, Ruleset, packed_moves, packed_parts};

/// In a game with sums, a key is the parts in order. In any other it is the words of the one part.
#[derive(Default)]
pub(super) struct Wholes {
    has_sums: bool,
    joined: Vec<i64>,
    key: Vec<i64>,
}

impl Wholes {
    pub(super) fn new(features: Features) -> Self {
        Self { has_sums: features.has_sums, ..Self::default() }
    }

    pub(super) fn key_of(&self, parts: &[i64], key: &mut Vec<i64>) {
        key.clear();
        if self.has_sums { sort_parts(parts, key) } else { key.extend_from_slice(&parts[1..]) }
    }

    /// Visits the moves from a key in runs, until `visit` breaks. Each leaves one part: its key.
    #[inline]
    pub(super) fn for_each_run(
        &mut self,
        game: &mut impl Ruleset<Position = Vec<i64>>,
        key: &[i64],
        budget: &Budget,
        mut visit: impl FnMut(&[i64]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        if !self.has_sums {
            return game.options_as_words(key, budget, &mut visit);
        }
        let (mut end, mut previous, mut flow) = (0, None, ControlFlow::Continue(()));
        let mut ticker = Ticker::default();
        for part in packed_parts(key) {
            let start = end;
            end = start + 1 + part.len();
            if previous.replace(part) == Some(part) || flow.is_break() {
                continue;
            }
            game.options_as_words(part, budget, &mut |moves| {
                for option in packed_moves(moves) {
                    ticker.tick(1 + key.len() / 16, budget)?;
                    self.joined.clear();
                    self.key.clear();
                    self.key.push(0);
                    if option.verdict.is_none() {
                        self.joined.extend(
                            [&key[..start], option.parts, &key[end..]].into_iter().flatten(),
                        );
                        sort_parts(&self.joined, &mut self.key);
                    }
                    self.key[0] = self.key.len() as i64 - 1;
                    self.key.push(PackedMove::ending(option.verdict));
                    flow = visit(&self.key)?;
                    if flow.is_break() {
                        break;
                    }
                }
                Ok(flow)
            })?;
        }
        Ok(())
    }
}

fn sort_parts(parts: &[i64], key: &mut Vec<i64>) {
    let (mut few, mut many, mut count) = ([&parts[..0]; 16], Vec::new(), 0);
    for part in packed_parts(parts) {
        match few.get_mut(count) {
            Some(place) => *place = part,
            None => many.push(part),
        }
        count += 1;
    }
    if count > few.len() {
        many.splice(..0, few);
    }
    let all = few.get_mut(..count).unwrap_or(&mut many);
    all.sort();
    for part in all {
        key.push(part.len() as i64);
        key.extend_from_slice(part);
    }
}
