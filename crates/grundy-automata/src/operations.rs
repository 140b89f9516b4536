//! Products, projection and renaming.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use grundy_core::logic::Var;
use grundy_core::{Budget, Result};
use hashbrown::HashTable;
use itertools::Itertools;

use crate::Dfa;
use crate::dfa::{Alphabet, DEAD, Draft, too_large};

/// The most members of all the sets of states in one projection.
const MAX_MEMBERS: usize = 1 << 26;

/// How a product decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    /// Both hold.
    And,
    /// At least one holds.
    Or,
    /// Exactly one holds.
    Differ,
    /// The first holds, and the second does not.
    Without,
}

impl Join {
    fn of(self, a: bool, b: bool) -> bool {
        match self {
            Self::And => a && b,
            Self::Or => a || b,
            Self::Differ => a != b,
            Self::Without => a && !b,
        }
    }
}

/// The places of some tracks among others, which are rising and include them.
fn places(tracks: &[Var], among: &[Var]) -> Vec<usize> {
    tracks.iter().filter_map(|track| among.binary_search(track).ok()).collect()
}

impl Dfa {
    /// Both relations joined, on the tracks of either.
    pub fn join(&self, join: Join, other: &Self, budget: &Budget) -> Result<Self> {
        assert_eq!(self.numeration, other.numeration);
        let tracks = self.tracks.iter().merge(&other.tracks).dedup().copied().collect_vec();
        let alphabet = Alphabet::new(self.numeration, tracks.len())?;
        let [ours, theirs] = [self, other]
            .map(|dfa| alphabet.restricted(&places(&dfa.tracks, &tracks), self.numeration.radix()));
        let [our_end, their_end] = [(self, join.of(false, true)), (other, join.of(true, false))]
            .map(|(dfa, goes_on)| dfa.dead().filter(|_| !goes_on));
        let step = |&(a, b): &(u32, u32), letter: usize, _: &[u32]| {
            let (a, b) = (self.step(a, ours[letter]), other.step(b, theirs[letter]));
            (Some(a) != our_end && Some(b) != their_end).then_some((a, b))
        };
        let accepts =
            |&(a, b): &(u32, u32)| join.of(self.accepting[a as usize], other.accepting[b as usize]);
        Self::explore(self.numeration, tracks, (0, 0), step, accepts, budget)
    }

    /// The opposite relation.
    pub fn complement(&self, budget: &Budget) -> Result<Self> {
        Self::constant(self.numeration, Vec::new(), true, budget)?.join(Join::Without, self, budget)
    }

    /// The same relation, with these tracks as well, on which anything goes.
    pub fn widened(&self, tracks: impl IntoIterator<Item = Var>, budget: &Budget) -> Result<Self> {
        let tracks =
            tracks.into_iter().filter(|new| !self.tracks.contains(new)).sorted().collect_vec();
        if tracks.is_empty() {
            return Ok(self.clone());
        }
        self.join(Join::And, &Self::constant(self.numeration, tracks, true, budget)?, budget)
    }

    /// The same relation, with a different new variable for each of its tracks in turn.
    pub fn renamed(&self, names: &[Var], budget: &Budget) -> Result<Self> {
        assert_eq!(names.len(), self.tracks.len());
        let mut tracks = names.to_vec();
        tracks.sort_unstable();
        if tracks == names {
            return Ok(Self { tracks, ..self.clone() });
        }
        let old = Alphabet::new(self.numeration, tracks.len())?
            .restricted(&places(names, &tracks), self.numeration.radix());
        let step = |&state: &u32, letter: usize, _: &[u32]| Some(self.step(state, old[letter]));
        Self::explore(
            self.numeration,
            tracks,
            0,
            step,
            |&state| self.accepting[state as usize],
            budget,
        )
    }

    /// The relation that holds where this one does for some number on `track`.
    pub fn projected(&self, track: Var, budget: &Budget) -> Result<Self> {
        let Some(place) = self.tracks.iter().position(|&own| own == track) else {
            return Ok(self.clone());
        };
        let radix = self.numeration.radix() as usize;
        let (unit, letters, dead) = (radix.pow(place as u32), self.letters / radix, self.dead());
        let (mut stamps, mut stamp) = (vec![0u64; self.accepting.len()], 0);
        // Appends the successors of the members from `from` on, whatever the lost digit.
        let mut extend = |members: &mut Vec<u32>, from: std::ops::Range<usize>, letter: usize| {
            let (first, start) = (letter / unit * unit * radix + letter % unit, members.len());
            stamp += 1;
            dead.into_iter().for_each(|dead| stamps[dead as usize] = stamp);
            for i in from {
                for digit in 0..radix {
                    let next = self.step(members[i], first + digit * unit);
                    if std::mem::replace(&mut stamps[next as usize], stamp) != stamp {
                        members.push(next);
                    }
                }
            }
            members[start..].sort_unstable();
        };
        // The lost number may be longer than the others, so start wherever their zeros lead. State 0
        // leads to itself, and so each round keeps the states of the last.
        let mut members = vec![0];
        loop {
            budget.check()?;
            let before = members.len();
            extend(&mut members, 0..before, 0);
            members.drain(..before);
            if members.len() <= before {
                break;
            }
        }
        let mut sets = vec![0..members.len(), 0..0];
        let (mut draft, mut known) = (Draft::new(letters), HashTable::<(u64, u32)>::new());
        let hash = |set: &[u32]| FixedState::default().hash_one(set);
        known.insert_unique(hash(&members), (hash(&members), 0), |entry| entry.0);
        let mut state = 0;
        while let Some(set) = sets.get(state).cloned() {
            budget.spend((set.len() * self.letters / 8) as u64 + 1);
            budget.check()?;
            draft.accepting[state] =
                members[set.clone()].iter().any(|&member| self.accepting[member as usize]);
            for letter in 0..letters {
                let start = members.len();
                extend(&mut members, set.clone(), letter);
                let (new, key) = (&members[start..], hash(&members[start..]));
                let same = known
                    .find(key, |&(_, other)| members[sets[other as usize].clone()] == *new)
                    .map(|entry| entry.1);
                draft.next[state * letters + letter] = match same.or(new.is_empty().then_some(DEAD))
                {
                    Some(same) => {
                        members.truncate(start);
                        same
                    }
                    None if members.len() > MAX_MEMBERS => {
                        return Err(too_large("states in all its sets", MAX_MEMBERS));
                    }
                    None => {
                        let number = draft.add_state(2 * size_of_val(new), budget)?;
                        known.insert_unique(key, (key, number), |entry| entry.0);
                        sets.push(start..members.len());
                        number
                    }
                };
            }
            state += 1;
        }
        draft.finish(
            self.numeration,
            self.tracks.iter().copied().filter(|&own| own != track).collect(),
            budget,
        )
    }
}
