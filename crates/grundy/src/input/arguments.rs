//! Reads a position by the types of a game's parameters.

use grundy_core::wording::{abridged, counted};
use grundy_core::{Budget, Datum, Error, ErrorKind, Kind, Result, Signature};
use grundy_formats::comments::before_hash;
use grundy_formats::thousands;

use super::given::Given;
use super::tree::Item;
use super::values::{Read, Reader, example_of};

/// The position on a line of a batch, or `None` for a blank line or a comment.
pub(crate) fn without_comment<'a>(line: &'a str, signature: &Signature) -> Option<&'a str> {
    // Where a position has text, `#` may be part of it.
    let position = match signature.parameters.iter().any(|each| each.kind.has_text()) {
        _ if signature.has_notation && line.trim_start().starts_with("# ") => "",
        _ if signature.has_notation => line.split(" # ").next().unwrap_or_default().trim(),
        true if line.trim_start().starts_with("# ") => "",
        true => line.trim(),
        false => before_hash(line).trim(),
    };
    position.contains(|c: char| !c.is_whitespace() && c != ',' && c != ';').then_some(position)
}

/// The arguments that a position stands for.
pub(super) fn by_types(
    position: Given<'_>,
    signature: &Signature,
    budget: &Budget,
) -> Result<Read<Datum>> {
    if !signature.parameters.iter().any(|each| each.kind.has_text()) {
        position.texts().try_for_each(thousands::refuse)?;
    }
    let mut reader = Reader::new(budget);
    let mut items = reader.items(position)?;
    let given = match &items[..] {
        [Item::List(all)] if !signature.parameters.iter().any(|each| is_list(&each.kind)) => {
            all.len()
        }
        _ => items.len(),
    };
    let arguments = match &signature.parameters_for(given)[..] {
        [_] if items.is_empty() => return Err(wrong_number(0, signature)),
        [only] if signature.repeats || only.noun_is_for_items => {
            if let [Item::List(inner)] = &mut items[..] {
                items = std::mem::take(inner);
            }
            let heaps = reader.each(&items, &Kind::Natural, &only.noun)?;
            match signature.repeats {
                true if heaps.is_empty() => return Err(wrong_number(0, signature)),
                true => heaps,
                false => vec![Datum::List(heaps)],
            }
        }
        [only] if is_list(&only.kind) => {
            let read =
                lone(&mut reader, &mut items, &only.kind).or_else(|error| match &items[..] {
                    // What JSON shows under `to` has one more pair of brackets.
                    [Item::List(all)] if error.kind() == ErrorKind::Input && all.len() == 1 => {
                        reader.value(&all[0], &only.kind).map_err(|_| error)
                    }
                    _ => Err(error),
                });
            vec![read.map_err(|error| error.at(&only.noun))?]
        }
        [only] if only.kind == Kind::Str => match &items[..] {
            [word @ (Item::Word(_) | Item::Quoted(_) | Item::Number(_))] => {
                vec![reader.value(word, &only.kind)?]
            }
            // What JSON shows under `to`. Without the quotes, the brackets may be part of the text.
            [Item::List(all)] if let [quoted @ Item::Quoted(_)] = &all[..] => {
                vec![reader.value(quoted, &only.kind)?]
            }
            _ => {
                refuse_late_override(&items)?;
                return Err(Error::input(format!("`{}` is not one word", abridged(position)))
                    .at(&only.noun)
                    .with_help(
                        "text with blanks, commas or brackets needs quotes that the shell \
                        leaves on, as in \"'a b'\"",
                    ));
            }
        },
        parameters => {
            if items.len() > parameters.len()
                && !position.texts().any(|text| text.contains(['[', '(', '{']))
            {
                items = lists_without_brackets(&mut reader, position, parameters.len())?
                    .unwrap_or(items);
            }
            // What JSON shows under `to` is all the arguments in one list.
            if let [Item::List(inner)] = &mut items[..]
                && inner.len() == parameters.len()
                && (!is_list(&parameters[0].kind) && parameters[0].kind != Kind::Pool
                    || matches!(inner[0], Item::List(_)))
            {
                items = std::mem::take(inner);
            }
            if items.len() != parameters.len() {
                refuse_late_override(&items)?;
                return Err(wrong_number(items.len(), signature));
            }
            let read = |(item, each): (_, &&grundy_core::Parameter)| {
                reader.value(item, &each.kind).map_err(|error| error.at(&each.noun))
            };
            items.iter().zip(parameters).map(read).collect::<Result<_>>()?
        }
    };
    Ok(Read { items: arguments, held: reader.held })
}

/// The value that overrides a constant of this kind.
pub(crate) fn constant(text: &str, kind: &Kind, budget: &Budget) -> Result<Datum> {
    if *kind == Kind::Str && !text.starts_with(['\'', '"']) {
        return Ok(Datum::Str(text.into()));
    }
    let mut reader = Reader::new(budget);
    match reader.items(text.into())? {
        mut items if is_list(kind) => lone(&mut reader, &mut items, kind),
        items if items.len() == 1 => reader.value(&items[0], kind),
        items => Err(Error::input(format!("one value is due here, not {}", items.len()))
            .with_help(format!("write it as the file does, as in {}", example_of(kind)))),
    }
}

pub(super) fn is_list(kind: &Kind) -> bool {
    kind.item().is_some() || matches!(kind, Kind::Record(_))
}

/// Reads a list that is all there is to read, so that its own brackets may be left out.
fn lone(reader: &mut Reader<'_>, items: &mut Vec<Item<'_>>, kind: &Kind) -> Result<Datum> {
    match &items[..] {
        [whole @ Item::List(_)] => reader.value(whole, kind),
        _ => reader.value(&Item::List(std::mem::take(items)), kind),
    }
}

/// Where there are too many items, blames any `NAME=value` among them.
pub(super) fn refuse_late_override(items: &[Item<'_>]) -> Result<()> {
    let is_override = |word: &str| word.starts_with(char::is_alphabetic) && word.contains('=');
    items.iter().try_for_each(|item| match item {
        Item::Word(word) if is_override(word) => {
            Err(Error::input(format!("`{}` is out of place", abridged(word)))
                .with_help("`NAME=value` goes straight after the rule file"))
        }
        _ => Ok(()),
    })
}

/// Reads `2,3,5 10` as `[2,3,5] 10`, if that gives the `wanted` number of items.
fn lists_without_brackets<'t>(
    reader: &mut Reader<'_>,
    position: Given<'t>,
    wanted: usize,
) -> Result<Option<Vec<Item<'t>>>> {
    if position.words().count() != wanted {
        return Ok(None);
    }
    let group = |word| {
        let mut items = reader.items(word)?;
        Ok(if items.len() == 1 { items.remove(0) } else { Item::List(items) })
    };
    position.words().map(group).collect::<Result<_>>().map(Some)
}

fn wrong_number(given: usize, signature: &Signature) -> Error {
    let nouns: Vec<_> = signature.parameters.iter().map(|each| each.noun.as_str()).collect();
    let cause = match nouns.get(given) {
        Some(_) if given == 0 => "the position is missing".into(),
        Some(noun) => format!("the position lacks its {noun}"),
        None => format!(
            "the position has {}, but this game takes {}",
            counted(given, "part"),
            match signature.optional {
                Some(_) => format!("{} or {}", nouns.len(), nouns.len() + 1),
                None => nouns.len().to_string(),
            }
        ),
    };
    let optional = signature.optional.as_ref().map(|last| format!(" [{}]", last.noun));
    let form = (nouns.join(" ") + &optional.unwrap_or_default()).replace('`', "").to_uppercase();
    let more = match &signature.parameters[..] {
        [only] if signature.repeats || only.noun_is_for_items || only.kind == Kind::Bag => "...",
        _ => "",
    };
    Error::input(cause).with_help(format!("write {form}{more}, as in `{}`", signature.example))
}
