//! The format that a user names before a file, as in `contest:@graph.in`.

use crate::graphs::graph::Direction;

/// What a user may say about an edge list that can be read in two ways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    /// Every row is an edge or a vertex.
    Edges,
    /// The first row names the columns.
    Header,
    /// The first row is `n m`, or `n` alone for a tree.
    Contest,
    /// The first row starts with `n`, and `n - 1` edges follow.
    Tree,
}

pub(super) const FORMATS: [(&str, Format); 4] = [
    ("edges", Format::Edges),
    ("header", Format::Header),
    ("contest", Format::Contest),
    ("tree", Format::Tree),
];

/// To call the rows edges is to say that their arrows mean no more than their order does.
pub(super) fn chosen_direction(own: Direction, format: Option<Format>) -> Direction {
    if (own, format) == (Direction::OneWay, Some(Format::Edges)) {
        Direction::Unstated
    } else {
        own
    }
}
