//! The header of a batch, and which columns under it hold the position.

use grundy_core::wording::listed;
use grundy_core::{Error, Result, Signature};
use grundy_formats::sheet::{self, Cells, column_key};

use super::arguments::is_list;
use super::tree::Item;
use super::values::truth;

pub(super) struct Header {
    /// The columns that hold the position, in its order.
    pub(super) columns: Vec<usize>,
    pub(super) width: usize,
}

/// Whether a position is any number of heaps or items, which may each have a cell.
pub(super) fn takes_any_number(signature: &Signature) -> bool {
    signature.repeats || matches!(&signature.parameters[..], [only] if is_list(&only.kind))
}

/// The column with each parameter's name, if they all have one.
fn by_names(cells: &Cells, signature: &Signature) -> Option<Vec<usize>> {
    let column = |name: &str| cells.iter().position(|cell| column_key(cell) == column_key(name));
    let required = signature.parameters.iter().map(|each| column(&each.name));
    required
        .chain(signature.optional.iter().filter_map(|each| column(&each.name)).map(Some))
        .collect()
}

pub(super) fn is_header(cells: &Cells, signature: &Signature) -> bool {
    let is_name = |cell: &str| {
        let is_word = cell.starts_with(char::is_alphabetic) && !cell.contains('=');
        matches!(cell, "" | "#")
            || is_word && truth(&Item::Word(cell)).is_none() && !sheet::is_missing_value(cell)
    };
    // A data frame without names numbers its columns from 0, and leaves that of its index empty.
    let is_data_frame = cells.get(0).is_empty()
        && cells.iter().skip(1).zip(0..).all(|(cell, place)| cell.parse() == Ok(place));
    match signature.has_notation || signature.parameters.iter().any(|each| each.kind.has_text()) {
        true => by_names(cells, signature).is_some(),
        false => cells.width() > 0 && (cells.iter().all(is_name) || is_data_frame),
    }
}

/// What is left of a name that is one of a series: `heap` for `Heap 2` and for `heap_b`.
fn stem(name: &str) -> Option<String> {
    let key = column_key(name);
    let without_number = key.trim_end_matches(|c: char| c.is_ascii_digit());
    match name.rsplit_once([' ', '_']) {
        _ if without_number.len() < key.len() => Some(without_number.into()),
        Some((stem, letter)) if letter.chars().count() == 1 => Some(column_key(stem)),
        _ => None,
    }
}

impl Header {
    pub(super) fn new(cells: &Cells, signature: &Signature) -> Result<Self> {
        let name = |&column: &usize| cells.get(column);
        // The outcome and the value are what `table` adds.
        let is_extra =
            |name: &str| sheet::is_index_column(name) || matches!(name, "outcome" | "value");
        let mut others: Vec<usize> =
            (0..cells.width()).filter(|column| !is_extra(name(column))).collect();
        if others.is_empty() && cells.width() == 1 {
            others.push(0);
        }
        // Columns are of a kind if they are the one series, or are all single letters. A first `n`
        // may count the others.
        let series: Vec<usize> =
            others.iter().copied().filter(|column| stem(name(column)).is_some()).collect();
        let alike = match &series[..] {
            [first, _, ..] => series
                .iter()
                .all(|column| stem(name(column)) == stem(name(first)))
                .then_some(&series),
            _ if others.len() == 1 => Some(&others),
            _ => (others.iter().all(|column| name(column).chars().count() == 1)
                && others.first().is_some_and(|first| name(first) != "n"))
            .then_some(&others),
        };
        let columns = match takes_any_number(signature) {
            true if signature.repeats => alike.cloned(),
            true => alike.cloned().or_else(|| by_names(cells, signature)),
            false => by_names(cells, signature).or(alike
                .filter(|alike| alike.len() == signature.parameters_for(alike.len()).len())
                .cloned()),
        };
        columns.map(|columns| Self { columns, width: cells.width() }).ok_or_else(|| {
            let names = signature.parameters.iter().map(|each| format!("`{}`", each.name));
            let help = match takes_any_number(signature) {
                true => "keep only the position's columns, and name them alike, as in heap1,heap2"
                    .into(),
                false => format!("name the position's columns {}", listed(names, "and")),
            };
            Error::input("the header does not say which columns hold the position").with_help(help)
        })
    }
}
