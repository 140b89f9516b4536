//! The kinds that a position or some ranges seem to have, for a function whose parameters do not say.

use std::ops::RangeInclusive;

use grundy_core::{Budget, Kind, Reservation, Result, number};
use num_traits::Signed;

use super::given::Given;
use super::tree::{self, Item};

/// The kind of each item, as far as it shows one.
pub(super) fn shapes(given: Given<'_>, budget: &Budget) -> Result<Vec<Option<Kind>>> {
    Ok(tree::items(given, &mut Reservation::default(), budget)?.iter().map(shape).collect())
}

fn number_kind(is_negative: bool) -> Kind {
    if is_negative { Kind::Signed } else { Kind::Natural }
}

fn shape(item: &Item<'_>) -> Option<Kind> {
    match item {
        Item::Number(number) | Item::Span(number, _) => Some(number_kind(number.is_negative())),
        Item::Quoted(_) => Some(Kind::Str),
        Item::Word(word) => shape_of_word(word),
        Item::List(items) => list_of(items.iter().map(shape).collect()),
    }
}

fn shape_of_word(word: &str) -> Option<Kind> {
    let number =
        |text: &str| number::integer(text).ok().filter(|_| text == "0" || !text.starts_with('0'));
    let first = word.split_once("..").map_or(word, |(first, _)| first);
    match word.split_once(':') {
        Some((_, items)) if number(first.split(':').next()?).is_some() => {
            match shape_of_word(items)? {
                _ if items.contains('/') || number(items).is_some() => None,
                Kind::Str if !items.contains(':') => Some(Kind::Str),
                item => Some(Kind::Row(item.into())),
            }
        }
        _ if word.contains('/') && word.contains("..") => None,
        _ if ["True", "False"].contains(&first) => Some(Kind::Bool),
        _ => Some(number(first).map_or(Kind::Str, |number| number_kind(number.is_negative()))),
    }
}

fn list_of(items: Vec<Option<Kind>>) -> Option<Kind> {
    let joined =
        items.iter().flatten().cloned().reduce(|all, next| refined(all, Some(&next), false))?;
    let is_alike = |item: &Kind| {
        (item.item().is_some(), *item == Kind::Bool)
            == (joined.item().is_some(), joined == Kind::Bool)
    };
    match items.iter().flatten().all(is_alike) {
        true => Some(Kind::Row(joined.into())),
        false => items.into_iter().collect::<Option<_>>().map(Kind::Record),
    }
}

/// One shape for each argument of a function that takes so many, or none if they do not fit.
pub(crate) fn shapes_for(
    typed: &[Option<Kind>],
    counts: RangeInclusive<usize>,
) -> Vec<Option<Kind>> {
    match typed.len() {
        count if counts.contains(&count) => typed.into(),
        // The items of a lone collection need no brackets.
        2.. if *counts.start() == 1 => vec![list_of(typed.into())],
        _ => Vec::new(),
    }
}

/// The kind to read an argument as. One that `is_fixed` only learns that a number may be negative.
pub(crate) fn refined(known: Kind, seen: Option<&Kind>, is_fixed: bool) -> Kind {
    let inner = |known: Kind, seen: &Kind| refined(known, Some(seen), is_fixed);
    let Some(seen) = seen else { return known };
    match (known, seen) {
        (Kind::Natural, Kind::Signed) => Kind::Signed,
        (Kind::Row(item), Kind::Row(seen)) => Kind::Row(inner(*item, seen).into()),
        (Kind::Set(item), Kind::Row(seen)) => Kind::Set(inner(*item, seen).into()),
        (Kind::Record(fields), Kind::Row(seen)) => {
            Kind::Record(fields.into_iter().map(|field| inner(field, seen)).collect())
        }
        (Kind::Row(item), Kind::Natural | Kind::Signed) => Kind::Row(inner(*item, seen).into()),
        // A word may consist of digits.
        (known @ (Kind::Str | Kind::Signed | Kind::Record(_)), Kind::Natural | Kind::Signed) => {
            known
        }
        (known, _) if is_fixed => known,
        (_, seen) => seen.clone(),
    }
}
