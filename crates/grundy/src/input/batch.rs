//! The rows of a batch that is CSV or TSV, as positions.

use grundy_core::wording::{abridged, counted};
use grundy_core::words::as_one_word;
use grundy_core::{Datum, Error, Kind, Result, Signature};
use grundy_formats::sheet::{self, Sheet};
use grundy_formats::{is_bracket, separates, thousands};

use super::arguments::is_list;
use super::given::{Given, Piece};
use super::header::{Header, is_header, takes_any_number};

/// What a line of a batch holds.
pub(crate) enum Line {
    /// A position as it would be typed.
    Typed,
    /// This position, in cells.
    Cells(Vec<Piece>),
    /// A comment, a header, or no cell that is filled.
    Nothing,
    /// A header that leaves every later row in doubt.
    BadHeader(Error),
}

/// What the lines so far have shown about a batch.
pub(crate) struct Batch {
    /// Whether its name or its first line has shown it to be CSV or TSV.
    is_sheet: bool,
    is_first: bool,
    /// The first that a line has shown. Until then, `sheet` takes a line as one cell.
    delimiter: Option<u8>,
    sheet: Sheet<'static>,
    header: Option<Header>,
    /// What stands between the game's arguments, where a header has named them.
    separator: &'static str,
}

fn sheet_with(delimiter: Option<u8>) -> Sheet<'static> {
    Sheet::new("", delimiter.unwrap_or(0), |_| false)
}

impl Batch {
    pub(crate) fn new(name: &str, separator: &'static str) -> Self {
        let (is_sheet, sheet) = (sheet::is_named_as_one(name), sheet_with(None));
        Self { is_sheet, is_first: true, delimiter: None, sheet, header: None, separator }
    }

    /// Reads a line. `typed` is that line without its comment, unless it is then blank.
    pub(crate) fn read(
        &mut self,
        line: &str,
        typed: Option<&str>,
        signature: &Signature,
    ) -> Result<Line> {
        let line = match typed {
            // Under a header, a cell may hold a `#`.
            Some(_) if self.header.is_some() => line,
            // A tab at the start may follow an empty cell.
            Some(typed) => &line[..line.len() - line.trim_start().len() + typed.len()],
            // A `#` may head the column that numbers the rows.
            None if self.is_first
                && ["#,", "#;", "#\t"].iter().any(|start| line.starts_with(start)) =>
            {
                line
            }
            None => return Ok(Line::Nothing),
        };
        let is_first = std::mem::take(&mut self.is_first);
        // A table would have put quotes around a list, and has no sums.
        let is_typed = |part: &str| {
            part.contains(is_bracket) && part.contains([',', ';']) || part.contains(" + ")
        };
        if !(self.is_sheet || is_first)
            || self.header.is_none() && line.split('"').step_by(2).any(is_typed)
        {
            return Ok(Line::Typed);
        }
        if self.delimiter.is_none()
            && self.header.is_none()
            && let Some(delimiter) = sheet::delimiter_of(line)
        {
            (self.delimiter, self.sheet) = (Some(delimiter), sheet_with(Some(delimiter)));
        }
        self.sheet.load(format!("{line}\n"));
        let cells = match self.sheet.read() {
            Ok(Some(row)) => row.cells,
            // This was `sep=`.
            Ok(None) => {
                (self.is_sheet, self.is_first) = (true, is_first);
                return Ok(Line::Nothing);
            }
            Err(error) if self.is_sheet => return Err(error),
            Err(_) => return Ok(Line::Typed),
        };
        if is_first && (self.is_sheet || self.delimiter.is_some()) && is_header(cells, signature) {
            return Ok(Header::new(cells, signature).map_or_else(Line::BadHeader, |header| {
                (self.is_sheet, self.header) = (true, Some(header));
                Line::Nothing
            }));
        }
        let has_numbers_only = !signature.parameters.iter().any(|each| each.kind.has_text());
        match &self.header {
            None if typed.is_none() => return Ok(Line::Nothing),
            // If no line has had cells yet, blanks may be all that separates here.
            None if !self.is_sheet || self.delimiter.is_none() && !line.contains('"') => {
                return Ok(Line::Typed);
            }
            Some(Header { width, .. }) if cells.width() > *width => {
                let cause = format!(
                    "the row has {}, and the header has {width}",
                    counted(cells.width(), "cell")
                );
                Err(Error::input(cause)
                    .with_help("give each column a name, and put a list in quotes"))
            }
            _ if cells.width() == 0 && (has_numbers_only || !line.contains(['"', '\''])) => {
                return Ok(Line::Nothing);
            }
            Some(Header { columns, .. }) => position(
                columns.iter().map(|&column| cells.get(column)).collect(),
                signature,
                self.separator,
            ),
            None if has_numbers_only && let Err(error) = thousands::refuse(line) => {
                let help = format!(
                    "{}, or start the file with a header",
                    error.help().unwrap_or_default()
                );
                Err(error.with_help(help))
            }
            None => position(
                (0..cells.width().max(1)).map(|column| cells.get(column)).collect(),
                signature,
                " ",
            ),
        }
        .map(Line::Cells)
    }
}

/// The position that has these cells.
fn position(mut cells: Vec<&str>, signature: &Signature, separator: &str) -> Result<Vec<Piece>> {
    let least = if takes_any_number(signature) { 1 } else { signature.parameters.len() };
    while cells.len() > least && cells.pop_if(|cell| cell.is_empty()).is_some() {}
    let parameters = signature.parameters_for(cells.len());
    let piece =
        |(place, &cell): (usize, &&str)| {
            let kind = match &parameters[..] {
                all if all.len() == cells.len() => Some(&all[place].kind),
                [only] => only.kind.item(),
                _ => None,
            };
            let is_for_a_list = kind.is_some_and(|kind| is_list(kind) || *kind == Kind::Pool)
                || signature.repeats && cells.len() == 1 && cell.contains(' ');
            match kind {
                Some(Kind::Str) if !signature.has_notation => {
                    return Ok(Piece::Value(Datum::Str(cell.into())));
                }
                _ if cell.is_empty() => Err(Error::input("the cell is empty")
                    .with_help("fill it in, with 0 for an empty heap")),
                _ if signature.has_notation => Ok(as_one_word(cell)),
                _ if !cell.contains(separates) || cell.starts_with(is_bracket) => Ok(cell.into()),
                _ if let Err(error) = thousands::refuse_in_cell(cell) => Err(error),
                _ if is_for_a_list => Ok(format!("[{cell}]")),
                _ => Err(Error::input(format!(
                    "`{}` is not one number: it may be several, or have decimals",
                    abridged(cell)
                ))
                .with_help(
                    "put one whole number in each cell, with one kind of delimiter in the file",
                )),
            }
            .map(Piece::Typed)
            .map_err(|error| error.at(format_args!("cell {}", place + 1)))
        };
    let pieces = cells.iter().enumerate().map(piece).collect::<Result<Vec<_>>>()?;
    let words = pieces.chunks(1).map(|piece| Given::from(piece).to_string());
    Ok(if separator == " " {
        pieces
    } else {
        vec![Piece::Typed(Vec::from_iter(words).join(separator))]
    })
}
