//! A line of names between blanks: `NAME [ARROW] NAME... [{ATTRIBUTES}] [;] [COMMENT]`.

use grundy_core::wording::abridged;
use grundy_core::{Error, Result};
use grundy_formats::comments::starts_with_comment;
use grundy_formats::sheet::Cells;

use super::lines::PLAIN_EDGE_LIST;
use crate::graphs::graph::Direction::{self, OneWay, TwoWay, Unstated};

/// None starts with one that comes before it. A lone dash needs a blank after it, as names may hold dashes.
const ARROWS: [(&str, Direction); 8] = [
    ("-->", OneWay),
    ("->", OneWay),
    ("\u{2192}", OneWay),
    ("<->", TwoWay),
    ("--", TwoWay),
    ("\u{2194}", TwoWay),
    ("- ", TwoWay),
    ("\u{2013} ", TwoWay),
];

fn arrow(text: &str) -> Option<(&str, Direction)> {
    ARROWS.into_iter().find(|(arrow, _)| text.starts_with(arrow))
}

/// Whether nothing but a semicolon and a comment is left.
fn is_end(rest: &str) -> bool {
    let rest = rest.strip_prefix(';').unwrap_or(rest).trim_start();
    rest.is_empty() || starts_with_comment(rest)
}

/// Puts the names in `cells`, and gives the direction of the arrow between the first two.
pub(super) fn split(line: &str, cells: &mut Cells) -> Result<Direction> {
    let unexpected = |rest: &str| {
        let cause = format!("`{}` is not from a plain edge list", abridged(line.trim()));
        Error::input(format!("{cause}: `{}` is left over", abridged(rest)))
            .with_help(PLAIN_EDGE_LIST)
    };
    let (mut rest, mut direction) = (line.trim_start(), Unstated);
    cells.clear();
    while !is_end(rest) {
        let names = cells.full_width();
        rest = if let Some((arrow, own)) = arrow(rest) {
            if names != 1 || direction != Unstated || is_end(rest[arrow.len()..].trim_start()) {
                return Err(unexpected(rest));
            }
            direction = own;
            &rest[arrow.len()..]
        } else if names == 2 && rest.starts_with('{') {
            let closes = |&(at, _): &(usize, &str)| is_end(&rest[at + 1..]);
            return rest
                .match_indices('}')
                .find(closes)
                .map(|_| direction)
                .ok_or_else(|| unexpected(rest));
        } else if let Some((name, after)) = quoted(rest)? {
            cells.push(name);
            after
        } else {
            let ends_name = |&(at, c): &(usize, char)| match c {
                '-' | '<' | '\u{2192}' | '\u{2194}' => {
                    arrow(&rest[at..]).is_some_and(|(arrow, _)| !arrow.ends_with(' '))
                }
                _ => c.is_whitespace() || c == ';' || c == ',',
            };
            match rest.char_indices().find(ends_name).map_or(rest.len(), |(at, _)| at) {
                0 => return Err(unexpected(rest)),
                length => {
                    cells.push(&rest[..length]);
                    &rest[length..]
                }
            }
        }
        .trim_start();
    }
    Ok(direction)
}

/// The text in the quotes that `text` starts with, and what follows them.
fn quoted(text: &str) -> Result<Option<(&str, &str)>> {
    match text.as_bytes().first() {
        Some(b'"') => text[1..].split_once('"').map(Some).ok_or_else(|| {
            Error::input("a quote is not closed").with_help("close it on the same line")
        }),
        Some(b'\'') => Ok(text[1..].split_once('\'')),
        _ => Ok(None),
    }
}

/// Whether this is an edge whose commas, semicolons or tabs belong to its arrow, its attributes or its end.
pub(super) fn is_annotated_edge(line: &str) -> bool {
    let mut cells = Cells::default();
    split(line, &mut cells).is_ok_and(|direction| {
        cells.width() == 2
            && (direction != Unstated || line.contains(['{', '/']) || line.ends_with(';'))
    })
}
