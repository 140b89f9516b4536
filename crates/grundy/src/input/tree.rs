//! Cuts a typed position into words and bracketed lists, before any type is known.

use grundy_core::wording::abridged;
use grundy_core::{Budget, Error, Reservation, Result, Ticker};

use super::BYTES_PER_ITEM;

/// How deep brackets may nest.
pub const DEEPEST: usize = 32;

/// A piece of a typed position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Item<'a> {
    Word(&'a str),
    /// What stood between quotes.
    Quoted(&'a str),
    List(Vec<Item<'a>>),
}

pub(super) fn separates(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

pub(super) fn is_bracket(c: char) -> bool {
    "[](){}".contains(c)
}

/// The items of `text`, which blanks, commas and semicolons separate.
pub(super) fn items<'a>(
    text: &'a str,
    held: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<Item<'a>>> {
    let mut open: Vec<(char, Vec<Item<'a>>)> = Vec::new();
    let (mut current, mut ticker) = (Vec::new(), Ticker::default());
    let mut rest = text.trim_start_matches(separates);
    let flaw = |rest: &str, cause: String| {
        let column = text[..text.len() - rest.len()].chars().count() + 1;
        Error::input(cause).at(format_args!("`{}`, column {column}", abridged(text)))
    };
    while let Some(first) = rest.chars().next() {
        ticker.tick(1, budget)?;
        held.grow(BYTES_PER_ITEM, budget)?;
        let length = match first {
            '[' | '(' | '{' if open.len() == DEEPEST => {
                return Err(flaw(rest, "the brackets nest too deeply".into())
                    .with_help(format!("the limit is {DEEPEST} levels")));
            }
            '[' | '(' | '{' => {
                open.push((first, std::mem::take(&mut current)));
                1
            }
            ']' | ')' | '}' => {
                let matched = open.pop().filter(|&(opening, _)| closing(opening) == first);
                let (_, outer) = matched.ok_or_else(|| {
                    flaw(rest, format!("this `{first}` closes nothing"))
                        .with_help("write a list as [1,2,3]")
                })?;
                let list = std::mem::replace(&mut current, outer);
                current.push(Item::List(list));
                1
            }
            '\'' | '"' => {
                let (inside, _) = rest[1..].split_once(first).ok_or_else(|| {
                    flaw(rest, "this quote is never closed".into())
                        .with_help(format!("add the closing {first}"))
                })?;
                current.push(Item::Quoted(inside));
                inside.len() + 2
            }
            _ => {
                let length = rest.find(|c| separates(c) || is_bracket(c)).unwrap_or(rest.len());
                current.push(Item::Word(&rest[..length]));
                length
            }
        };
        rest = rest[length..].trim_start_matches(separates);
    }
    match open.pop() {
        Some((opening, _)) => Err(flaw(rest, format!("a `{opening}` is never closed"))
            .with_help(format!("add the closing `{}`", closing(opening)))),
        None => Ok(current),
    }
}

fn closing(opening: char) -> char {
    match opening {
        '[' => ']',
        '(' => ')',
        _ => '}',
    }
}

/// Refuses text without brackets in which every comma might separate thousands.
pub(super) fn refuse_ambiguous_commas(text: &str) -> Result<()> {
    let is_grouped = |number: &str| {
        let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let mut groups = number.split(',');
        groups.next().is_some_and(|first| {
            (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0')
        }) && groups.all(|group| group.len() == 3 && is_digits(group))
    };
    let numbers = text.split_whitespace().flat_map(|word| word.split(".."));
    let mut with_commas = numbers.filter(|number| number.contains(',')).peekable();
    let Some(&first) = with_commas.peek() else { return Ok(()) };
    if text.contains(is_bracket) || !with_commas.all(is_grouped) {
        return Ok(());
    }
    let (one, several) = (abridged(first.replace(',', "")), abridged(first.replace(',', " ")));
    Err(Error::input(format!("{} may be one number or several", abridged(first)))
        .with_help(format!("write `{one}` for one, or `{several}` for several")))
}
