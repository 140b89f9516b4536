//! How a table grows: in stages, in every direction.

use std::ops::ControlFlow;

use grundy_core::{Budget, Result};

use super::table::Share;
use super::walks::Walks;
use super::{BARREN, Draw, Probes, Reply, Shells, Table};

/// The steps and the new positions of the first stage, and how much more each later one has.
const FIRST_STEPS: u64 = 1 << 19;
const FIRST_POSITIONS: usize = 1500;
const GROWTH: u64 = 4;
/// The share of a stage's steps that one position may take.
const SHARE_OF_ONE: u64 = 12;

impl Table<'_> {
    /// Adds several times as many positions as it has: all of the next sizes, then single numbers
    /// as far as they go, and then large positions that lose or nearly lose. A file's samples
    /// come before those, and are all that the first stage has. A sampler adds random positions, and
    /// its smallest take the place of the sizes unless those are dense.
    pub(crate) fn grow(&mut self, budget: &Budget) -> Result<()> {
        self.add_stage(budget)?;
        self.finished_stages += 1;
        Ok(())
    }

    fn add_stage(&mut self, budget: &Budget) -> Result<()> {
        let scale = GROWTH.pow(self.stages);
        // Late stages go to costly positions, not to ever more cheap ones.
        let count = if self.stages < 5 { scale } else { 16 };
        let (steps, positions) = (FIRST_STEPS * scale, FIRST_POSITIONS * count as usize);
        self.stages += 1;
        self.oracle.allow(steps / SHARE_OF_ONE);
        if let Some(listed) = self.listed.clone() {
            self.oracle.is_exploring = false;
            self.add_listed(&listed, &self.share(steps, 3 * positions, budget), budget)?;
            if self.stages == 1 || self.samples.is_empty() {
                return Ok(());
            }
            self.oracle.is_exploring = true;
        }
        let (mut steps, is_dense) = (steps, self.has_shells());
        if !is_dense {
            self.add_drawn(Draw::Smallest, &self.share(steps / 4, positions / 4, budget), budget)?;
            self.add_drawn(Draw::Random, &self.share(3 * steps / 4, positions, budget), budget)?;
            self.is_whole = self.sampler.as_ref().is_some_and(|sampler| sampler.is_complete());
            if self.stages == 1 {
                self.vary_letters(budget)?;
            }
            self.add_beside_the_rare(&self.share(steps / 4, positions / 3, budget), budget)?;
            // Many of the positions on a walk are not valid.
            steps /= 4;
        } else if self.is_of_one_number() {
            self.add_shells(&self.share(steps, 3 * positions, budget), budget)?;
            return self.add_drawn(
                Draw::Random,
                &self.share(steps / 4, positions / 8, budget),
                budget,
            );
        } else {
            self.add_shells(&self.share(steps / 2, positions / 2, budget), budget)?;
            self.add_drawn(Draw::Random, &self.share(steps / 4, positions / 4, budget), budget)?;
        }
        let mut walks = Walks::new(self);
        walks.follow_axes(self, steps / 4, positions / 6, budget)?;
        let share = self.share(steps / 2, positions / 3, budget);
        walks.roam(self, &share, budget)
    }

    fn add_listed(&mut self, listed: &Shells, share: &Share, budget: &Budget) -> Result<()> {
        let (mut is_complete, mut ahead) = (true, 0);
        for place in self.next_listed.. {
            if listed.ends_at(place) || share.is_spent(self, budget) {
                break;
            }
            self.look_ahead(listed, place, &mut ahead, budget)?;
            let _ = listed.for_each(place, &mut |position| {
                if !self.has(&position) {
                    match self.oracle.ask(&position, budget)? {
                        Reply::Solved(label) => {
                            self.add(position, label, budget)?;
                            self.from_list.push(self.samples.len() - 1);
                            self.coverage.samples += 1;
                        }
                        Reply::Costly => is_complete = false,
                        Reply::Invalid => {}
                    }
                }
                Ok(ControlFlow::Continue(()))
            })?;
            self.next_listed += u64::from(is_complete);
        }
        Ok(())
    }

    /// Lets a brute force answer the next positions together, from this shell on, unless it has
    /// seen them. `ahead` is the last shell that it has come to.
    fn look_ahead(
        &mut self,
        shells: &Shells,
        first: u64,
        ahead: &mut u64,
        budget: &Budget,
    ) -> Result<()> {
        const BATCH: usize = 512;
        if first < *ahead || !self.oracle.wants_foresight() {
            return Ok(());
        }
        let (mut positions, most) = (Vec::new(), BATCH.min(self.samples.len() + 8));
        for shell in (first..).take(most) {
            *ahead = shell;
            let mut add = |position| {
                positions.extend(Some(position).filter(|position| !self.has(position)));
                Ok(if positions.len() < most {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            };
            if shells.ends_at(shell) || shells.for_each(shell, &mut add)?.is_break() {
                break;
            }
        }
        self.oracle.foresee(positions, budget)
    }

    fn add_shells(&mut self, share: &Share, budget: &Budget) -> Result<()> {
        let (shells, mut skipped, mut ahead) = (self.shells.clone(), 0, 0);
        for size in self.coverage.complete_below.. {
            let (is_barren, is_complete) = (self.is_barren(), skipped == 0);
            self.is_whole = is_complete
                && self.listed.as_ref().is_none_or(|listed| listed.ends_at(self.next_listed))
                && (shells.ends_at(size)
                    || self.fails_beyond_samples()
                    || is_barren && !self.has_far_positions(budget)?);
            if is_barren
                || skipped > BARREN / 4
                || shells.ends_at(size)
                || share.is_spent(self, budget)
            {
                break;
            }
            budget.spend(1);
            self.look_ahead(&shells, size, &mut ahead, budget)?;
            let flow = shells.for_each(size, &mut |position| {
                if share.is_spent(self, budget) {
                    return Ok(ControlFlow::Break(()));
                }
                let barren = std::mem::take(&mut self.barren);
                if !self.has(&position) {
                    match self.oracle.ask(&position, budget)? {
                        Reply::Solved(label) => self.add(position, label, budget)?,
                        Reply::Costly => skipped += 1,
                        Reply::Invalid => self.barren = barren + 1,
                    }
                }
                Ok(ControlFlow::Continue(()))
            })?;
            self.coverage.complete_below += u64::from(skipped == 0 && flow.is_continue());
        }
        Ok(())
    }

    /// Whether `valid` accepts anything beyond the shells, as far as some tries show.
    fn has_far_positions(&mut self, budget: &Budget) -> Result<bool> {
        const TRIES: usize = 2000;
        let mut probes = Probes::new(self, &[]);
        for _ in 0..TRIES {
            let position = probes.next();
            if !self.has(&position) && self.oracle.is_surely_valid(&position, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
