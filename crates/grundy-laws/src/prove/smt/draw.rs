//! Draws small positions at random.

use fastrand::Rng;
use grundy_core::logic::{Point, Prop};
use grundy_core::{Datum, Kind};
use grundy_rules::{Rules, Shape};
use itertools::Itertools;

/// How often a position is drawn again until it lies in a domain.
const TRIES: usize = 8;

pub(super) struct Draw {
    pub(super) random: Rng,
    letters: Vec<char>,
    /// The largest number, and the most items of a row.
    reach: u64,
    longest: usize,
}

/// How large the parts of one position are.
struct Sizes {
    top: u64,
    least_item: u64,
    length: usize,
}

impl Draw {
    /// Its numbers reach past the constants of the rules, where that is not too costly.
    pub(super) fn new(rules: &Rules, longest: usize) -> Self {
        let reach = (2 * rules.scale() + 8).clamp(40, 300);
        // A lone letter is told from others, so there must be one.
        let others = ['a', 'b', 'c'].into_iter().filter(|_| rules.alphabet().len() < 2);
        let letters = rules.alphabet().iter().copied().chain(others).unique().collect();
        Self { random: Rng::with_seed(1), letters, reach, longest }
    }

    fn datum(&mut self, kind: &Kind, sizes: &Sizes, is_item: bool) -> Datum {
        let Sizes { top, least_item, length } = *sizes;
        let length = if self.random.u8(..4) == 0 { self.random.usize(..=length) } else { length };
        let number = match is_item {
            true => self.random.u64(least_item..=top.min(15) - u64::from(top == 2) * least_item),
            // A parameter is mostly small beside a heap.
            false if self.random.u8(..3) == 0 => self.random.u64(..=top.isqrt() + 2),
            false => self.random.u64(..=top),
        };
        match (kind, kind.item()) {
            (Kind::Bool, _) => Datum::Bool(self.random.bool()),
            (Kind::Signed, _) if self.random.u8(..3) == 0 => Datum::Int((-(number as i64)).into()),
            (Kind::Str, _) => {
                Datum::Str((0..length).filter_map(|_| self.random.choice(&self.letters)).collect())
            }
            (Kind::Record(fields), _) => {
                fields.iter().map(|own| self.datum(own, sizes, is_item)).collect()
            }
            (Kind::Set(item), _) => {
                (0..length).map(|_| self.datum(item, sizes, true)).sorted().dedup().collect()
            }
            (_, Some(item)) => (0..length).map(|_| self.datum(item, sizes, true)).collect(),
            _ => number.into(),
        }
    }

    pub(super) fn point(&mut self, shape: &Shape) -> Point {
        let sizes = Sizes {
            top: [2, 4, 8, 15, 24, self.reach][self.random.usize(..6)],
            least_item: self.random.u64(..2),
            length: self.random.usize(1..=self.longest),
        };
        shape.point(
            &shape.parameters.iter().map(|own| self.datum(&own.kind, &sizes, false)).collect_vec(),
        )
    }

    pub(super) fn within(&mut self, shape: &Shape, domain: &Prop) -> Option<Point> {
        (0..TRIES).map(|_| self.point(shape)).find(|point| domain.at(point) == Some(true))
    }
}
