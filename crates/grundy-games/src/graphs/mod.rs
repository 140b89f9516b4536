//! Games on a `graph`, which is one of some `families` or comes from one of the `files`.
//!
//! Each game gives its `rules` to the one `solver`, which reads positions and makes tables for all.

mod cache;
mod canonical;
mod families;
mod files;
pub(crate) mod geography;
mod graph;
pub(crate) mod hackenbush;
mod names;
pub(crate) mod node_kayles;
mod play;
mod rules;
mod solver;
pub(crate) mod token;

#[cfg(test)]
mod tests;
