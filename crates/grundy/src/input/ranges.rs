//! Reads the ranges of a table by the types of a game's parameters.

use grundy_core::wording::{abridged, counted, listed};
use grundy_core::words::sum_is_for_solve;
use grundy_core::{Budget, Datum, Error, Kind, Order, Range, Result, Signature, number};
use grundy_formats::thousands;

use super::arguments::refuse_late_override;
use super::tree::Item;
use super::values::{BYTES_PER_ITEM, LONGEST_LIST, Read, Reader, integer, list_too_long, truth};

/// The box that typed ranges stand for: one range for each parameter.
pub(super) fn by_types(text: &str, signature: &Signature, budget: &Budget) -> Result<Read<Range>> {
    thousands::refuse(text)?;
    let mut reader = Reader::new(budget);
    let items = reader.items(text)?;
    let parameters = signature.parameters_for(items.len());
    let is_text = |place: usize| parameters.get(place).is_some_and(|each| each.kind == Kind::Str);
    if items.iter().enumerate().any(|(place, item)| *item == Item::Word("+") && !is_text(place)) {
        return Err(sum_is_for_solve());
    }
    if items.len() != parameters.len() {
        refuse_late_override(&items)?;
        let names = listed(parameters.iter().map(|each| format!("`{}`", each.name)), "and");
        let example: Vec<_> = parameters.iter().map(|each| example_of(&each.kind)).collect();
        let (wanted, given) = (counted(parameters.len(), "range"), items.len());
        let most = if signature.uses_optional(given) { "at most " } else { "" };
        return Err(Error::input(format!(
            "this game takes {most}{wanted}, for {names}, not {given}"
        ))
        .with_help(format!("for example: {}", example.join(" "))));
    }
    let mut ranges = Vec::new();
    for (item, parameter) in items.iter().zip(parameters) {
        let range = match item {
            Item::Word(word) => range(word, &parameter.kind, &signature.alphabet),
            _ => reader.value(item, &parameter.kind).map(Range::Only),
        };
        let range =
            range.map_err(|error| error.at(format_args!("the range of `{}`", parameter.name)))?;
        reader.held.grow(largest_bytes(&range), budget)?;
        ranges.push(range);
    }
    Ok(Read { items: ranges, held: reader.held })
}

/// Ranges that hold some thousands of positions if the arguments are numbers, and fewer if not.
pub(crate) fn small_ranges(signature: &Signature) -> String {
    let kinds = || signature.parameters.iter().map(|each| &each.kind);
    let numbers = kinds().filter(|kind| matches!(kind, Kind::Natural | Kind::Signed)).count();
    let last = match (
        numbers,
        kinds().all(|kind| matches!(kind, Kind::Natural | Kind::Signed | Kind::Bool)),
    ) {
        (1, true) => 239,
        (2, true) => 127,
        (3, true) => 11,
        (1, false) => 40,
        _ => 5,
    };
    let range = |(place, kind): (usize, &Kind)| match kind {
        // A picture has three axes.
        Kind::Natural | Kind::Signed if place >= 3 => "1".into(),
        Kind::Natural => format!("0..{last}"),
        Kind::Signed => format!("-{}..{}", last / 2, last / 2),
        Kind::Pool => "1..12".into(),
        Kind::Str => "0..6".into(),
        _ => example_of(kind),
    };
    kinds().enumerate().map(range).collect::<Vec<String>>().join(" ")
}

fn example_of(kind: &Kind) -> String {
    match (kind, kind.item()) {
        (Kind::Record(fields), _) => fields.iter().map(example_of).collect::<Vec<_>>().join("/"),
        (_, Some(Kind::Natural)) => "0..4:1..6".into(),
        (_, Some(item)) => format!("0..3:{}", example_of(item)),
        (Kind::Bool, _) => "False..True".into(),
        (Kind::Str, _) => "0..4:ab".into(),
        _ => "1..9".into(),
    }
}

/// What the largest value of a range and its copies take.
fn largest_bytes(range: &Range) -> usize {
    match range {
        Range::Integers { first, last } => {
            BYTES_PER_ITEM + first.bits().max(last.bits()) as usize / 2
        }
        Range::Lists { sizes, items, .. } => {
            sizes.1.saturating_mul(largest_bytes(items)).saturating_add(BYTES_PER_ITEM)
        }
        Range::Text { sizes, .. } => sizes.1 * 32 + BYTES_PER_ITEM,
        Range::Record(fields) => fields.iter().map(largest_bytes).fold(0, usize::saturating_add),
        Range::Bools | Range::Only(_) => BYTES_PER_ITEM,
    }
}

fn range(word: &str, kind: &Kind, alphabet: &[char]) -> Result<Range> {
    let flaw =
        |cause: String| Error::input(cause).with_help(format!("for example: {}", example_of(kind)));
    let (sizes, items) =
        word.split_once(':').map_or((word, None), |(sizes, items)| (sizes, Some(items)));
    match (kind, kind.item()) {
        (Kind::Bool, _) => {
            let read = |end: &str| {
                truth(end).ok_or_else(|| flaw(format!("`{}` is not a bool", abridged(end))))
            };
            number::span(word, read).map(|(first, last)| {
                if first == last { Range::Only(Datum::Bool(first)) } else { Range::Bools }
            })
        }
        // A word that gives no lengths is the one text that it spells.
        (Kind::Str, _)
            if !word.starts_with(|c: char| c.is_ascii_digit())
                || items.is_none() && !word.contains("..") =>
        {
            Ok(Range::Only(Datum::Str(word.into())))
        }
        (Kind::Str, _) => {
            let mut characters = Vec::new();
            for c in items
                .filter(|items| !items.is_empty())
                .map_or(alphabet.to_vec(), |items| items.chars().collect())
            {
                characters.extend(Some(c).filter(|c| !characters.contains(c)));
            }
            Ok(Range::Text { sizes: lengths(sizes)?, alphabet: characters })
        }
        (Kind::Record(fields), _) => {
            let mut words: Vec<&str> = word.split('/').collect();
            if words.len() == 1 {
                words.resize(fields.len(), word);
            } else if words.len() != fields.len() {
                return Err(flaw(format!(
                    "{} are due here, not {}",
                    counted(fields.len(), "range"),
                    words.len()
                )));
            }
            words
                .iter()
                .zip(fields)
                .map(|(word, kind)| range(word, kind, alphabet))
                .collect::<Result<_>>()
                .map(Range::Record)
        }
        (_, Some(item)) => {
            let items = items.ok_or_else(|| {
                Error::input(format!("`{}` does not say how many items there are", abridged(word)))
                    .with_help(format!("write SIZES:ITEMS, as in {}", example_of(kind)))
            })?;
            let (sizes, items) = (lengths(sizes)?, Box::new(range(items, item, alphabet)?));
            let order = match kind {
                Kind::Bag => Order::Sorted,
                Kind::Set(_) => Order::Rising,
                _ => Order::Any,
            };
            if order == Order::Rising && items.size().is_some_and(|size| size < sizes.0 as u64) {
                return Err(flaw(format!("there are not {} different items to choose", sizes.0)));
            }
            Ok(Range::Lists { order, sizes, items })
        }
        _ => number::span(word, |end| integer(end, kind))
            .map(|(first, last)| Range::integers(first, last)),
    }
}

fn lengths(word: &str) -> Result<(usize, usize)> {
    number::span(word, |end| {
        let length = usize::try_from(number::natural(end)?).ok();
        length.filter(|&length| length <= LONGEST_LIST).ok_or_else(|| list_too_long(word))
    })
}
