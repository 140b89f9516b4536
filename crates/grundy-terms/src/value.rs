//! Small positions, in a form that is quick to change and to evaluate terms on.

use std::hash::BuildHasher;

use grundy_core::{Datum, Kind};
use num_traits::ToPrimitive;

/// An argument or a piece of one. A flag is 0 or 1, and text is the list of its code points.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// A number or a flag.
    Int(i64),
    /// A record, a collection or text.
    List(Vec<Value>),
}

/// Whether values of this kind are numbers. A pool is taken as its largest number.
pub fn is_number(kind: &Kind) -> bool {
    matches!(kind, Kind::Natural | Kind::Signed | Kind::Pool)
}

/// Whether a value of this kind is one number or one flag.
pub fn is_plain(kind: &Kind) -> bool {
    is_number(kind) || *kind == Kind::Bool
}

impl Value {
    /// The number, or 0 for a list.
    pub fn int(&self) -> i64 {
        match self {
            Self::Int(number) => *number,
            Self::List(_) => 0,
        }
    }

    /// The items, or none for a number.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Int(_) => &[],
            Self::List(items) => items,
        }
    }

    /// The pieces of a list, each with its kind. Text has none.
    pub fn pieces<'a>(&'a self, kind: &'a Kind) -> impl Iterator<Item = (&'a Self, &'a Kind)> {
        self.items().iter().enumerate().filter_map(|(i, item)| Some((item, kind_at(kind, i)?)))
    }

    /// `None` if a number needs more than 64 bits.
    pub fn from_datum(datum: &Datum) -> Option<Self> {
        Some(match datum {
            Datum::Int(number) => Self::Int(number.to_i64()?),
            Datum::Bool(truth) => Self::Int((*truth).into()),
            Datum::Str(text) => Self::List(text.chars().map(|c| Self::Int(c as i64)).collect()),
            _ => Self::List(datum.as_list()?.iter().map(Self::from_datum).collect::<Option<_>>()?),
        })
    }

    /// The same as a `Datum` of this kind.
    pub fn to_datum(&self, kind: &Kind) -> Datum {
        match (self, kind) {
            (Self::Int(number), Kind::Bool) => Datum::Bool(*number != 0),
            (Self::Int(number), _) => (*number).into(),
            (Self::List(items), Kind::Str) => {
                Datum::Str(items.iter().filter_map(|c| char::from_u32(c.int() as u32)).collect())
            }
            _ => self.pieces(kind).map(|(piece, kind)| piece.to_datum(kind)).collect(),
        }
    }

    /// A hash that is the same in every run. A clash only leaves a position out.
    pub fn fingerprint(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one(self)
    }

    /// How many numbers, characters and lists it is made of.
    pub fn count(&self) -> usize {
        1 + self.items().iter().map(Self::count).sum::<usize>()
    }

    /// The sum of its numbers and lengths.
    pub fn size(&self, kind: &Kind) -> u64 {
        let own = match self {
            Self::Int(number) => number.unsigned_abs(),
            Self::List(_) if matches!(kind, Kind::Record(_)) => 0,
            Self::List(items) => items.len() as u64,
        };
        self.pieces(kind).fold(own, |total, (piece, kind)| total.saturating_add(piece.size(kind)))
    }

    /// Its largest number, without the sign, and the length of its longest collection.
    pub fn extent(&self, kind: &Kind) -> Extent {
        let own = match self {
            Self::Int(number) => Extent { number: number.unsigned_abs(), length: 0 },
            Self::List(_) if matches!(kind, Kind::Record(_)) => Extent::default(),
            Self::List(items) => Extent { number: 0, length: items.len() },
        };
        self.pieces(kind).fold(own, |all, (piece, kind)| all.joined(piece.extent(kind)))
    }

    /// Visits the characters of all its text.
    pub fn for_each_letter(&self, kind: &Kind, visit: &mut impl FnMut(char)) {
        if *kind == Kind::Str {
            self.items().iter().filter_map(|c| char::from_u32(c.int() as u32)).for_each(visit);
        } else {
            self.pieces(kind).for_each(|(piece, kind)| piece.for_each_letter(kind, visit));
        }
    }

    /// Visits all its numbers.
    pub fn for_each_number(&self, kind: &Kind, visit: &mut impl FnMut(i64)) {
        if is_number(kind) {
            visit(self.int());
        } else {
            self.pieces(kind).for_each(|(piece, kind)| piece.for_each_number(kind, visit));
        }
    }

    /// Puts its bags and sets in order, and drops a set's repeats.
    pub fn normalise(&mut self, kind: &Kind) {
        let Self::List(items) = self else { return };
        for (i, item) in items.iter_mut().enumerate() {
            kind_at(kind, i).into_iter().for_each(|kind| item.normalise(kind));
        }
        if matches!(kind, Kind::Bag | Kind::Set(_)) {
            items.sort_unstable();
        }
        if matches!(kind, Kind::Set(_)) {
            items.dedup();
        }
    }

    /// Whether it is at least as large as `other` in every way, and so likely as costly to solve.
    pub fn covers(&self, other: &Self, kind: &Kind) -> bool {
        let mut pairs = self.items().iter().zip(other.items());
        match kind {
            _ if self.items().len() < other.items().len() => false,
            Kind::Str => true,
            Kind::Record(kinds) => pairs.zip(kinds).all(|((a, b), kind)| a.covers(b, kind)),
            Kind::Row(item) => pairs.all(|(a, b)| a.covers(b, item)),
            Kind::Bag | Kind::Set(_) => {
                let mut tops = self.pieces(kind).collect::<Vec<_>>().into_iter().rev();
                other
                    .items()
                    .iter()
                    .rev()
                    .all(|b| tops.next().is_some_and(|(a, kind)| a.covers(b, kind)))
            }
            _ => self.int().unsigned_abs() >= other.int().unsigned_abs(),
        }
    }
}

/// The kind of a list's piece.
pub fn kind_at(kind: &Kind, place: usize) -> Option<&Kind> {
    match kind {
        Kind::Record(fields) => fields.get(place),
        _ => kind.item(),
    }
}

/// How far some values reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    /// The largest number, without the sign.
    pub number: u64,
    /// The length of the longest collection.
    pub length: usize,
}

impl Extent {
    /// How far both reach together.
    pub fn joined(self, other: Self) -> Self {
        Self { number: self.number.max(other.number), length: self.length.max(other.length) }
    }
}
