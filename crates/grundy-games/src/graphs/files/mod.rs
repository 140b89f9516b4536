//! Graphs from files.
//!
//! DIMACS and graph6 say what they are. Anything else is an edge list: one `syntax` cuts the whole
//! file into rows of names, its `first_row` may be a header that names its `columns`, and `edge_list` or
//! `contest` makes the graph.

mod columns;
mod contest;
mod dimacs;
mod edge_list;
mod first_row;
mod graph6;
mod pairs;
mod syntax;
mod vertex_name;
mod words;

#[cfg(test)]
mod tests;

use grundy_core::wording::abridged;
use grundy_core::{Budget, Error, Result, Source};
use grundy_formats::FileName;
use grundy_formats::sheet::Row;

use super::graph::{Direction, Graph};

/// What a user may say about an edge list that can be read in two ways.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    /// Every row is an edge or a vertex.
    Edges,
    /// The first row names the columns.
    Header,
    /// The first row is `n m`, or `n` alone for a tree.
    Contest,
    /// The first row starts with `n`, and `n - 1` edges follow.
    Tree,
}

const FORMATS: [(&str, Format); 4] = [
    ("edges", Format::Edges),
    ("header", Format::Header),
    ("contest", Format::Contest),
    ("tree", Format::Tree),
];

/// Reads the file that `name` names, whose text `files` gives.
pub(super) fn read(
    name: FileName<'_>,
    files: &grundy_search::Files<'_>,
    budget: &Budget,
) -> Result<Graph> {
    let format = name.choice(&FORMATS)?;
    let file = &files(name.path)?;
    match format {
        Some(Format::Contest | Format::Tree) => {
            contest::read(file, format == Some(Format::Tree), budget)
        }
        _ if dimacs::is_one(file) => {
            let mut graph = dimacs::read(file, budget)?;
            graph.direction = chosen_direction(graph.direction, format);
            Ok(graph)
        }
        None if let Some(graph) = graph6::read(file, budget)? => Ok(graph),
        _ => edge_list::read(file, format, budget),
    }
}

/// To call the rows edges is to say that their arrows mean no more than their order does.
fn chosen_direction(own: Direction, format: Option<Format>) -> Direction {
    if (own, format) == (Direction::OneWay, Some(Format::Edges)) {
        Direction::Unstated
    } else {
        own
    }
}

/// The error for a row, whose text starts the message.
fn bad_row(row: Row<'_>, cause: impl std::fmt::Display) -> Error {
    Error::input(format!("`{}` {cause}", abridged(row.text.trim()))).with_help(PLAIN_EDGE_LIST)
}

const PLAIN_EDGE_LIST: &str = "a plain edge list has two names on each line; put a name with blanks or \
    punctuation in quotes, and start any other line with #";

/// The lines of a file that are not blank or comments, with their numbers.
fn content(file: &Source) -> impl Iterator<Item = (usize, &str)> + Clone {
    let is_content = |line: &str| {
        let line = line.trim_start();
        !(line.is_empty()
            || line.starts_with('%')
            || grundy_formats::comments::starts_with_comment(line))
    };
    (1..).zip(file.text().lines()).filter(move |(_, line)| is_content(line))
}
