//! Pairs in brackets: one on each line, or any number in one outer list.

use grundy_core::{Result, Source};
use grundy_formats::comments::starts_with_comment;
use grundy_formats::sheet::{Cells, Row, Visit};
use grundy_formats::{Token, Tokens, closing};

use super::lines::content;

const HELP: &str = "write pairs in brackets, as in [(1, 2), (2, 3)], or a plain edge list with two names on each line";

pub(super) fn for_each(file: &Source, visit: &mut Visit<'_>) -> Result<()> {
    let mut opening =
        content(file).flat_map(|(_, line)| line.chars()).filter(|c| !c.is_whitespace());
    // How many brackets are open around the names of a pair.
    let depth = if matches!(opening.nth(1), Some('(' | '[' | '{')) { 2 } else { 1 };
    let (mut open, mut cells, mut last_pair, mut is_over) =
        (Vec::new(), Cells::default(), 0, false);
    for (line, text) in content(file) {
        let (text, mut start) = (text.trim(), 0);
        let mut tokens = Tokens::new(text);
        while let Some(token) = tokens.read().map_err(|error| file.blame(line, error))? {
            let cause = match token {
                Token::Word(word) if open.len() < depth && starts_with_comment(word) => break,
                Token::Open(_) if depth == 1 && open.is_empty() && last_pair == line => {
                    "without outer brackets, this pair may be an edge or a vertex"
                }
                Token::Open(bracket) if open.len() < depth && !is_over => {
                    open.push((line, bracket));
                    cells.clear();
                    start = tokens.span().start;
                    continue;
                }
                Token::Word(name) | Token::Quoted(name) if open.len() == depth => {
                    cells.push(name);
                    continue;
                }
                Token::Close(_) if open.len() == depth && cells.full_width() != 2 => {
                    "the brackets that end here do not hold the two ends of an edge"
                }
                Token::Close(bracket)
                    if open.pop_if(|(_, own)| closing(*own) == bracket).is_some() =>
                {
                    (is_over, last_pair) = (open.len() + 1 < depth, line);
                    let text = &text[start..tokens.span().end];
                    if !is_over && visit(Row { line, text, cells: &cells })?.is_break() {
                        return Ok(());
                    }
                    continue;
                }
                _ => "this is no part of a pair in brackets",
            };
            return Err(file.blame(line, tokens.error(cause).with_help(HELP)));
        }
    }
    open.pop().map_or(Ok(()), |(line, bracket)| {
        let error = grundy_core::Error::input(format!("the bracket `{bracket}` is never closed"));
        Err(file.blame(line, error.with_help(HELP)))
    })
}
