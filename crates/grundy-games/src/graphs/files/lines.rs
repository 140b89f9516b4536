//! The lines of a file that count, and the error for one that is no edge.

use grundy_core::wording::abridged;
use grundy_core::{Error, Source};
use grundy_formats::sheet::Row;

/// The error for a row, whose text starts the message.
pub(super) fn bad_row(row: Row<'_>, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("`{}` {cause}", abridged(row.text.trim()))).with_help(PLAIN_EDGE_LIST)
}

pub(super) const PLAIN_EDGE_LIST: &str = "a plain edge list has two names on each line; put a name with blanks or \
    punctuation in quotes, and start any other line with #";

/// The lines of a file that are not blank or comments, with their numbers.
pub(super) fn content(file: &Source) -> impl Iterator<Item = (usize, &str)> + Clone {
    let is_content = |line: &str| {
        let line = line.trim_start();
        !(line.is_empty()
            || line.starts_with('%')
            || grundy_formats::comments::starts_with_comment(line))
    };
    (1..).zip(file.text().lines()).filter(move |(_, line)| is_content(line))
}
