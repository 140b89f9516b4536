//! What a fitter is given, which is points and the result due at each, and what it gives back.

use foldhash::{HashMap, HashSet};
use grundy_core::Kind;
use grundy_terms::{Extent, Interpreter, Term, Value, is_number};

use super::bits::POINTS;

/// A term, and how unlikely it is beforehand, in about bits.
#[derive(Clone, Debug)]
pub(super) struct Fit {
    pub(super) term: Term,
    pub(super) weight: u32,
}

pub(crate) struct Data<'a> {
    pub(crate) kinds: &'a [Kind],
    /// Roughly from the smallest up.
    pub(crate) points: Vec<&'a [Value]>,
    pub(crate) targets: Vec<i64>,
    /// Whether the targets are truths.
    pub(crate) is_truth: bool,
    pub(crate) alphabet: &'a [char],
    /// Terms that are known to matter in this game.
    pub(crate) hints: &'a [Term],
    /// The numbers in the rules, rising.
    pub(crate) mentioned: &'a [u64],
}

/// About how many bits it takes to say which `chosen` of `all` things are meant.
pub(crate) fn surprise(chosen: usize, all: usize) -> f64 {
    let part = |count: usize| {
        if count == 0 { 0.0 } else { count as f64 * (all as f64 / count as f64).log2() }
    };
    part(chosen) + part(all - chosen)
}

/// The largest number that a fitter works with. Larger ones only test a term.
pub(crate) const MAX_EXACT: u64 = 1 << 20;

impl<'a> Data<'a> {
    /// Those of the points for which `target` gives one, from a point's place and its own target.
    pub(super) fn part(
        &self,
        is_truth: bool,
        mut target: impl FnMut(usize, i64) -> Option<i64>,
    ) -> Self {
        let kept = (0..self.points.len())
            .filter_map(|i| Some((self.points[i], target(i, self.targets[i])?)));
        let (points, targets) = kept.unzip();
        Self { points, targets, is_truth, ..*self }
    }

    /// The few numbers in the rules that a law may well have, apart from those that any law may.
    pub(super) fn constants(&self) -> impl Iterator<Item = i64> {
        self.mentioned
            .iter()
            .filter(|&&number| (3..=1000).contains(&number))
            .take(4)
            .map(|&number| number as i64)
    }

    pub(super) fn has_text(&self) -> bool {
        self.kinds.iter().any(Kind::has_text)
    }

    pub(crate) fn extent(&self, point: usize) -> Extent {
        let own = self.points[point].iter().zip(self.kinds).map(|(value, kind)| value.extent(kind));
        own.fold(Extent::default(), Extent::joined)
    }

    /// Whether a point is small enough for the general search, which keeps products in 32 bits.
    pub(super) fn is_handy(&self, point: usize) -> bool {
        let Extent { number, length } = self.extent(point);
        number < if length > 0 || self.kinds.len() > 1 { 1 << 14 } else { MAX_EXACT }
            && length <= 40
    }

    pub(super) fn constant(&self, target: i64) -> Term {
        if self.is_truth { Term::Bool(target != 0) } else { Term::Int(target) }
    }

    /// The places of the arguments that are numbers.
    pub(super) fn numbers(&self) -> Vec<usize> {
        (0..self.kinds.len()).filter(|&place| is_number(&self.kinds[place])).collect()
    }

    pub(super) fn has_only_numbers(&self) -> bool {
        self.kinds.iter().all(is_number)
    }

    /// The points at which a term is wrong.
    pub(crate) fn mismatches<'s>(&'s self, term: &'s Term) -> impl Iterator<Item = usize> + 's {
        let mut interpreter = Interpreter::default();
        (0..self.points.len())
            .filter(move |&i| !interpreter.allows(term, self.points[i], self.targets[i]))
    }

    /// Whether all that a term's loops repeat has a result at every point, even one at which a case
    /// split skips them. Exported code works that out first.
    pub(super) fn can_hoist(&self, term: &Term, is_in_a_loop: bool) -> bool {
        let mut interpreter = Interpreter::default();
        match term {
            Term::Apply(op, _) if is_in_a_loop && term.is_closed() && op.stands_alone() => {}
            Term::Each(_) if is_in_a_loop && term.is_closed() => {}
            Term::Each(each) => {
                return self.can_hoist(&each.over, is_in_a_loop)
                    && self.can_hoist(&each.body, true);
            }
            _ => return term.inner().all(|inner| self.can_hoist(inner, is_in_a_loop)),
        }
        self.points.iter().all(|point| {
            let has_a_result = match term.makes_a_row() {
                true => interpreter.row_at(term, point).is_some(),
                false => interpreter.at(term, point).is_some(),
            };
            has_a_result || interpreter.has_overflowed()
        })
    }

    /// The largest number among the arguments of a point.
    pub(super) fn height(&self, point: usize) -> i64 {
        self.points[point].iter().map(|value| value.int().saturating_abs()).max().unwrap_or(0)
    }

    /// The most frequent target.
    pub(super) fn usual(&self) -> i64 {
        let mut counts: HashMap<i64, usize> = HashMap::default();
        self.targets.iter().for_each(|&target| *counts.entry(target).or_default() += 1);
        counts
            .into_iter()
            .max_by_key(|&(target, count)| (count, target))
            .map_or(0, |(target, _)| target)
    }

    /// The points whose target is not the most frequent.
    pub(crate) fn unusual(&self) -> Vec<usize> {
        let usual = self.usual();
        (0..self.targets.len()).filter(|&i| self.targets[i] != usual).collect()
    }

    /// The points for the general search: the pinned ones, small and large unusual ones, their
    /// neighbours, and a spread of the rest.
    pub(super) fn select(&self, pinned: &[usize]) -> Vec<usize> {
        let (unusual, total) = (self.unusual(), self.points.len());
        let mut random = fastrand::Rng::with_seed(pinned.len() as u64);
        let (mut chosen, mut seen) = (Vec::new(), HashSet::default());
        let has_handy = (0..total).any(|point| self.is_handy(point));
        let mut take = |points: &mut dyn Iterator<Item = usize>, most: usize| {
            let room = most.min(POINTS - chosen.len());
            let suits = |point: usize| match chosen.is_empty() && pinned.contains(&point) {
                true => self.extent(point).number <= MAX_EXACT,
                false => !has_handy || self.is_handy(point),
            };
            let new = Vec::from_iter(
                points
                    .filter(|&point| point < total && suits(point) && seen.insert(point))
                    .take(room),
            );
            chosen.extend(new);
        };
        let (mut shuffled, mut everything): (_, Vec<usize>) =
            (unusual.clone(), (0..total).collect());
        random.shuffle(&mut shuffled);
        random.shuffle(&mut everything);
        take(&mut pinned.iter().rev().copied(), POINTS / 3);
        take(&mut (0..total), POINTS / 8);
        take(&mut unusual.iter().copied(), POINTS / 8);
        take(&mut shuffled.iter().copied(), POINTS / 4);
        take(
            &mut shuffled.iter().flat_map(|&point| [point.saturating_sub(1), point + 1]),
            POINTS / 4,
        );
        take(&mut everything.into_iter(), POINTS);
        // Any word of a set then says much about the rest.
        random.shuffle(&mut chosen);
        chosen
    }

    /// The largest group of numbers whose order makes no difference.
    pub(super) fn symmetric_numbers(&self) -> Vec<usize> {
        const MAX_POINTS_COMPARED: usize = 2000;
        let known: HashMap<&[Value], i64> = self
            .points
            .iter()
            .copied()
            .zip(self.targets.iter().copied())
            .take(MAX_POINTS_COMPARED)
            .collect();
        let commute = |i: usize, j: usize| {
            let mut witnesses = 0;
            let agrees = known.iter().all(|(&point, target)| {
                let mut swapped = point.to_vec();
                swapped.swap(i, j);
                let other = known.get(&swapped[..]).filter(|_| point[i] != point[j]);
                witnesses += usize::from(other.is_some());
                other.is_none_or(|other| other == target)
            });
            agrees && 4 * witnesses > known.len()
        };
        let numbers = self.numbers();
        let group = |&i: &usize| {
            numbers
                .iter()
                .copied()
                .filter(|&j| i == j || i < j && commute(i, j))
                .collect::<Vec<_>>()
        };
        numbers
            .iter()
            .take(4)
            .map(group)
            .filter(|group| group.len() > 1)
            .max_by_key(Vec::len)
            .unwrap_or_default()
    }
}
