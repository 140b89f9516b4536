//! Lists the moves of the deepest position, and works through those that are unsettled.

use std::ops::ControlFlow;

use grundy_core::{Budget, Outcome, Result};

use super::walker::{Agenda, DRAW, LOSS, Progress, WIN, Walker, outcome_of};
use crate::packed::store::{Entry, Store};
use crate::ruleset::{Ruleset, ScanGoal, packed_moves, packed_parts};

/// The words of unsettled moves that a first listing keeps. Each further one keeps four times more.
const FIRST_KEPT: usize = 1 << 10;

impl Walker {
    /// Lists the moves of the key at `start` on the stack, and settles it or gives it an agenda.
    pub(super) fn list(
        &mut self,
        game: &mut impl Ruleset<Position = Vec<i64>>,
        start: usize,
        limit: u64,
        budget: &Budget,
    ) -> Result<Progress> {
        let depth = self.frames.len() - 1;
        let listings = self.frames[depth].listings;
        self.frames[depth].listings = listings.saturating_add(1);
        let kept = FIRST_KEPT << (2 * listings.min(10));
        self.waiting.clear();
        let mut agenda = Agenda {
            start: self.stack.len(),
            seen_words: 0,
            next: 0,
            is_partial: false,
            can_draw: false,
        };
        let (moves, decided) = match self.goal {
            ScanGoal::Values => self.list_values(game, start, kept, limit, &mut agenda, budget)?,
            ScanGoal::Outcomes => self.list_outcomes(game, start, kept, &mut agenda, budget)?,
        };
        self.work += moves as u64;
        if let Some(progress) = decided {
            return Ok(progress);
        }
        if self.waiting.is_empty() {
            return Ok(Progress::Settled(self.conclude(
                moves > 0,
                agenda.can_draw,
                self.seen.iter().copied(),
            )));
        }
        // A long chain stays small if a position with one move keeps nothing but its key.
        if moves == 1 && listings == 0 && self.waiting[0] as usize + 2 == self.waiting.len() {
            self.key.clear();
            self.key.extend_from_slice(&self.waiting[1..self.waiting.len() - 1]);
            if self.store.get(&self.key) == Entry::Unknown {
                return Ok(Progress::Needs);
            }
        }
        // A value is at most the number of moves, so larger ones in the set do not matter.
        agenda.seen_words =
            if self.goal == ScanGoal::Values && !agenda.is_partial { moves / 64 + 1 } else { 0 };
        agenda.next = agenda.start + agenda.seen_words;
        self.seen.resize(agenda.seen_words, 0);
        self.held.make_room(&mut self.stack, self.seen.len() + self.waiting.len(), budget)?;
        self.held.make_room(&mut self.agendas, 1, budget)?;
        self.stack.extend(self.seen.iter().map(|&word| word as i64));
        self.stack.extend_from_slice(&self.waiting);
        self.agendas.push(agenda);
        self.frames[depth].has_agenda = true;
        Ok(Progress::Continues)
    }

    /// Notes the value of each settled move and keeps the others. Gives the number of moves.
    /// It stops early once they would take the work past `limit`.
    fn list_values(
        &mut self,
        game: &mut impl Ruleset<Position = Vec<i64>>,
        start: usize,
        kept: usize,
        limit: u64,
        agenda: &mut Agenda,
        budget: &Budget,
    ) -> Result<(usize, Option<Progress>)> {
        let allowed = limit.saturating_sub(self.work);
        let Self { store, waiting, seen, held, .. } = self;
        seen.clear();
        let (mut count, mut decided) = (0, None);
        game.options_as_words(&self.stack[start..], budget, &mut |moves| {
            held.make_room(waiting, moves.len(), budget)?;
            for option in packed_moves(moves) {
                count += 1;
                match value_of(store, option.parts) {
                    Ok(value) => {
                        let word = value as usize / 64;
                        if word >= seen.len() {
                            seen.resize(word + 1, 0);
                        }
                        seen[word] |= 1 << (value % 64);
                    }
                    Err((Entry::Unknown, _)) => {
                        waiting.extend_from_slice(option.parts);
                        waiting.push(-1);
                        agenda.is_partial = waiting.len() > kept;
                    }
                    Err(_) => decided = Some(Progress::Cyclic),
                }
                if agenda.is_partial || decided.is_some() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            if count as u64 > allowed {
                decided = Some(Progress::Continues);
                return Ok(ControlFlow::Break(()));
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok((count, decided))
    }

    /// Takes in the moves up to the first that is unsettled, and keeps those from there on.
    fn list_outcomes(
        &mut self,
        game: &mut impl Ruleset<Position = Vec<i64>>,
        start: usize,
        kept: usize,
        agenda: &mut Agenda,
        budget: &Budget,
    ) -> Result<(usize, Option<Progress>)> {
        let Self { store, waiting, held, features, .. } = self;
        let (mut count, mut decided) = (0, None);
        self.wholes.for_each_run(game, &self.stack[start..], budget, |mut run| {
            let mut wins = false;
            let mut take_in = |theirs| {
                agenda.can_draw |= theirs == Outcome::Draw;
                theirs == Outcome::Loss
            };
            // Verdicts first: they cost no look-up.
            for option in packed_moves(run) {
                count += 1;
                wins |= option.verdict.is_some_and(&mut take_in);
            }
            let first_run = if waiting.is_empty() && !wins { run } else { &[] };
            store.prefetch(first_run);
            for option in packed_moves(first_run) {
                if option.verdict.is_none() {
                    let Entry::Settled(code) = store.get(&option.parts[1..]) else { break };
                    if take_in(outcome_of(code)) {
                        wins = true;
                        break;
                    }
                }
                run = &run[option.parts.len() + 1..];
            }
            if wins {
                decided = Some(Progress::Settled(WIN));
                return Ok(ControlFlow::Break(()));
            }
            agenda.is_partial |= waiting.len() > kept;
            if !agenda.is_partial {
                held.make_room(waiting, run.len(), budget)?;
                waiting.extend_from_slice(run);
            }
            let is_done = agenda.is_partial && !features.has_end;
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok((count, decided))
    }

    /// Works through the agenda of the deepest position.
    pub(super) fn resume(&mut self) -> Progress {
        let Some(agenda) = self.agendas.last_mut() else { return Progress::Continues };
        let (seen, moves) = self.stack[agenda.start..].split_at_mut(agenda.seen_words);
        for option in packed_moves(&moves[agenda.next - agenda.start - agenda.seen_words..]) {
            // The listing has taken in the verdicts.
            let parts = option.verdict.is_none().then_some(option.parts);
            match parts.map_or(Ok(WIN), |parts| value_of(&mut self.store, parts)) {
                Ok(value) if self.goal == ScanGoal::Values => {
                    seen.get_mut(value as usize / 64)
                        .into_iter()
                        .for_each(|word| *word |= 1 << (value % 64));
                }
                Ok(LOSS) => return Progress::Settled(WIN),
                Ok(code) => agenda.can_draw |= code == DRAW,
                Err((Entry::Unknown, part)) => {
                    self.key.clear();
                    self.key.extend_from_slice(part);
                    return Progress::Needs;
                }
                Err(_) => return Progress::Cyclic,
            }
            agenda.next += option.parts.len() + 1;
            self.work += 1;
        }
        if agenda.is_partial {
            self.drop_agenda();
            return Progress::Continues;
        }
        let (seen, can_draw) = (agenda.start..agenda.start + agenda.seen_words, agenda.can_draw);
        Progress::Settled(self.conclude(
            true,
            can_draw,
            self.stack[seen].iter().map(|&word| word as u64),
        ))
    }
}

/// The xor of the results of some parts, or the first part that has none.
#[inline]
fn value_of<'a>(
    store: &mut Store,
    parts: &'a [i64],
) -> std::result::Result<u32, (Entry, &'a [i64])> {
    packed_parts(parts).try_fold(0, |total, part| match store.get(part) {
        Entry::Settled(value) => Ok(total ^ value),
        entry => Err((entry, part)),
    })
}
