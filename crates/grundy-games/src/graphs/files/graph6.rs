//! Brendan McKay's graph6 format: the order, and then the upper triangle of the matrix, column by
//! column, in characters of six bits.

use grundy_core::wording::counted;
use grundy_core::{Budget, Error, Result, Source};
use grundy_formats::sheet::has_extension;

use crate::graphs::graph::{Direction, Graph};

const HEADER: &str = ">>graph6<<";

/// The order and the characters of the matrix, if a line is in this format.
fn split(line: &str) -> Option<(u128, &[u8])> {
    let bytes =
        Some(line.as_bytes()).filter(|bytes| bytes.iter().all(|byte| (63..=126).contains(byte)))?;
    let (order, matrix) = match bytes {
        [126, 126, rest @ ..] => rest.split_at_checked(6)?,
        [126, rest @ ..] => rest.split_at_checked(3)?,
        _ => bytes.split_at_checked(1)?,
    };
    let order = order.iter().fold(0, |order, byte| order << 6 | u128::from(byte - 63));
    ((order * order.saturating_sub(1) / 2).div_ceil(6) == matrix.len() as u128)
        .then_some((order, matrix))
}

/// Reads a file, unless it is an edge list.
pub(super) fn read(file: &Source, budget: &Budget) -> Result<Option<Graph>> {
    let lines = (1..).zip(file.text().lines().map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let Some((number, first)) = lines.next() else { return Ok(None) };
    let flaw =
        |cause: &str, help: &str| Err(file.blame(number, Error::input(cause).with_help(help)));
    let (is_one_word, body) =
        (!first.contains([' ', '\t', ',', ';']), first.strip_prefix(HEADER).unwrap_or(first));
    let Some((order, matrix)) = split(body) else {
        return if is_one_word
            && (first.starts_with([':', '&']) || first.starts_with(">>") && body == first)
        {
            flaw("this is sparse6 or digraph6", "save the graph as graph6 or as an edge list")
        } else if body != first || is_one_word && has_extension(file.name(), "g6") {
            flaw("this is not a whole graph in graph6", "save it again, with one graph on one line")
        } else {
            Ok(None)
        };
    };
    match lines.try_fold(1u64, |count, (_, line)| {
        split(line.trim_start_matches(HEADER)).map(|_| count + 1)
    }) {
        None if body == first => return Ok(None),
        Some(1) => {}
        Some(count) => {
            return flaw(
                &format!("the file holds {}", counted(count, "graph")),
                "put each in a file of its own",
            );
        }
        None => return flaw("other lines follow the graph", "keep one graph in a file"),
    }
    let mut graph = Graph::numbered(order, 0, budget)?;
    graph.direction = Direction::TwoWay;
    let mut bits =
        matrix.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - 63) >> bit & 1 == 1));
    for later in 1..order as u32 {
        budget.check()?;
        for (earlier, _) in (0..later).zip(&mut bits).filter(|&(_, is_edge)| is_edge) {
            graph.add_edge([earlier, later], budget)?;
        }
    }
    Ok(Some(graph))
}
