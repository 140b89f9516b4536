//! Games on a `graph`, which is one of some `families` or comes from a file.
//!
//! Each game gives its `rules` to the one `solver`, which reads positions and makes tables for all.

mod edge_list;
mod families;
pub(crate) mod geography;
mod graph;
mod graph6;
pub(crate) mod hackenbush;
pub(crate) mod node_kayles;
mod rules;
mod shelf;
mod solver;
pub(crate) mod token;

#[cfg(test)]
mod tests;
