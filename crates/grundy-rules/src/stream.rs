//! Positions as data, to and from the streams of integers that programs take and put.

use grundy_core::{Datum, Kind};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

/// The members of a set that are below this are bits.
pub(crate) const BITS: u64 = 63;

/// An integer of a stream: 64 bits for native code, and any size for the evaluator.
pub(crate) trait Word: Sized + From<i64> {
    fn from_int(number: &BigInt) -> Option<Self>;
    fn to_int(&self) -> BigInt;
}

impl Word for i64 {
    #[inline]
    fn from_int(number: &BigInt) -> Option<Self> {
        number.to_i64()
    }

    fn to_int(&self) -> BigInt {
        (*self).into()
    }
}

impl Word for BigInt {
    fn from_int(number: &BigInt) -> Option<Self> {
        Some(number.clone())
    }

    fn to_int(&self) -> BigInt {
        self.clone()
    }
}

/// Appends a value. Gives `None` if it is not of the kind, or has a number that no word holds.
pub(crate) fn encode<W: Word>(datum: &Datum, kind: &Kind, out: &mut Vec<W>) -> Option<()> {
    match (kind, datum) {
        (Kind::Natural | Kind::Signed | Kind::Pool, Datum::Int(number)) => {
            out.push(W::from_int(number)?)
        }
        (Kind::Bool, Datum::Bool(truth)) => out.push(i64::from(*truth).into()),
        (Kind::Str, Datum::Str(text)) => {
            out.push((text.chars().count() as i64).into());
            out.extend(text.chars().map(|c| i64::from(u32::from(c)).into()));
        }
        (Kind::Record(kinds), Datum::List(fields)) if kinds.len() == fields.len() => {
            fields.iter().zip(kinds).try_for_each(|(field, kind)| encode(field, kind, out))?;
        }
        (Kind::Row(item), Datum::List(items)) => {
            out.push((items.len() as i64).into());
            items.iter().try_for_each(|each| encode(each, item, out))?;
        }
        (_, Datum::List(_)) => {
            let Datum::List(mut items) = canonical(datum, kind) else { return None };
            if kind.has_bits() {
                let bit = |item: &Datum| match item {
                    Datum::Bool(truth) => Some(u64::from(*truth)),
                    _ => item.as_u64().filter(|&small| small < BITS),
                };
                out.push(
                    items.iter().filter_map(bit).fold(0, |bits, small| bits | 1 << small).into(),
                );
                items.retain(|item| bit(item).is_none());
            }
            out.push((items.len() as i64).into());
            items.iter().try_for_each(|item| encode(item, kind.item()?, out))?;
        }
        _ => return None,
    }
    Some(())
}

/// The same value with its bags and sets in order, and its sets without repeats.
fn canonical(datum: &Datum, kind: &Kind) -> Datum {
    let Datum::List(items) = datum else { return datum.clone() };
    let mut items: Vec<Datum> = match (kind, kind.item()) {
        (Kind::Record(kinds), _) => {
            items.iter().zip(kinds).map(|(each, kind)| canonical(each, kind)).collect()
        }
        (_, Some(kind)) => items.iter().map(|each| canonical(each, kind)).collect(),
        _ => items.clone(),
    };
    if matches!(kind, Kind::Bag | Kind::Set(_)) {
        items.sort_unstable();
    }
    if matches!(kind, Kind::Set(_)) {
        items.dedup();
    }
    Datum::List(items)
}

/// Takes a value that a program has put.
pub(crate) fn decode<W: Word>(words: &mut std::slice::Iter<'_, W>, kind: &Kind) -> Datum {
    let mut next = || words.next().map(Word::to_int).unwrap_or_default();
    match (kind, kind.item()) {
        (Kind::Record(kinds), _) => kinds.iter().map(|kind| decode(words, kind)).collect(),
        (Kind::Bool, _) => Datum::Bool(!next().is_zero()),
        (Kind::Str, _) => {
            let length = next().to_usize().unwrap_or_default();
            Datum::Str((0..length).filter_map(|_| char::from_u32(next().to_u32()?)).collect())
        }
        (_, Some(item)) => {
            let bits = if kind.has_bits() { next() } else { BigInt::ZERO };
            let length = next().to_usize().unwrap_or_default();
            let mut items: Vec<Datum> = (0..length).map(|_| decode(words, item)).collect();
            if !bits.is_zero() {
                let member = |small: u64| {
                    if *item == Kind::Bool { Datum::Bool(small == 1) } else { small.into() }
                };
                items.extend((0..BITS).filter(|&small| bits.bit(small)).map(member));
                items.sort();
            }
            Datum::List(items)
        }
        _ => next().into(),
    }
}
