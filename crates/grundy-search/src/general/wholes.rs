//! Whole sums as single positions, for play in which the values of parts do not add.

use std::ops::ControlFlow;

use grundy_core::{Budget, Result};

use crate::ruleset::{Child, Ruleset, allocated_bytes};

/// A position is all the parts of a sum, in an order that does not depend on how play reached them.
pub(super) struct Wholes<'a, R: Ruleset> {
    rules: &'a mut R,
    /// A part of which two cancel.
    star: Option<R::Position>,
}

impl<'a, R: Ruleset> Wholes<'a, R> {
    pub(super) fn new(rules: &'a mut R, cancels_stars: bool) -> Self {
        Self { star: rules.star().filter(|_| cancels_stars), rules }
    }

    /// The position that has these parts.
    pub(super) fn of(&self, parts: &[R::Position]) -> Vec<R::Position> {
        let mut whole = parts.to_vec();
        whole.sort_by_cached_key(|part| std::cmp::Reverse(R::priority(part)));
        let mut sorted = Vec::with_capacity(whole.len());
        whole.iter().for_each(|part| insert::<R>(&mut sorted, part, self.star.as_ref()));
        sorted
    }
}

#[inline]
fn insert<R: Ruleset>(
    whole: &mut Vec<R::Position>,
    part: &R::Position,
    star: Option<&R::Position>,
) {
    if whole.is_empty() {
        return whole.push(part.clone());
    }
    let priority = R::priority(part);
    let place = whole.partition_point(|other| R::priority(other) >= priority);
    if star == Some(part) && whole[..place].last() == star {
        whole.remove(place - 1);
    } else {
        whole.insert(place, part.clone());
    }
}

impl<R: Ruleset> Ruleset for Wholes<'_, R> {
    type Position = Vec<R::Position>;

    fn options(
        &mut self,
        from: &Self::Position,
        budget: &Budget,
        mut visit: impl FnMut(Child<'_, Self::Position>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let Self { rules, star } = self;
        let all_bytes: usize = from.iter().map(|part| rules.heap_bytes(part)).sum();
        let (mut whole, mut flow) = ([Vec::new()], ControlFlow::Continue(()));
        for (place, part) in from.iter().enumerate() {
            if flow.is_break() || from.get(place + 1) == Some(part) {
                continue;
            }
            let kept_bytes = all_bytes - rules.heap_bytes(part);
            rules.options(part, budget, |Child { parts, verdict, heap_bytes }| {
                whole[0].clear();
                whole[0].extend_from_slice(&from[..place]);
                whole[0].extend_from_slice(&from[place + 1..]);
                parts.iter().for_each(|new| insert::<R>(&mut whole[0], new, star.as_ref()));
                let heap_bytes = kept_bytes + heap_bytes + allocated_bytes(&whole[0]);
                flow = visit(Child { parts: &whole, verdict, heap_bytes })?;
                Ok(flow)
            })?;
        }
        Ok(())
    }

    fn heap_bytes(&self, whole: &Self::Position) -> usize {
        allocated_bytes(whole) + whole.iter().map(|part| self.rules.heap_bytes(part)).sum::<usize>()
    }

    fn effort(&self, whole: &Self::Position) -> u32 {
        whole.iter().fold(0, |total, part| total.saturating_add(self.rules.effort(part)))
    }
}
