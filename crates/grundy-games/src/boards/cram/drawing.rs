//! A board as it is drawn: `.` for a free cell and `#` for one that is not, with `/` between rows.

use std::fmt;

use grundy_core::wording::{abridged, counted, grouped};
use grundy_core::{Error, Result};

use crate::arena::MAX_PLACES;

/// The most cells in a drawing, free or not.
const MAX_DRAWN: usize = 10_000;
pub(super) const HELP: &str =
    "write a size such as 5x7, or draw rows of . and # with / between them, as in ..#/...";

/// A row and a column, from 0.
pub(super) type Cell = [u16; 2];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Drawing {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// In rising order.
    pub(super) free: Vec<Cell>,
}

pub(super) fn too_large(cells: impl fmt::Display) -> Error {
    Error::input(format!("the board has {} free cells", abridged(grouped(cells))))
        .with_help(format!("the limit is {MAX_PLACES}"))
        .past_limit()
}

/// Whether a cell is free, if this is one.
pub(super) fn cell(c: char) -> Option<bool> {
    match c {
        '.' | '\u{b7}' => Some(true),
        '#' | 'x' | 'X' => Some(false),
        _ => None,
    }
}

impl Drawing {
    /// At most [`MAX_PLACES`] cells.
    pub(super) fn rectangle(rows: usize, columns: usize) -> Self {
        let free = (0..rows * columns)
            .map(|at| [at / columns, at % columns].map(|at| at as u16))
            .collect();
        Self { rows, columns, free }
    }

    /// The drawing that messages call `name`, once it has all its rows.
    pub(super) fn finish(self, name: &str) -> Result<Self> {
        match self.free.len() {
            _ if self.rows == 0 => {
                Err(Error::input(format!("`{}` has no row", abridged(name))).with_help(HELP))
            }
            ..=MAX_PLACES => Ok(self),
            cells => Err(too_large(cells)),
        }
    }

    pub(super) fn add_row(&mut self, cells: impl Iterator<Item = char>) -> Result<()> {
        let (row, mut columns) = (self.rows, 0);
        for c in cells {
            let is_free = cell(c).ok_or_else(|| {
                Error::input(format!("`{}` is not a cell", c.escape_debug()))
                    .at(format_args!("row {}, column {}", row + 1, columns + 1))
                    .with_help(HELP)
            })?;
            if row * self.columns + columns >= MAX_DRAWN {
                return Err(Error::input("the drawing is too large").with_help(format!(
                    "the limit is {} cells, {MAX_PLACES} of them free",
                    grouped(MAX_DRAWN)
                )));
            }
            self.free.extend(is_free.then_some([row as u16, columns as u16]));
            columns += 1;
        }
        if row > 0 && columns != self.columns {
            let cause = format!(
                "row {} has {}, but row 1 has {}",
                row + 1,
                counted(columns, "cell"),
                self.columns
            );
            return Err(Error::input(cause).with_help("fill each row up with #"));
        }
        (self.rows, self.columns) = (row + 1, columns);
        Ok(())
    }

    /// Reads what [`Display`](fmt::Display) wrote.
    pub(super) fn from_written(text: &str) -> Result<Self> {
        let mut drawing = Self::rectangle(0, 0);
        text.split_terminator('/').try_for_each(|row| drawing.add_row(row.chars()))?;
        drawing.finish(text)
    }

    pub(super) fn is_free(&self, row: usize, column: usize) -> bool {
        self.free.binary_search(&[row as u16, column as u16]).is_ok()
    }

    /// The places for a domino, by their first cell.
    pub(super) fn dominoes(&self) -> Vec<[Cell; 2]> {
        let pairs = self.free.iter().flat_map(|&[row, column]| {
            [[row, column + 1], [row + 1, column]].map(|other| [[row, column], other])
        });
        pairs.filter(|[_, other]| self.free.binary_search(other).is_ok()).collect()
    }

    pub(super) fn without(&self, domino: [Cell; 2]) -> Self {
        Self {
            free: self.free.iter().copied().filter(|cell| !domino.contains(cell)).collect(),
            ..*self
        }
    }
}

impl fmt::Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..self.rows {
            f.write_str(if row > 0 { "/" } else { "" })?;
            (0..self.columns).try_for_each(|column| {
                f.write_str(if self.is_free(row, column) { "." } else { "#" })
            })?;
        }
        Ok(())
    }
}
