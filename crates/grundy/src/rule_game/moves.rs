//! Lists the moves of a user's game for people: all of them, or those that win.

use std::collections::HashSet;
use std::ops::ControlFlow;

use grundy_core::{Budget, Datum, Reservation, Result};
use grundy_search::{Moves, Wanted, packed_parts};

use super::RuleGame;
use super::position::RulePosition;
use super::runner::Runner;
use super::wording::{Label, Wording};

/// A move before it is worded: the part that it changes, and the parts that it leaves of that.
struct Change {
    index: usize,
    parts: Vec<i64>,
    label: Label,
}

/// Moves that leave the same parts in another order are one move.
fn identity(index: usize, parts: &[i64]) -> (usize, Vec<Vec<i64>>) {
    let mut sorted: Vec<Vec<i64>> = packed_parts(parts).map(<[i64]>::to_vec).collect();
    sorted.sort_unstable();
    (index, sorted)
}

/// What a move takes in all while it is listed, for a move of so many words.
fn bytes_for(words: usize) -> usize {
    512 + 64 * words
}

impl<R: Runner> RuleGame<R> {
    pub(super) fn list_moves(
        &mut self,
        position: &RulePosition,
        most: usize,
        budget: &Budget,
    ) -> Result<Moves<RulePosition>> {
        let mut seen = HashSet::new();
        self.trace(
            position,
            most,
            budget,
            |_| true,
            |index, parts| seen.insert(identity(index, parts)),
        )
    }

    pub(super) fn list_winning_moves(
        &mut self,
        position: &RulePosition,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Moves<RulePosition>> {
        let (mut winning, mut held) = (HashSet::new(), Reservation::default());
        if let Ok(parts) = self.in_play(position, budget)? {
            self.search.winning_moves(&parts, wanted, budget, |index, parts| {
                winning.insert(identity(index, parts));
                held.grow(bytes_for(parts.len()), budget)
            })?;
        }
        let indices: HashSet<usize> = winning.iter().map(|&(index, _)| index).collect();
        // Most moves are told from a lone winning one by a sum that ignores the order of parts.
        let sum = |words: &[i64]| words.iter().fold(0i64, |sum, &word| sum.wrapping_add(word));
        let sums: HashSet<i64> = winning
            .iter()
            .map(|(_, parts)| {
                parts.iter().fold(0i64, |total, part| {
                    total.wrapping_add(sum(part)).wrapping_add(part.len() as i64)
                })
            })
            .collect();
        self.trace(
            position,
            winning.len(),
            budget,
            |index| indices.contains(&index),
            |index, parts| sums.contains(&sum(parts)) && winning.remove(&identity(index, parts)),
        )
    }

    /// The first `most` moves that `keeps` accepts, in the parts that `looks_at` accepts.
    fn trace(
        &mut self,
        position: &RulePosition,
        most: usize,
        budget: &Budget,
        looks_at: impl Fn(usize) -> bool,
        mut keeps: impl FnMut(usize, &[i64]) -> bool,
    ) -> Result<Moves<RulePosition>> {
        let (mut changes, mut held) = (Vec::new(), Reservation::default());
        let parts = self.in_play(position, budget)?.unwrap_or_default();
        for (index, part) in packed_parts(&parts).enumerate().filter(|&(index, _)| looks_at(index))
        {
            if changes.len() == most {
                break;
            }
            self.search.game().trace_moves(part, budget, &mut |option, label| {
                if keeps(index, option.parts) {
                    held.grow(bytes_for(option.parts.len()), budget)?;
                    changes.push(Change { index, parts: option.parts.to_vec(), label: label() });
                }
                Ok(if changes.len() == most {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            })?;
        }
        let part_format = self.search.game().part_format();
        let mut wording = Wording::new(position.clone(), self.outline.features.has_end);
        for Change { index, parts, label } in &changes {
            budget.check()?;
            let parts: Vec<_> = packed_parts(parts).collect();
            wording.study(
                (*index, label),
                parts.into_iter().map(|part| part_format.unpack(part)),
                &mut |part, most, budget| self.labelled_moves(part, most, budget),
                budget,
            );
        }
        Ok(Box::new(changes.into_iter().map(move |change| {
            let _paid = &held;
            let parts = packed_parts(&change.parts).map(|part| part_format.unpack(part)).collect();
            wording.describe((change.index, change.label), parts)
        })))
    }

    /// A [`Lister`](super::wording::Lister). A fault that the question itself did not meet is no error.
    fn labelled_moves(
        &mut self,
        part: &Datum,
        most: usize,
        budget: &Budget,
    ) -> Option<Vec<(Label, Vec<Datum>)>> {
        let (runner, mut moves, mut held) =
            (self.search.game(), Vec::new(), Reservation::default());
        let (part_format, words) =
            (runner.part_format(), runner.pack(std::slice::from_ref(part)).ok()?);
        let traced = runner.trace_moves(&words[1..], budget, &mut |option, label| {
            held.grow(bytes_for(option.parts.len()), budget)?;
            let parts = packed_parts(option.parts).map(|part| part_format.unpack(part));
            moves.push((label(), parts.collect()));
            Ok(if moves.len() == most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        traced.inspect_err(|_| _ = runner.dismiss_exception()).ok().map(|()| moves)
    }
}
