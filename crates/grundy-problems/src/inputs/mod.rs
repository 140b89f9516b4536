//! Making up cases that keep the constraints.

mod edits;
mod explorer;
mod random;
mod smallest;

use std::hash::BuildHasher;

use grundy_core::{Answer, Datum, Outcome};
use num_bigint::BigUint;

pub(crate) use self::edits::Edit;
pub use self::explorer::Explorer;
pub(crate) use self::random::{Random, Scale};
pub(crate) use self::smallest::Smallest;
use crate::layout::Case;

/// A case with its answer.
#[derive(Clone, Debug)]
pub struct Solved {
    /// The case.
    pub case: Case,
    /// Its answer.
    pub answer: Answer,
    /// Whether its numbers were drawn from the ends of their ranges.
    pub(crate) is_edge: bool,
    /// Whether only a conjecture gives the answer.
    pub(crate) is_conjectured: bool,
}

impl Solved {
    pub(crate) fn exact(case: Case, answer: Answer) -> Self {
        Self { case, answer, is_edge: false, is_conjectured: false }
    }

    /// The kind of its answer, below [`CLASSES`]. Inputs are spread evenly over those.
    pub(crate) fn class(&self) -> usize {
        match &self.answer {
            Answer::Outcome(Outcome::Win) => 0,
            Answer::Outcome(Outcome::Loss) => 1,
            Answer::Outcome(Outcome::Draw) => 2,
            Answer::Number(number) => number.bit(0).into(),
        }
    }
}

pub(crate) const CLASSES: usize = 3;

/// How large some values are to read.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Weight {
    /// Their numbers and letters.
    pub(crate) items: usize,
    /// The sum of those, without signs.
    pub(crate) total: BigUint,
}

impl Weight {
    pub(crate) fn of<'d>(values: impl IntoIterator<Item = &'d Datum>) -> Self {
        let mut weight = Self::default();
        values.into_iter().for_each(|value| weight.add(value));
        weight
    }

    fn add(&mut self, value: &Datum) {
        match value {
            Datum::Int(number) => {
                self.items += 1;
                self.total += number.magnitude();
            }
            Datum::Str(word) => {
                self.items += word.chars().count();
                self.total += word.chars().map(u64::from).sum::<u64>();
            }
            list => list.as_list().unwrap_or_default().iter().for_each(|item| self.add(item)),
        }
    }
}

/// A hash that is the same in every run. A clash only leaves a case out.
pub(crate) fn fingerprint(value: impl std::hash::Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
