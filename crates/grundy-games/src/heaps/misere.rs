//! Misère play where values do not decide it: a search of all the heaps together.

use std::ops::ControlFlow;

use grundy_core::wording::abridged;
use grundy_core::{Budget, Convention, Error, Outcome, Result};
use grundy_search::{Child, Ruleset, Search};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::code::Code;
use super::leaves::cuts;

/// The heaps that are sorted into those with no move, stars and others.
const SORTED: u32 = 64;

/// A part is a heap that has a move. A star is one whose every move leaves only heaps that have none.
struct Rules {
    code: Code,
    /// For each small heap: 0 if it has no move, the least star if it is one, and else itself.
    stand_ins: Vec<u32>,
    star: Option<u32>,
}

pub(super) struct Misere(Search<Rules>);

impl Rules {
    fn new(code: &Code) -> Self {
        let mut rules = Self { code: code.clone(), stand_ins: Vec::new(), star: None };
        for heap in 0..SORTED {
            let is_spent =
                |parts: [u32; 3]| parts.iter().all(|&part| rules.stand_ins[part as usize] == 0);
            let all_spent = rules.leaves(heap).all(is_spent);
            let first = rules.leaves(heap).next();
            let stand_in = match (first, all_spent) {
                (None, _) => 0,
                (_, true) => *rules.star.get_or_insert(heap),
                _ => heap,
            };
            rules.stand_ins.push(stand_in);
        }
        rules
    }

    /// What each move leaves, with 0 for a part that is not there.
    fn leaves(&self, heap: u32) -> impl Iterator<Item = [u32; 3]> {
        let most = if self.code.takes_any() { heap } else { heap.min(self.code.reach() as u32) };
        // The largest moves come first, since they lead to the smallest searches.
        (0..=most).rev().flat_map(move |take| {
            let (left, ways) =
                (heap - take, (0..4).filter(move |&parts| self.code.allows(take as usize, parts)));
            ways.flat_map(move |parts| cuts(&self.code, left.into(), parts))
                .map(move |[a, b]| [a as u32, b as u32, left - (a + b) as u32])
        })
    }

    /// The heap that stands for this one, unless it has no move.
    fn stand_in(&self, heap: u32) -> Option<u32> {
        Some(self.stand_ins.get(heap as usize).copied().unwrap_or(heap)).filter(|&heap| heap > 0)
    }
}

impl Ruleset for Rules {
    type Position = u32;

    fn options(
        &mut self,
        &heap: &u32,
        _: &Budget,
        mut visit: impl FnMut(Child<'_, u32>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        for left in self.leaves(heap) {
            let (mut parts, mut count) = ([0; 3], 0);
            for part in left.into_iter().filter_map(|part| self.stand_in(part)) {
                parts[count] = part;
                count += 1;
            }
            if visit(Child::new(&parts[..count]))?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn priority(&heap: &u32) -> u64 {
        heap.into()
    }

    fn star(&self) -> Option<u32> {
        self.star
    }
}

impl Misere {
    pub(super) fn new(code: &Code) -> Self {
        Self(Search::new(Rules::new(code), Convention::Misere))
    }

    pub(super) fn outcome<'a>(
        &mut self,
        heaps: impl Iterator<Item = &'a BigUint>,
        budget: &Budget,
    ) -> Result<Outcome> {
        let small = |heap: &BigUint| {
            heap.to_u32().ok_or_else(|| {
                Error::input(format!("the heap {} is too large for misère play", abridged(heap)))
                    .with_help("misère play of this game takes a search, and its limit is 2^32 - 1")
                    .past_limit()
            })
        };
        let parts = heaps
            .filter_map(|heap| small(heap).map(|heap| self.0.game().stand_in(heap)).transpose());
        self.0.outcome(&parts.collect::<Result<Vec<u32>>>()?, budget)
    }
}
