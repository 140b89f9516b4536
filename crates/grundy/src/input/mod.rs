//! Reading what people type and save: positions, ranges, files and streams.

mod arguments;
mod batch;
mod header;
mod numbers;
mod ranges;
mod sums;
mod text;
mod tree;
mod values;

use grundy_core::words::sum_is_for_solve;
use grundy_core::{Budget, Datum, Range, Reservation, Result};
use grundy_search::AnySolver;

pub(crate) use arguments::{constant, example_of, without_comment};
pub(crate) use batch::{Batch, Line};
pub(crate) use grundy_formats::MAX_BYTES;
pub(crate) use numbers::Numbers;
pub(crate) use ranges::small_ranges;
pub(crate) use sums::{Heading, cut_at_plus, heading};
pub(crate) use text::{read_file, read_text};
pub use tree::DEEPEST;
pub use values::LONGEST_LIST;
pub(crate) use values::{BYTES_PER_ITEM, Read};

/// The arguments that a typed position stands for.
pub(crate) fn position(
    text: &str,
    game: &mut dyn AnySolver,
    budget: &Budget,
) -> Result<Read<Datum>> {
    let Some(notation) = game.notation() else {
        return arguments::by_types(text, game.signature(), budget);
    };
    let held = Reservation::new(text.len().saturating_mul(BYTES_PER_ITEM), budget)?;
    let items =
        notation.arguments(text.trim(), &|path| read_file(path, MAX_BYTES, budget), budget)?;
    Ok(Read { items, held })
}

/// The box that typed ranges stand for: one range for each parameter.
pub(crate) fn ranges(text: &str, game: &mut dyn AnySolver, budget: &Budget) -> Result<Read<Range>> {
    let Some(notation) = game.notation() else {
        return ranges::by_types(text, game.signature(), budget);
    };
    if text.split_whitespace().any(|word| word == "+") {
        return Err(sum_is_for_solve());
    }
    let items = notation.ranges(text.trim(), &|path| read_file(path, MAX_BYTES, budget), budget)?;
    Ok(Read { items, held: Reservation::default() })
}
