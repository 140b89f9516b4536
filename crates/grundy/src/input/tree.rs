//! Cuts a typed position into words and bracketed lists, before any type is known.

use grundy_core::{Budget, Reservation, Result, Ticker};
use grundy_formats::{Token, Tokens, closing};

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

/// The items of `text`, which blanks, commas and semicolons separate.
pub(super) fn items<'a>(
    text: &'a str,
    held: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<Item<'a>>> {
    let mut open: Vec<(char, Vec<Item<'a>>)> = Vec::new();
    let (mut current, mut ticker) = (Vec::new(), Ticker::default());
    let mut tokens = Tokens::new(text);
    while let Some(token) = tokens.read()? {
        ticker.tick(1, budget)?;
        held.grow(BYTES_PER_ITEM, budget)?;
        match token {
            Token::Open(_) if open.len() == DEEPEST => {
                let help = format!("the limit is {DEEPEST} levels");
                return Err(tokens.error("the brackets nest too deeply").with_help(help));
            }
            Token::Open(bracket) => open.push((bracket, std::mem::take(&mut current))),
            Token::Close(bracket) => {
                let matched = open.pop().filter(|&(opening, _)| closing(opening) == bracket);
                let (_, outer) = matched.ok_or_else(|| {
                    tokens
                        .error(format!("this `{bracket}` closes nothing"))
                        .with_help("write a list as [1,2,3]")
                })?;
                let list = std::mem::replace(&mut current, outer);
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
        None => Ok(current),
    }
}
