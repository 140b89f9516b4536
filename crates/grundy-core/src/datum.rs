//! Positions and arguments as data that any front end can show.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use serde::ser::{Serialize, Serializer};

/// An argument of a game, a position, or a piece of one.
///
/// It is displayed as a user would type it, and serialised as JSON with integers from 2^53 up as
/// decimal strings. A binary format gets those as bytes: two's complement, the lowest first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Datum {
    /// An integer of any size.
    Int(BigInt),
    /// Heaps, a pool, or the fields of a position.
    List(Vec<Datum>),
    /// A flag.
    Bool(bool),
    /// Text.
    Str(String),
    /// Independent parts, side by side. In JSON it is `{"sum": [...]}`.
    Sum(Vec<Datum>),
}

impl Datum {
    /// The integer, if this is one.
    pub fn as_int(&self) -> Option<&BigInt> {
        match self {
            Self::Int(number) => Some(number),
            _ => None,
        }
    }

    /// The integer, if this is one that fits.
    pub fn as_u64(&self) -> Option<u64> {
        self.as_int()?.to_u64()
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Datum]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    /// The sizes of the integers among a list's items, without their signs.
    #[doc(hidden)]
    pub fn naturals(&self) -> impl DoubleEndedIterator<Item = &BigUint> + Clone {
        self.as_list().unwrap_or_default().iter().filter_map(Self::as_int).map(BigInt::magnitude)
    }

    /// The bytes that it owns on the heap, with the allocator's own share.
    #[doc(hidden)]
    pub fn heap_bytes(&self) -> usize {
        const OVERHEAD: usize = 16;
        match self {
            Self::Int(number) if number.bits() <= 64 => 0,
            Self::Int(number) => number.bits() as usize / 8 + 8 + OVERHEAD,
            Self::Bool(_) => 0,
            Self::Str(text) => text.capacity() + OVERHEAD,
            Self::List(items) | Self::Sum(items) => {
                let inner: usize = items.iter().map(Self::heap_bytes).sum();
                inner + items.capacity() * size_of::<Self>() + OVERHEAD
            }
        }
    }
}

macro_rules! from_integer {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Datum {
            fn from(number: $integer) -> Self {
                Self::Int(number.into())
            }
        }
    )*};
}
from_integer!(i32, i64, u32, u64, usize, BigInt, BigUint);

/// Collects a list.
impl<T: Into<Datum>> FromIterator<T> for Datum {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => match number.to_i64() {
                Some(small) => write!(f, "{small}"),
                None => write!(f, "{number}"),
            },
            Self::Bool(truth) => f.write_str(if *truth { "True" } else { "False" }),
            Self::Str(text) if text.contains('\'') => write!(f, "\"{text}\""),
            Self::Str(text) => write!(f, "'{text}'"),
            Self::List(items) | Self::Sum(items) => {
                let is_sum = matches!(self, Self::Sum(_));
                f.write_str(if is_sum { "Sum(" } else { "[" })?;
                for (i, item) in items.iter().enumerate() {
                    f.write_str(if i == 0 { "" } else { "," })?;
                    item.fmt(f)?;
                }
                f.write_str(if is_sum { ")" } else { "]" })
            }
        }
    }
}

impl Serialize for Datum {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            // JavaScript, and so most JSON readers, would round anything larger.
            Self::Int(number) => match number.to_i64() {
                Some(small) if small.unsigned_abs() < 1 << 53 => out.serialize_i64(small),
                _ if out.is_human_readable() => out.collect_str(number),
                _ => out.serialize_bytes(&number.to_signed_bytes_le()),
            },
            Self::List(items) => out.collect_seq(items),
            Self::Bool(truth) => out.serialize_bool(*truth),
            Self::Str(text) => out.serialize_str(text),
            Self::Sum(parts) => out.collect_map([("sum", parts)]),
        }
    }
}
