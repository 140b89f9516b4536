//! Case splits: a condition, and a law for each side of it.

use grundy_core::{Budget, Result};
use grundy_terms::compose::choice;

use super::atoms::Atoms;
use super::bits::Bits;
use super::threads::map_each;
use super::{Effort, Fit};

/// What a split adds to the weight of its parts.
const SPLIT: u32 = 3;
/// A law this light gains nothing from a split.
const LIGHT: u32 = 13;
/// How many splits that settle one side are followed into the other: usually, and where
/// that multiplies the work above and below.
const FOLLOWED: [usize; 2] = [4, 2];

/// A way to fit points without a split.
pub(super) trait Flat: Sync {
    /// The lightest fit, of at most `heaviest`, among the first `reach` of what it has to try.
    fn fit(&self, care: Bits, heaviest: u32, reach: usize) -> Option<Fit>;

    /// About how many bits the targets of these points hold. No fit may weigh more.
    fn information(&self, care: Bits) -> u32;

    /// Heavy conditions that are worth trying as splits.
    fn promising(&self, _care: Bits) -> Vec<usize> {
        Vec::new()
    }
}

pub(super) struct Tree<'a, F> {
    flat: &'a F,
    atoms: &'a Atoms<'a>,
    effort: Effort,
    budget: &'a Budget,
}

impl<'a, F: Flat> Tree<'a, F> {
    pub(super) fn new(
        flat: &'a F,
        atoms: &'a Atoms<'a>,
        effort: Effort,
        budget: &'a Budget,
    ) -> Self {
        Self { flat, atoms, effort, budget }
    }

    pub(super) fn best(&self, care: Bits) -> Result<Option<Fit>> {
        self.within(care, self.effort.heaviest, self.effort.depth, self.effort.splits)
    }

    fn within(&self, care: Bits, heaviest: u32, depth: u32, splits: usize) -> Result<Option<Fit>> {
        let information = self.flat.information(care);
        let heaviest = heaviest.min(information);
        let mut best = self.flat.fit(care, heaviest, usize::MAX);
        if depth == 0 || best.as_ref().is_some_and(|fit| fit.weight <= LIGHT) {
            return Ok(best);
        }
        // What the two sides may weigh in all, if a split is to be the best so far.
        let room = |best: &Option<Fit>, atom: usize| {
            best.as_ref()
                .map_or(heaviest, |fit| fit.weight - 1)
                .checked_sub(self.atoms.weights[atom] + SPLIT)
        };
        let (reach, mut halves) = (self.effort.atoms / 12, Vec::new());
        let mut seen = foldhash::HashSet::default();
        let lightest =
            (0..splits.min(self.atoms.sets.len())).chain(self.atoms.borders().take(splits / 8));
        let sides = |atom: usize| [care & self.atoms.sets[atom], care & !self.atoms.sets[atom]];
        let mut tried = Vec::from_iter(lightest.chain(self.flat.promising(care)));
        tried.retain(|&atom| {
            sides(atom).into_iter().all(|side| !side.is_empty() && seen.insert(side))
        });
        self.budget.spend((tried.len() * reach / 8) as u64);
        let fit_sides = |&atom: &usize| {
            let fit = |side| {
                self.flat.fit(side, room(&best, atom)?.min(self.flat.information(side)), reach)
            };
            sides(atom).map(fit)
        };
        for (&atom, fits) in tried.iter().zip(map_each(&tried, self.budget, fit_sides)?) {
            let (Some(room), sides) = (room(&best, atom), sides(atom)) else { continue };
            match fits {
                [Some(yes), Some(no)] if yes.weight + no.weight <= room => {
                    best = Some(self.split(atom, true, yes, no))
                }
                fits => {
                    for (side, fit) in
                        fits.into_iter().enumerate().filter_map(|(side, fit)| Some((side, fit?)))
                    {
                        let rest = sides[1 - side];
                        let gain =
                            f64::from(information.saturating_sub(self.flat.information(rest)));
                        let price = f64::from(fit.weight + self.atoms.weights[atom] + SPLIT);
                        halves.extend((gain > price).then_some((
                            gain / price,
                            atom,
                            side == 0,
                            fit,
                            rest,
                        )));
                    }
                }
            }
        }
        halves.sort_by(|a, b| b.0.total_cmp(&a.0));
        let followed = FOLLOWED[usize::from(depth < self.effort.depth && depth > 1)];
        for (_, atom, holds, fit, rest) in halves.into_iter().take(followed) {
            if let Some(room) = room(&best, atom).and_then(|room| room.checked_sub(fit.weight))
                && let Some(other) = self.within(rest, room, depth - 1, splits / 3)?
            {
                best = Some(self.split(atom, holds, fit, other));
            }
        }
        Ok(best)
    }

    fn split(&self, atom: usize, holds: bool, yes: Fit, no: Fit) -> Fit {
        let test = self.atoms.fit(atom, holds);
        Fit {
            term: choice(test.term, yes.term, no.term),
            weight: test.weight + yes.weight + no.weight + SPLIT,
        }
    }
}
