//! What boards have in common: a size such as `5x7`, ranges of sizes, and a picture.

use grundy_core::wording::abridged;
use grundy_core::{
    Budget, Convention, Datum, Error, Kind, Parameter, Range, Result, Signature, number,
};
use grundy_search::{Files, Notation, Profile};
use itertools::Itertools;

/// The most rows and columns that are drawn.
const DRAWN: (usize, usize) = (20, 40);

/// Tables and laws are about rectangles.
pub(super) fn profile(convention: Convention) -> Profile {
    let parameters = ["rows", "columns"].map(|name| Parameter::new(name, name, Kind::Natural));
    let signature = Signature {
        parameters: parameters.into(),
        example: "4x5".into(),
        has_notation: true,
        ..Signature::default()
    };
    Profile::new(signature, convention)
}

/// The notation of a game that reads its own boards, and whose tables are of sizes.
pub(super) struct BoardNotation {
    pub(super) read_board: fn(&str, &Files<'_>) -> Result<Vec<Datum>>,
    pub(super) small_ranges: &'static str,
}

impl Notation for BoardNotation {
    fn arguments(&mut self, text: &str, files: &Files<'_>, _: &Budget) -> Result<Vec<Datum>> {
        (self.read_board)(text, files)
    }

    fn ranges(&mut self, text: &str, _: &Files<'_>, _: &Budget) -> Result<Vec<Range>> {
        read_ranges(text)
    }

    fn small_ranges(&self) -> &'static str {
        self.small_ranges
    }

    fn separator(&self) -> &'static str {
        "x"
    }
}

/// Whether a rectangle belongs in a table.
pub(super) fn has_squares(sides: &[Datum]) -> bool {
    sides.iter().all(|side| side.as_u64() != Some(0))
}

/// The two sides of `5x7`.
pub(super) fn sides(text: &str) -> Option<[&str; 2]> {
    text.split_once(['x', 'X', '\u{d7}']).map(|(rows, columns)| [rows.trim(), columns.trim()])
}

/// Reads the two sides of a size.
pub(super) fn read_size(sides: [&str; 2]) -> Result<Vec<Datum>> {
    let read = |(side, name): (&str, &str)| match side {
        "" => {
            Err(Error::input(format!("the size lacks its {name}")).with_help("write it as in 5x7"))
        }
        _ => number::natural(side).map(Datum::from).map_err(|error| error.at(name)),
    };
    sides.into_iter().zip(["rows", "columns"]).map(read).collect()
}

/// Reads `3 1..9` or `3x1..9`.
fn read_ranges(text: &str) -> Result<Vec<Range>> {
    let words = sides(text).map_or_else(|| text.split_whitespace().collect(), Vec::from);
    if words.len() != 2 || words.contains(&"") {
        return Err(Error::input(format!(
            "`{}` is not a range of rows and a range of columns",
            abridged(text)
        ))
        .with_help("for example: 3 1..9, or 2..4x2..6"));
    }
    let read = |(word, name)| {
        let span = number::span(word, number::natural);
        span.map(|(first, last)| Range::integers(first, last))
            .map_err(|error| error.at(format_args!("the range of `{name}`")))
    };
    words.into_iter().zip(["rows", "columns"]).map(read).collect()
}

/// A small board, with a line for each row. A blank cell ends its row.
pub(crate) fn picture(
    (rows, columns): (usize, usize),
    cell: impl Fn(usize, usize) -> char,
) -> Option<String> {
    let row = |row| {
        let cells: String = (0..columns).flat_map(|column| [cell(row, column), ' ']).collect();
        cells.trim_end().to_owned()
    };
    let is_drawn = (1..=DRAWN.0).contains(&rows) && (1..=DRAWN.1).contains(&columns);
    is_drawn.then(|| (0..rows).map(row).join("\n"))
}
