//! A game's entry in the catalogue.

use grundy_core::{Budget, Convention, Result, Source};
use grundy_search::AnySolver;

/// Opens a game. The source is what follows the colon, with `@FILE` already read.
type Open = fn(Option<&Source>, Convention, &Budget) -> Result<Box<dyn AnySolver>>;

/// What users are told about a game, and how to open it.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// The name, in lower case.
    pub name: &'static str,
    /// The game in half a line.
    pub summary: &'static str,
    /// The rules, in a paragraph.
    pub rules: &'static str,
    /// How to name it and its positions: `can-i-win POOL TARGET`, and what the parts may be.
    pub syntax: &'static str,
    /// How it is solved, in a paragraph.
    pub method: &'static str,
    /// Command lines to try, without the leading `grundy`.
    pub examples: &'static [&'static str],
    /// Its rules as a rule file, which a test holds to the same answers.
    pub rule_file: &'static str,
    /// Whether its name takes a colon and more.
    pub has_variants: bool,
    /// Opens it.
    pub open: Open,
}
