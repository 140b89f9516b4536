//! Graphs from files.
//!
//! DIMACS and graph6 say what they are. Anything else is an edge list: one `syntax` cuts the whole
//! file into rows of names, its `first_row` may be a header that names its `columns`, and `edge_list` or
//! `contest` makes the graph.

mod columns;
mod contest;
mod dimacs;
mod edge_list;
mod first_row;
mod format;
mod graph6;
mod lines;
mod pairs;
mod syntax;
mod vertex_name;
mod words;

#[cfg(test)]
mod tests;

use grundy_core::{Budget, Result};
use grundy_formats::FileName;

use self::format::{FORMATS, Format, chosen_direction};
use super::graph::Graph;

/// Reads the file that `name` names, whose text `files` gives.
pub(super) fn read(
    name: FileName<'_>,
    files: &grundy_search::Files<'_>,
    budget: &Budget,
) -> Result<Graph> {
    let format = name.choice(&FORMATS)?;
    let file = &files(name.path)?;
    match format {
        Some(Format::Contest | Format::Tree) => {
            contest::read(file, format == Some(Format::Tree), budget)
        }
        _ if dimacs::is_one(file) => {
            let mut graph = dimacs::read(file, budget)?;
            graph.direction = chosen_direction(graph.direction, format);
            Ok(graph)
        }
        None if let Some(graph) = graph6::read(file, budget)? => Ok(graph),
        _ => edge_list::read(file, format, budget),
    }
}
