//! Whether the first row of an edge list is a header.
//!
//! A header's names are no vertices, so they do not come again. A first row that has such names is
//! a header if they say so, or are words above numbers or letters. It is an edge if they look like
//! the other names. Otherwise the user has to say.

use std::ops::ControlFlow;

use grundy_core::{Budget, Result, Source};
use grundy_formats::sheet::{Cells, Row};

use super::columns::Columns;
use super::lines::bad_row;
use super::syntax::Syntax;
use super::vertex_name::doubt;
use crate::graphs::canonical::canonical;
use crate::graphs::graph::Direction;

/// How many rows show what the names look like, and whether a header follows a title.
const SAMPLE_ROWS: usize = 20;

/// The columns of a file's two ends, and how many columns it has.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) ends: [usize; 2],
    pub(super) width: usize,
    /// The column that may say `Undirected`.
    pub(super) kind: Option<usize>,
}

/// What a name looks like, where that can tell names of one graph from other words.
#[derive(PartialEq, Eq)]
enum Look {
    Number,
    Letter,
    /// A word and then digits, as in `node12`. In `v12`, the letter counts as no word.
    Numbered(String),
    Word,
}

fn look(name: &str) -> Look {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match name.chars().count() {
        _ if stem.len() < name.len() && name.parse::<f64>().is_ok() => Look::Number,
        1 => Look::Letter,
        _ if stem.len() < name.len() => Look::Numbered(stem.chars().skip(1).collect()),
        _ => Look::Word,
    }
}

/// A row that is kept.
struct Kept {
    line: usize,
    text: String,
    cells: Cells,
}

impl Kept {
    fn row(&self) -> Row<'_> {
        Row { line: self.line, text: &self.text, cells: &self.cells }
    }
}

/// The file's header, if it has one. `is_declared` says that it does.
pub(super) fn header(
    file: &Source,
    syntax: Syntax,
    is_declared: bool,
    budget: &Budget,
) -> Result<Option<Header>> {
    let mut sample = Vec::new();
    let direction = syntax.for_each_row(file, budget, &mut |Row { line, text, cells }| {
        sample.push(Kept { line, text: text.into(), cells: cells.clone() });
        Ok(if sample.len() < SAMPLE_ROWS {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        })
    })?;
    let Some((first, others)) = sample.split_first() else { return Ok(None) };
    let refuse = |row: &Kept, cause: &str, help: String| {
        Err(file.blame(row.line, bad_row(row.row(), cause).with_help(help)))
    };
    let (path, cells) = (file.name(), &first.cells);
    if !is_declared {
        // Arrows join vertices, and no names of columns.
        if direction != Direction::Unstated {
            return Ok(None);
        }
        let rows_with = |name: &str| {
            sample.iter().filter(|row| row.cells.iter().any(|own| own == name)).count()
        };
        let is_late = |row: &&Kept| {
            Columns::of(&row.cells).has_roles()
                && row.cells.iter().all(|name| name.is_empty() || rows_with(name) == 1)
        };
        if let Some(late) = others.iter().find(is_late) {
            let help = format!(
                "make the header the first row, or write edges:@{path} if every row is an edge"
            );
            return refuse(late, "may be an edge, or a header under a title", help);
        }
        match is_header(file, syntax, first, others, budget)? {
            Some(true) => {}
            Some(false) => return Ok(None),
            None if cells.iter().filter(|cell| !cell.is_empty()).count() == 1 => {
                let help = format!("start a title with #, or write edges:@{path} for a vertex");
                return refuse(first, "may be a title, or a vertex with no edge", help);
            }
            None => {
                let help =
                    format!("write header:@{path} for a header, or edges:@{path} for an edge");
                return refuse(first, "may be an edge, or a header, a title or counts", help);
            }
        }
    }
    if is_matrix(cells, others) {
        let help = "save it as a plain edge list, with the two ends of an edge in each row";
        return refuse(first, "heads an adjacency matrix", help.into());
    }
    let columns = Columns::of(cells);
    let first_two = || {
        let mut named = (0..cells.width()).filter(|&column| !cells.get(column).is_empty());
        Some([named.next()?, named.next()?]).filter(|_| is_declared)
    };
    let Some(ends) = columns.ends().or_else(first_two) else {
        let help =
            format!("name them source and target, or write header:@{path} for the first two");
        return refuse(
            first,
            "is a header that does not say which two columns hold the ends of an edge",
            help,
        );
    };
    Ok(Some(Header { ends, width: cells.width(), kind: columns.kind() }))
}

/// Whether the rows start with the names of the columns, in their order, and go on with numbers.
fn is_matrix(header: &Cells, rows: &[Kept]) -> bool {
    let is_entry = |cell: &str| cell.is_empty() || cell.parse::<f64>().is_ok();
    // A data frame numbers its rows and its columns alike, whatever they hold.
    let is_bit = |cell: &str| matches!(&*canonical(cell), "0" | "1");
    let is_labelled =
        |(row, name): (&Kept, &str)| {
            row.cells.get(0) == name
                && row.cells.iter().skip(1).all(|cell| {
                    if name.parse::<u32>().is_ok() { is_bit(cell) } else { is_entry(cell) }
                })
        };
    rows.len() == (header.width() - 1).min(SAMPLE_ROWS - 1)
        && rows.len() > 1
        && rows.iter().zip(header.iter().skip(1)).all(is_labelled)
}

/// `None` where the file does not show it.
fn is_header(
    file: &Source,
    syntax: Syntax,
    first: &Kept,
    others: &[Kept],
    budget: &Budget,
) -> Result<Option<bool>> {
    let cells = &first.cells;
    let names: Vec<_> = cells.iter().filter(|name| !name.is_empty()).map(canonical).collect();
    let looks: Vec<Look> = names.iter().map(|name| look(name)).collect();
    let other_names =
        || others.iter().flat_map(|row| row.cells.iter()).filter(|name| !name.is_empty());
    let fits = |own: &Look| *own != Look::Word && other_names().any(|name| look(name) == *own);
    let columns = Columns::of(cells);
    let has_roles = columns.has_roles();
    // A data frame leaves the column of its index without a name.
    let has_index = cells.get(0).is_empty()
        && names.len() > 1
        && others.iter().any(|row| !row.cells.get(0).is_empty());
    if has_index || has_roles && names.len() > 2 {
        return Ok(Some(true));
    } else if syntax == Syntax::Pairs && !has_roles
        || looks.contains(&Look::Number) && fits(&Look::Number)
    {
        return Ok(Some(false));
    }
    let mut comes_again = false;
    syntax.for_each_row(file, budget, &mut |row| {
        comes_again =
            row.line > first.line && row.cells.iter().any(|name| names.contains(&canonical(name)));
        Ok(if comes_again { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    let are_words = !looks.contains(&Look::Number) && names.len() > 1;
    let others_are = |own: Look| !others.is_empty() && other_names().all(|name| look(name) == own);
    Ok(match () {
        () if has_roles => (!comes_again).then_some(true),
        () if comes_again || others.is_empty() => Some(false),
        // A doubtful name has its own message, and so has a file without any edge.
        () if names.len() == 1
            && (doubt(cells.get(0), first.row(), syntax, false).is_some()
                || others.iter().all(|row| row.cells.width() == 1)) =>
        {
            Some(false)
        }
        () if are_words && (others_are(Look::Number) || names.len() > 2) => Some(true),
        () if looks.iter().any(fits) => (!columns.are_conventional()).then_some(false),
        () if are_words
            && (others_are(Look::Letter)
                || columns.are_numbered()
                || columns.are_conventional()) =>
        {
            Some(true)
        }
        () => None,
    })
}
