//! Every case, from the smallest up.
//!
//! A case is a list of choices, each of which counts from the simplest value. Its size is their sum.

use std::collections::VecDeque;

use grundy_core::{Budget, Error, ErrorKind, Result};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::layout::{Case, Entry, Layout};
use crate::ranges::Bounds;
use crate::walk::{MAX_ITEMS, Source};

/// The most lists that wait for their turn.
const MAX_WAITING: usize = 1 << 16;

/// The place and the value of each choice that is not 0.
type Chosen = Vec<(usize, u64)>;

pub(crate) struct Smallest {
    waiting: VecDeque<Chosen>,
    /// Whether a case was left out, for want of room.
    has_gaps: bool,
    /// Why the first list that was no case was none.
    pub(crate) refusal: Option<Error>,
}

struct Replay<'a> {
    chosen: &'a [(usize, u64)],
    /// For each choice so far, whether it could be larger.
    has_room: Vec<bool>,
}

impl Replay<'_> {
    fn choose(&mut self, most: u64) -> u64 {
        let own = self.chosen.iter().find(|(place, _)| *place == self.has_room.len());
        let choice = own.map_or(0, |(_, choice)| *choice);
        self.has_room.push(choice < most);
        choice.min(most)
    }

    /// A number by its distance from the simplest, on either side in turn.
    fn within(&mut self, bounds: &Bounds) -> BigInt {
        let centre = bounds.simplest();
        let room =
            |end: &BigInt| (end - &centre).magnitude().to_u32().map_or(u32::MAX.into(), u64::from);
        let (above, below) = (room(&bounds.high), room(&bounds.low));
        match self.choose(above + below) {
            choice if choice > 2 * below => centre + (choice - below),
            choice if choice > 2 * above => centre - (choice - above),
            choice if choice % 2 == 1 => centre + choice.div_ceil(2),
            choice => centre - choice / 2,
        }
    }
}

impl Source for Replay<'_> {
    const REPAIRS: bool = true;

    fn number(&mut self, _: &Entry, bounds: &Bounds) -> Result<BigInt> {
        Ok(self.within(bounds))
    }

    fn word(&mut self, _: &Entry, lengths: &Bounds, letters: &[char]) -> Result<String> {
        let length = self.within(lengths).to_usize().unwrap_or(0).min(MAX_ITEMS);
        Ok((0..length).map(|_| letters[self.choose(letters.len() as u64 - 1) as usize]).collect())
    }

    fn tree(&mut self, vertices: usize) -> Option<Vec<[usize; 2]>> {
        Some(
            (1..vertices)
                .map(|child| [child - 1 - self.choose(child as u64 - 1) as usize, child])
                .collect(),
        )
    }
}

impl Smallest {
    pub(crate) fn new() -> Self {
        Self { waiting: [Chosen::new()].into(), has_gaps: false, refusal: None }
    }

    /// Whether it has given every case that there is.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.waiting.is_empty() && !self.has_gaps
    }

    /// The case of the next list of choices, if that makes one. It may repeat an earlier case.
    pub(crate) fn next(&mut self, layout: &Layout, budget: &Budget) -> Result<Option<Case>> {
        let Some(chosen) = self.waiting.pop_front() else { return Ok(None) };
        let mut replay = Replay { chosen: &chosen, has_room: Vec::new() };
        let case = layout.walk(&mut replay, &[], budget);
        // Only the last choice that is not 0 and later ones are raised, so each list comes once.
        let first = chosen.last().map_or(0, |(place, _)| *place);
        for place in (first..replay.has_room.len()).filter(|&place| replay.has_room[place]) {
            self.has_gaps |= self.waiting.len() == MAX_WAITING;
            if self.has_gaps {
                break;
            }
            let mut raised = chosen.clone();
            match raised.last_mut() {
                Some((last, choice)) if *last == place => *choice += 1,
                _ => raised.push((place, 1)),
            }
            self.waiting.push_back(raised);
        }
        match case {
            Err(error) if error.kind() == ErrorKind::Input => {
                self.refusal.get_or_insert(error);
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}
