//! Where the places of a game lie, which is all that the keys of its pieces depend on.

use std::fmt::Display;
use std::io::Read;

use grundy_core::Convention;

use super::engine::Arena;
use super::places::MAX_PLACES;

/// It shows as what a checkpoint "is for".
pub(crate) trait Layout: PartialEq + Display + Send + Sized {
    fn open(&self, convention: Convention) -> Box<dyn Arena>;

    /// For a checkpoint: a kind other than 0, the number of items, and the items.
    fn saved(&self) -> (u8, usize, Vec<u8>);

    /// Reads the items that follow a kind and their number. `None` if they are no such layout.
    fn restored(kind: u8, count: usize, items: &mut dyn Read) -> Option<Self>;
}

/// What a checkpoint holds before the first question.
pub(super) const NONE: [u8; 2] = [0, 0];

pub(super) fn to_bytes(layout: &impl Layout) -> Vec<u8> {
    let (kind, count, items) = layout.saved();
    [&[kind, count as u8], &items[..]].concat()
}

/// Reads that, or [`NONE`]. The outer `None` is for anything else.
pub(super) fn read<L: Layout>(input: &mut dyn Read) -> Option<Option<L>> {
    match item(input)? {
        [_, count] if usize::from(count) > MAX_PLACES => None,
        [0, _] => Some(None),
        [kind, count] => L::restored(kind, count.into(), input).map(Some),
    }
}

/// The next bytes of a saved layout.
pub(crate) fn item<const BYTES: usize>(input: &mut dyn Read) -> Option<[u8; BYTES]> {
    let mut bytes = [0; BYTES];
    input.read_exact(&mut bytes).ok().map(|()| bytes)
}
