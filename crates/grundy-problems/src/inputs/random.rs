//! Random cases, with the patterns at which games and submissions tend to change: equal items, pairs,
//! runs, common factors, powers of two and the ends of a range.

use fastrand::Rng;
use foldhash::HashSet;
use grundy_core::{Budget, Datum, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::layout::{Case, Entry, Layout};
use crate::ranges::Bounds;
use crate::walk::{MAX_ITEMS, Source, if_valid};

/// How often a case is drawn again that breaks a constraint.
const TRIES: u32 = 40;
/// How often a number is, that its row has already.
const REDRAWS: u32 = 8;

/// How far a case may be from the smallest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// In its counts and the lengths of its words.
    pub(crate) length: u64,
    /// In its other numbers. From 2^64 on, there is no limit.
    pub(crate) number: f64,
}

impl Scale {
    pub(crate) const LARGEST: Self = Self { length: u64::MAX, number: f64::INFINITY };
}

/// How the numbers of one row are drawn.
#[derive(Clone, Copy)]
enum Style {
    Even,
    /// Of every magnitude alike.
    Spread,
    Multiples(u32),
    NearPowers,
    /// Products of so many small primes.
    Smooth(usize),
    /// Multiples of two of these primes, so that any two share a factor and all may not.
    Overlapping([u8; 3]),
    /// Within so much of the low end, the high one, or either.
    AtEnds(u32, Option<bool>),
}

pub(crate) struct Random {
    pub(crate) rng: Rng,
    scale: Scale,
    style: Style,
    /// Whether the latest case was drawn from the ends of its ranges.
    pub(crate) is_edge: bool,
    /// Whether all but a few items of a row are the simplest.
    pub(crate) is_sparse: bool,
    /// Whether sizes are drawn from all of their range, since the largest broke a constraint.
    is_modest: bool,
    previous: BigInt,
    /// The numbers of the current row, if they must be distinct.
    drawn: HashSet<BigInt>,
}

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        let (rng, previous) = (Rng::with_seed(seed), BigInt::ZERO);
        Self {
            rng,
            scale: Scale::LARGEST,
            style: Style::Even,
            is_edge: false,
            is_sparse: false,
            is_modest: false,
            previous,
            drawn: HashSet::default(),
        }
    }

    /// A case, unless several tries break the constraints.
    pub(crate) fn case(
        &mut self,
        layout: &Layout,
        scale: Scale,
        budget: &Budget,
    ) -> Result<Option<Case>> {
        self.scale = scale;
        for tried in 0..TRIES {
            (self.is_edge, self.is_modest) = (self.rng.u8(..6) == 0, tried >= TRIES / 4);
            self.begin();
            if let Some(case) = if_valid(layout.walk(self, &[], budget))? {
                return Ok(Some(case));
            }
        }
        Ok(None)
    }

    /// A number from 0 to `most`.
    fn up_to(&mut self, most: &BigInt) -> BigInt {
        if let Some(most) = most.to_u64() {
            return self.rng.u64(..=most).into();
        }
        let digits = (0..most.bits() / 32 + 2).map(|_| self.rng.u32(..));
        BigInt::from(BigUint::new(digits.collect())) % (most + 1)
    }

    fn size(&mut self, bounds: &Bounds) -> BigInt {
        let room = (&bounds.high - &bounds.low).to_u64().unwrap_or(u64::MAX);
        let room = room.min(self.scale.length).min(MAX_ITEMS as u64);
        &bounds.low
            + match self.rng.u8(..8) {
                _ if self.is_modest => {
                    self.rng.u64(..=room) >> self.rng.u32(..=room.max(1).ilog2())
                }
                0..4 => room,
                4 | 5 => room.saturating_sub(self.rng.u64(1..4)),
                6 => self.rng.u64(room / 2..=room),
                _ => self.rng.u64(..=room),
            }
    }

    /// The part of a range that the scale allows. One that follows a count, such as a vertex's, grows with it.
    fn window(&self, entry: &Entry, bounds: &Bounds) -> Bounds {
        let follows = entry.domain().is_some_and(|domain| !domain.high.reads.is_empty());
        let reach =
            self.scale.number.max(if follows { self.scale.length as f64 + 1.0 } else { 0.0 });
        if reach >= u64::MAX as f64 {
            return bounds.clone();
        }
        let centre = bounds.simplest();
        Bounds {
            low: bounds.clamp(&centre - reach as u64),
            high: bounds.clamp(centre + reach as u64),
        }
    }

    fn draw(&mut self, window: &Bounds, is_alone: bool) -> BigInt {
        let width = &window.high - &window.low;
        let (any, shift, nudge) =
            (self.up_to(&width), self.rng.u64(..=width.bits()), self.rng.i8(-1..=1));
        match self.style {
            _ if is_alone && self.rng.u8(..12) == 0 => &self.previous + nudge,
            _ if is_alone && self.rng.u8(..6) == 0 => window.simplest() + (any >> shift),
            Style::Even => &window.low + any,
            Style::Spread => window.simplest() + ((&window.low + any - window.simplest()) >> shift),
            Style::Multiples(factor) => (&window.low + any + factor - 1) / factor * factor,
            Style::NearPowers => (BigInt::from(1) << shift) + nudge,
            Style::Smooth(count) => {
                let primes = (0..count).map(|_| [2, 2, 3, 3, 5, 5, 7, 11][self.rng.usize(..8)]);
                let grown = |all: BigInt, prime: u8| {
                    Some(&all * prime).filter(|more| *more <= window.high).unwrap_or(all)
                };
                primes.fold(BigInt::from(1), grown)
            }
            Style::Overlapping(primes) => {
                let factor = primes.into_iter().map(u32::from).product::<u32>()
                    / u32::from(primes[self.rng.usize(..3)]);
                ((any >> (shift / 2)) % (&window.high / factor).max(1.into()) + 1) * factor
            }
            Style::AtEnds(slack, end) => match end.unwrap_or_else(|| self.rng.bool()) {
                true => &window.high - self.rng.u32(..=slack),
                false => &window.low + self.rng.u32(..=slack),
            },
        }
    }

    fn pattern<T: Clone + Ord>(&mut self, items: &mut [T]) {
        let (length, rng) = (items.len(), &mut self.rng);
        let (few, odd_one) = (rng.usize(2..5), rng.usize(..length.max(1)));
        let pattern = rng.u8(..if self.is_edge { 10 } else { 20 });
        let mut copy = |source: &mut dyn FnMut(usize) -> usize| {
            (0..length).for_each(|place| items[place] = items[source(place).min(place)].clone());
        };
        match pattern {
            0 => copy(&mut |_| 0),
            1 => copy(&mut |place| if place == odd_one { place } else { 0 }),
            2 => copy(&mut |place| if place < few { place } else { rng.usize(..few) }),
            3 => copy(&mut |place| place % few),
            4 => copy(&mut |place| length - 1 - place),
            5 => copy(&mut |place| {
                if rng.usize(..=few) == 0 { place } else { place.saturating_sub(1) }
            }),
            6 => {
                copy(&mut |place| place & !1);
                rng.shuffle(items);
            }
            7 => items.sort(),
            8 => items.sort_by(|one, other| other.cmp(one)),
            _ => {}
        }
    }
}

fn is_distinct(entry: &Entry) -> bool {
    entry.domain().is_some_and(|domain| domain.order.is_distinct)
}

impl Source for Random {
    const REPAIRS: bool = true;

    fn number(&mut self, entry: &Entry, bounds: &Bounds) -> Result<BigInt> {
        if entry.is_size {
            return Ok(self.size(bounds));
        }
        let (window, is_alone) = (self.window(entry, bounds), entry.count.is_none());
        if self.is_sparse && !is_alone && self.rng.u64(..=self.scale.length) > 2 {
            return Ok(window.simplest());
        }
        // A repair would move a repeated number off the pattern.
        for _ in 0..REDRAWS {
            self.previous = window.clamp(self.draw(&window, is_alone));
            if !is_distinct(entry) || self.drawn.insert(self.previous.clone()) {
                break;
            }
        }
        Ok(self.previous.clone())
    }

    fn word(&mut self, _: &Entry, lengths: &Bounds, letters: &[char]) -> Result<String> {
        let length = self.size(lengths).to_usize().unwrap_or(0).min(MAX_ITEMS);
        // Few letters repeat and line up, and one that is common makes the others rare.
        let mut palette = letters.to_vec();
        self.rng.shuffle(&mut palette);
        palette.truncate([2, 3, 5, usize::MAX][self.rng.usize(..4)]);
        let bias = [0, 0, 4, 7][self.rng.usize(..4)].max(7 * u8::from(self.is_sparse));
        let mut letter =
            |_| palette[if self.rng.u8(..8) < bias { 0 } else { self.rng.usize(..palette.len()) }];
        let mut word: Vec<char> = (0..length).map(&mut letter).collect();
        self.pattern(&mut word);
        Ok(word.into_iter().collect())
    }

    fn begin(&mut self) {
        self.drawn.clear();
        self.style = match self.rng.u8(..12) {
            choice if self.is_edge => Style::AtEnds(
                u32::from(choice % 2),
                [None, Some(true), None, Some(false)][choice as usize / 3],
            ),
            0 | 1 => Style::Spread,
            2 => Style::Multiples(self.rng.u32(2..8)),
            3 => Style::NearPowers,
            4 => Style::AtEnds(3, Some(self.rng.bool())),
            6 | 7 => Style::Overlapping([[2, 3, 5], [2, 3, 7]][self.rng.usize(..2)]),
            5 => Style::Smooth([2, 2, 3, 4, 12][self.rng.usize(..5)]),
            _ => Style::Even,
        };
    }

    fn arrange(&mut self, items: &mut [Datum]) {
        match self.drawn.is_empty() {
            true => self.pattern(items),
            false if self.rng.u8(..4) == 0 => items.sort(),
            false => {}
        }
    }

    fn tree(&mut self, vertices: usize) -> Option<Vec<[usize; 2]>> {
        let (rng, mut labels) = (&mut self.rng, Vec::from_iter(0..vertices));
        let (shape, spine) = (rng.u8(..if self.is_edge { 3 } else { 12 }), rng.usize(1..=vertices));
        let mut edges: Vec<[usize; 2]> = Vec::new();
        for child in 1..vertices {
            let parent = match shape {
                0 => child - 1,
                1 => 0,
                2 => (child - 1) / 2,
                3 => {
                    if child < spine {
                        child - 1
                    } else {
                        rng.usize(..spine)
                    }
                }
                4 | 5 => rng.usize(child.saturating_sub(3)..child),
                6..9 if rng.bool() => child - 1,
                _ => rng.usize(..child),
            };
            edges.push([parent, child]);
        }
        if rng.u8(..4) > 0 {
            rng.shuffle(&mut labels);
            rng.shuffle(&mut edges);
            edges.iter_mut().for_each(|edge| edge.swap(0, rng.usize(..2)));
        }
        Some(edges.into_iter().map(|edge| edge.map(|end| labels[end])).collect())
    }
}
