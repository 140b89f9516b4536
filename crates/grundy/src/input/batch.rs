//! The rows of a batch that is CSV or TSV, as positions.

use grundy_core::wording::{abridged, counted, listed};
use grundy_core::words::as_one_word;
use grundy_core::{Datum, Error, Kind, Result, Signature};
use grundy_formats::sheet::{self, Cells, Sheet, column_key};
use grundy_formats::{is_bracket, separates, thousands};

use super::arguments::is_list;
use super::values::truth;

/// What a line of a batch holds.
pub(crate) enum Line {
    /// A position as it would be typed.
    Typed,
    /// This position, in cells.
    Cells(String),
    /// A header, or a row of empty cells.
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
    /// The columns that hold the position, and how many the header has.
    header: Option<(Vec<usize>, usize)>,
}

fn sheet_with(delimiter: Option<u8>) -> Sheet<'static> {
    Sheet::new("", delimiter.unwrap_or(0), |_| false)
}

impl Batch {
    pub(crate) fn new(name: &str) -> Self {
        let is_sheet = sheet::is_named_as_one(name);
        Self { is_sheet, is_first: true, delimiter: None, sheet: sheet_with(None), header: None }
    }

    /// Reads a line that is not blank, and is without its comment.
    pub(crate) fn read(&mut self, line: &str, signature: &Signature) -> Result<Line> {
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
            return Ok(match columns(cells, signature) {
                Ok(columns) => {
                    (self.is_sheet, self.header) = (true, Some((columns, cells.width())));
                    Line::Nothing
                }
                Err(error) => Line::BadHeader(error),
            });
        }
        let has_numbers_only = !signature.parameters.iter().any(|each| each.kind.has_text());
        match &self.header {
            _ if !self.is_sheet => return Ok(Line::Typed),
            _ if cells.width() == 0 => return Ok(Line::Nothing),
            Some((_, width)) if cells.width() > *width => {
                let cause = format!(
                    "the row has {}, and the header has {width}",
                    counted(cells.width(), "cell")
                );
                Err(Error::input(cause)
                    .with_help("give each column a name, and put a list in quotes"))
            }
            Some((columns, _)) => {
                position(columns.iter().map(|&column| cells.get(column)).collect(), signature)
            }
            // No line has had cells yet, so blanks may be all that separates here.
            None if self.delimiter.is_none() && !line.contains('"') => {
                return if has_numbers_only {
                    thousands::refuse_in_cell(line.trim())
                } else {
                    Ok(())
                }
                .map(|()| Line::Typed);
            }
            None if has_numbers_only && let Err(error) = thousands::refuse(line) => {
                let help = format!(
                    "{}, or start the file with a header",
                    error.help().unwrap_or_default()
                );
                Err(error.with_help(help))
            }
            None => position(cells.iter().collect(), signature),
        }
        .map(Line::Cells)
    }
}

/// The column with each parameter's name, if they all have one.
fn by_names(cells: &Cells, signature: &Signature) -> Option<Vec<usize>> {
    let column = |name: &str| cells.iter().position(|cell| column_key(cell) == column_key(name));
    let required = signature.parameters.iter().map(|each| column(&each.name));
    required
        .chain(signature.optional.iter().filter_map(|each| column(&each.name)).map(Some))
        .collect()
}

fn is_header(cells: &Cells, signature: &Signature) -> bool {
    let is_name = |cell: &str| {
        cell.is_empty()
            || cell.starts_with(char::is_alphabetic)
                && truth(cell).is_none()
                && !sheet::is_missing_value(cell)
    };
    // A data frame without names numbers its columns from 0, and leaves that of its index empty.
    let is_data_frame = cells.get(0).is_empty()
        && cells.iter().skip(1).zip(0..).all(|(cell, place)| cell.parse() == Ok(place));
    match signature.has_notation || signature.parameters.iter().any(|each| each.kind.has_text()) {
        true => by_names(cells, signature).is_some(),
        false => {
            cells.width() > 0 && (cells.iter().all(is_name) || is_data_frame && cells.width() > 2)
        }
    }
}

/// The columns of a header that hold the position.
fn columns(cells: &Cells, signature: &Signature) -> Result<Vec<usize>> {
    let named = by_names(cells, signature);
    let others: Vec<usize> =
        (0..cells.width()).filter(|&column| !sheet::is_index_column(cells.get(column))).collect();
    // `heap1` and `heap2` are of a kind, and so are `a` and `b`.
    let kind = |column: usize| {
        let key = column_key(cells.get(column));
        match key.trim_end_matches(|c: char| c.is_ascii_digit()) {
            stem if stem.len() < key.len() => stem.to_owned(),
            stem => stem.chars().take(stem.chars().count().saturating_sub(1)).collect(),
        }
    };
    let takes_any_number =
        signature.repeats || matches!(&signature.parameters[..], [only] if is_list(&only.kind));
    let first_kind = others.first().map(|&column| kind(column)).unwrap_or_default();
    let alike: Vec<usize> =
        others.iter().copied().filter(|&column| kind(column) == first_kind).collect();
    // A common word sets the heaps apart from any other columns, and single letters do not.
    let are_heaps =
        !alike.is_empty() && alike == others || alike.len() > 1 && !first_kind.is_empty();
    match named {
        _ if takes_any_number && are_heaps => Ok(alike),
        Some(named) => Ok(named),
        None if others.len() == signature.parameters_for(others.len()).len() => Ok(others),
        None => {
            let names =
                listed(signature.parameters.iter().map(|each| format!("`{}`", each.name)), "and");
            let help = match takes_any_number {
                true => "keep only the position's columns, and name them alike, as in heap1,heap2"
                    .into(),
                false => format!("name the position's columns {names}"),
            };
            Err(Error::input("the header does not say which columns hold the position")
                .with_help(help))
        }
    }
}

/// The text of the position that has these cells.
fn position(mut cells: Vec<&str>, signature: &Signature) -> Result<String> {
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    let parameters = signature.parameters_for(cells.len());
    let word =
        |(place, &cell): (usize, &&str)| {
            let kind = match &parameters[..] {
                all if all.len() == cells.len() => Some(&all[place].kind),
                [only] => only.kind.item(),
                _ => None,
            };
            let is_one_item = !cell.contains(separates) || cell.starts_with(is_bracket);
            match kind {
                _ if cell.is_empty() => Err(Error::input("the cell is empty")
                    .with_help("fill it in, with 0 for an empty heap")),
                _ if signature.has_notation => Ok(as_one_word(cell)),
                Some(Kind::Str) => Ok(Datum::Str(cell.into()).to_string()),
                _ if is_one_item => Ok(cell.into()),
                Some(kind) if is_list(kind) || *kind == Kind::Pool => {
                    thousands::refuse_in_cell(cell).map(|()| format!("[{cell}]"))
                }
                _ => thousands::refuse_in_cell(cell).and(Err(Error::input(format!(
                    "`{}` is not one number: it may be several, or have decimals",
                    abridged(cell)
                ))
                .with_help(
                    "put one whole number in each cell, with one kind of delimiter in the file",
                ))),
            }
            .map_err(|error| error.at(format_args!("cell {}", place + 1)))
        };
    Ok(cells.iter().enumerate().map(word).collect::<Result<Vec<_>>>()?.join(" "))
}
