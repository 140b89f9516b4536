//! Cuts a position into words, numbers and lists, before any type is known.

use std::fmt;

use grundy_core::{Budget, Datum, Reservation, Result, Ticker, number};
use grundy_formats::{Token, Tokens, closing};
use num_bigint::BigInt;

use super::given::{Given, Piece};

/// What one number costs in all: its item, and its copies in a position and in a move.
pub(crate) const BYTES_PER_ITEM: usize = 256;
/// How deep brackets may nest.
pub const DEEPEST: usize = 32;

/// A part of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Item<'a> {
    Word(&'a str),
    /// What stood between quotes, or was given as a string.
    Quoted(&'a str),
    Number(&'a BigInt),
    Span(&'a BigInt, &'a BigInt),
    List(Vec<Item<'a>>),
}

impl Item<'_> {
    /// Whether it is written or given as a range.
    pub(super) fn is_span(&self) -> bool {
        matches!(self, Self::Span(..)) || matches!(self, Self::Word(word) if word.contains(".."))
    }

    /// The ends of a range, or the one value twice, each as `read` makes it.
    pub(super) fn ends<T: Ord>(&self, read: impl Fn(&Item<'_>) -> Result<T>) -> Result<(T, T)> {
        match *self {
            Self::Word(word) => number::span(word, |end| read(&Item::Word(end))),
            Self::Span(first, last) => {
                Ok((read(&Self::Number(first))?, read(&Self::Number(last))?))
            }
            _ => Ok((read(self)?, read(self)?)),
        }
    }
}

/// As it would be typed, without quotes. A list does not show its items.
impl fmt::Display for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(text) | Self::Quoted(text) => f.write_str(text),
            Self::Number(number) => number.fmt(f),
            Self::Span(first, last) => write!(f, "{first}..{last}"),
            Self::List(_) => f.write_str("[...]"),
        }
    }
}

pub(super) fn items<'a>(
    given: Given<'a>,
    held: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<Item<'a>>> {
    let (mut items, mut ticker) = (Vec::new(), Ticker::default());
    let mut pay = || ticker.tick(1, budget).and_then(|()| held.grow(BYTES_PER_ITEM, budget));
    add_typed(given.head, &mut items, &mut pay)?;
    for piece in given.pieces {
        match piece {
            Piece::Typed(text) => add_typed(text, &mut items, &mut pay)?,
            Piece::Value(value) => items.push(item_of(value, &mut pay)?),
            Piece::Span(first, last) => items.push(Item::Span(first, last)),
        }
    }
    add_typed(given.tail, &mut items, &mut pay).map(|()| items)
}

fn item_of<'a>(value: &'a Datum, pay: &mut impl FnMut() -> Result<()>) -> Result<Item<'a>> {
    pay()?;
    Ok(match value {
        Datum::Int(number) => Item::Number(number),
        Datum::Bool(truth) => Item::Word(if *truth { "True" } else { "False" }),
        Datum::Str(text) => Item::Quoted(text),
        list => {
            let items = list.as_list().unwrap_or_default().iter();
            Item::List(items.map(|each| item_of(each, pay)).collect::<Result<_>>()?)
        }
    })
}

/// Adds the items of `text`, which blanks, commas and semicolons separate.
fn add_typed<'a>(
    text: &'a str,
    current: &mut Vec<Item<'a>>,
    pay: &mut impl FnMut() -> Result<()>,
) -> Result<()> {
    let mut open: Vec<(char, Vec<Item<'a>>)> = Vec::new();
    let mut tokens = Tokens::new(text);
    while let Some(token) = tokens.read()? {
        pay()?;
        match token {
            Token::Open(_) if open.len() == DEEPEST => {
                let help = format!("the limit is {DEEPEST} levels");
                return Err(tokens.error("the brackets nest too deeply").with_help(help));
            }
            Token::Open(bracket) => open.push((bracket, std::mem::take(current))),
            Token::Close(bracket) => {
                let matched = open.pop().filter(|&(opening, _)| closing(opening) == bracket);
                let (_, outer) = matched.ok_or_else(|| {
                    tokens
                        .error(format!("this `{bracket}` closes nothing"))
                        .with_help("write a list as [1,2,3]")
                })?;
                let list = std::mem::replace(current, outer);
                current.push(Item::List(list));
            }
            Token::Quoted(text) => current.push(Item::Quoted(text)),
            Token::Word(word) => current.push(Item::Word(word)),
        }
    }
    match open.pop() {
        Some((opening, _)) => Err(tokens
            .error(format!("a `{opening}` is never closed"))
            .with_help(format!("add the closing `{}`", closing(opening)))),
        None => Ok(()),
    }
}
