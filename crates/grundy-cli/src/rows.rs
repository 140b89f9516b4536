//! A table's rows, in each of the formats of text.

use std::fmt::Write as _;
use std::io::{self, Write};

use grundy::{Datum, Outcome, Row};

use crate::args::{Format, TableArgs};
use crate::failure::Failure;
use crate::output::Output;
use crate::words::after_overrides;

pub fn not_a_sequence() -> Failure {
    Failure::input(
        "a b-file lists one sequence, so only the last argument may vary, and it must be a number",
        "give the other arguments one value each, or use --format csv",
    )
}

/// Writes rows as they come. The header waits for the first, so that bad input prints nothing.
pub struct Table<'a> {
    args: &'a TableArgs,
    format: Format,
    names: Vec<String>,
    pub out: &'a mut Output,
    pub rows: u64,
    /// For text: each column is as wide as its widest cell so far.
    widths: Vec<usize>,
    /// For letters: the arguments that the current line has in common.
    line: Vec<Datum>,
    cell: String,
}

impl<'a> Table<'a> {
    pub fn new(
        args: &'a TableArgs,
        format: Format,
        names: Vec<String>,
        out: &'a mut Output,
    ) -> Self {
        let typed = |column: usize| {
            after_overrides(&args.ranges).get(column).map_or(0, |range| range.len().min(20))
        };
        let widths = names.iter().enumerate().map(|(i, name)| name.len().max(typed(i))).collect();
        Self { args, format, names, out, rows: 0, widths, line: Vec::new(), cell: String::new() }
    }

    pub fn header(&mut self) -> io::Result<()> {
        if matches!(self.format, Format::Text | Format::Csv) {
            for (column, name) in self.names.clone().iter().enumerate() {
                self.cell(column, name)?;
            }
        }
        Ok(())
    }

    pub fn row(&mut self, row: Row<'_>) -> Result<(), Failure> {
        if self.rows == 0 {
            self.header()?;
        }
        self.rows += 1;
        match self.format {
            Format::Json => self.out.json(&row)?,
            Format::Text | Format::Csv | Format::Grid => self.cells(row)?,
            Format::Bfile => self.term(row)?,
            Format::Wl => self.letter(row)?,
        }
        Ok(())
    }

    fn cells(&mut self, row: Row<'_>) -> io::Result<()> {
        for (column, argument) in row.position.iter().enumerate() {
            self.cell(column, argument)?;
        }
        let column = row.position.len();
        self.cell(column, row.outcome)?;
        match row.value {
            Some(value) => self.cell(column + 1, Datum::from(value.clone())),
            None if !self.args.values => Ok(()),
            None => self.cell(column + 1, if self.format == Format::Text { "-" } else { "" }),
        }
    }

    fn cell(&mut self, column: usize, content: impl std::fmt::Display) -> io::Result<()> {
        self.cell.clear();
        let _ = write!(self.cell, "{content}");
        let (cell, out) = (&self.cell, &mut *self.out);
        if self.format == Format::Text {
            let (length, width) = (cell.chars().count(), &mut self.widths[column]);
            *width = length.max(*width);
            let padding = *width - length + if column > 0 { 2 } else { 0 };
            (0..padding).try_for_each(|_| out.write_all(b" "))?;
        } else if column > 0 {
            out.write_all(b",")?;
        }
        if self.format == Format::Csv && cell.contains([',', '"']) {
            write!(out, "\"{}\"", cell.replace('"', "\"\""))?;
        } else {
            out.write_all(cell.as_bytes())?;
        }
        if column + 1 == self.names.len() { out.write_all(b"\n") } else { Ok(()) }
    }

    fn term(&mut self, row: Row<'_>) -> Result<(), Failure> {
        let Some(index @ Datum::Int(_)) = row.position.last() else { return Err(not_a_sequence()) };
        Ok(match row.value {
            _ if self.args.losing => writeln!(self.out, "{} {index}", self.rows),
            Some(value) => writeln!(self.out, "{index} {}", Datum::from(value.clone())),
            None if self.args.values => {
                let cause = format!("position {index} has no Grundy value under these rules");
                return Err(Failure::input(cause, "leave out --values"));
            }
            None => writeln!(self.out, "{index} {}", u8::from(row.outcome == Outcome::Win)),
        }?)
    }

    /// The last argument runs along a line, and a change in any other starts a new one.
    fn letter(&mut self, row: Row<'_>) -> io::Result<()> {
        let shared = row.position.split_last().map_or(&[][..], |(_, shared)| shared);
        if shared != self.line {
            self.out.write_all(if self.rows > 1 { b"\n" } else { b"" })?;
            self.line = shared.to_vec();
        }
        self.out.write_all(match row.outcome {
            Outcome::Win => b"W",
            Outcome::Loss => b"L",
            Outcome::Draw => b"D",
        })
    }
}
