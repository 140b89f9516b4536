//! A row's type, and its items at each point.

use std::hash::BuildHasher;

use grundy_terms::{Interpreter, MAX_ITEMS, Term};

use crate::fit::column::narrowed;
use crate::fit::{Data, Fit};

/// The variable that stands for the row that a step starts from.
pub(super) const HOLE: usize = MAX_ITEMS - 1;

/// What the items of a row are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::fit) enum Items {
    Letters,
    Numbers,
}

/// The type of a row.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::fit) struct Type {
    pub(in crate::fit) items: Items,
    /// Whether a law may read its order.
    pub(in crate::fit) is_ordered: bool,
}

/// A row, with its items at each point.
pub(in crate::fit) struct Row {
    pub(in crate::fit) fit: Fit,
    pub(in crate::fit) ty: Type,
    pub(super) items: Vec<i32>,
    pub(super) ends: Vec<u32>,
    pub(in crate::fit) least: i32,
    pub(in crate::fit) greatest: i32,
    pub(super) shortest: usize,
    pub(super) longest: usize,
}

impl Row {
    pub(super) fn at(&self, point: usize) -> impl Iterator<Item = i64> {
        let start = point.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.items[start as usize..self.ends[point] as usize].iter().map(|&item| item.into())
    }

    /// The row that a step makes, unless it fails at a point. Its term is still the step's own.
    pub(super) fn made(
        step: &Term,
        ty: Type,
        from: Option<&Self>,
        data: &Data<'_>,
        points: &[usize],
    ) -> Option<Self> {
        let (mut interpreter, mut items, mut ends) =
            (Interpreter::default(), Vec::new(), Vec::new());
        let (mut shortest, mut longest) = (usize::MAX, 0);
        for (place, &point) in points.iter().enumerate() {
            from.into_iter().for_each(|from| interpreter.bind(HOLE, from.at(place)));
            let row = interpreter.row_at(step, data.points[point])?;
            (shortest, longest) = (shortest.min(row.len()), longest.max(row.len()));
            row.iter().try_for_each(|&item| narrowed(item).map(|item| items.push(item)))?;
            ends.push(items.len() as u32);
        }
        items.shrink_to_fit();
        let (least, greatest) = (*items.iter().min()?, *items.iter().max()?);
        let fit = Fit { term: Term::Int(0), weight: 0 };
        Some(Self { fit, ty, items, ends, least, greatest, shortest, longest })
    }

    pub(super) fn fingerprint(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one((&self.items, &self.ends, self.ty))
    }
}
