//! Graphs as contest problems give them: a line of counts, and then the edges.
//!
//! Vertices are numbered from 1, or from 0 if an edge has a 0.

use std::ops::ControlFlow;

use grundy_core::wording::{abridged, counted};
use grundy_core::{Budget, Error, Result, Source};
use grundy_formats::sheet::Row;

use super::lines::bad_row;
use super::syntax::Syntax;
use crate::graphs::graph::{Direction, Graph};

/// The first two fields of a row, if the first is a natural.
fn numbers(row: Row<'_>) -> Option<(u64, Option<u64>)> {
    Some((row.cells.get(0).parse().ok()?, row.cells.get(1).parse().ok()))
}

/// A graph whose first line said how large it is.
pub(super) struct Counted {
    graph: Graph,
    line: usize,
    size: u64,
    has_zero: bool,
    has_last: bool,
}

impl Counted {
    pub(super) fn new(line: usize, order: u64, size: u64, budget: &Budget) -> Result<Self> {
        let graph = Graph::numbered(order.into(), 0, budget)?;
        Ok(Self { graph, line, size, has_zero: false, has_last: false })
    }

    fn is_full(&self) -> bool {
        self.graph.edges.len() as u64 == self.size
    }

    pub(super) fn add(&mut self, ends: [u64; 2], budget: &Budget) -> Result<()> {
        let order = self.graph.order as u64;
        self.has_zero |= ends.contains(&0);
        self.has_last |= ends.contains(&order);
        let cause = if self.is_full() {
            format!(
                "this is left over after the {} that line {} announces",
                counted(self.size, "edge"),
                self.line
            )
        } else if ends[0].max(ends[1]) > order || self.has_zero && self.has_last {
            format!(
                "this edge makes more vertices than the {order} that line {} announces",
                self.line
            )
        } else {
            return self.graph.add_edge(ends.map(|end| end as u32), budget);
        };
        Err(Error::input(cause)
            .with_help("correct the count, or take out what is no part of the graph"))
    }

    pub(super) fn finish(mut self, file: &Source, direction: Direction) -> Result<Graph> {
        let found = self.graph.edges.len();
        if found as u64 != self.size {
            let cause = format!(
                "the file has {}, where this line announces {}",
                counted(found, "edge"),
                self.size
            );
            let help = "correct the count, or add the edges that are missing";
            return Err(file.blame(self.line, Error::input(cause).with_help(help)));
        }
        if !self.has_zero {
            self.graph.first_number = 1;
            self.graph.edges.as_flattened_mut().iter_mut().for_each(|end| *end -= 1);
        }
        self.graph.direction = direction;
        Ok(self.graph)
    }
}

/// The counts that a file starts with, if its first lines are that.
struct Counts {
    /// Their last line, and its text.
    line: usize,
    text: String,
    /// The number of cases, if that stands before them.
    cases: Option<u64>,
    order: u64,
    /// The number after that of the vertices.
    second: Option<u64>,
    /// Whether an edge list would take the last line for an edge.
    is_pair: bool,
}

/// The readings of a file's first rows as counts, the likeliest first: `n m`, `n`, `n` and `m` on two
/// lines, or the number of cases and then one of the first two.
fn counts(file: &Source, syntax: Syntax, budget: &Budget) -> Result<Vec<Counts>> {
    let mut rows = Vec::new();
    syntax.for_each_row(file, budget, &mut |row| {
        let own = numbers(row).filter(|(_, second)| second.is_some() || row.cells.width() == 1);
        rows.extend(own.map(|own| (row.line, abridged(row.text.trim()), own)));
        let goes_on = rows.len() == 1 && matches!(own, Some((_, None)));
        Ok(if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    let at = |place: usize, cases, (order, second)| {
        let (line, text, (_, own)): &(usize, String, (u64, Option<u64>)) = &rows[place];
        Counts { line: *line, text: text.clone(), cases, order, second, is_pair: own.is_some() }
    };
    Ok(match rows[..] {
        [] => Vec::new(),
        [(_, _, (1, _)), (_, _, own)] => vec![at(1, Some(1), own)],
        [(_, _, (order, _)), (_, _, (size, None))] => vec![at(1, None, (order, Some(size)))],
        [(_, _, first), (_, _, own)] => vec![at(0, None, first), at(1, Some(first.0), own)],
        [(_, _, first), ..] => vec![at(0, None, first)],
    })
}

pub(super) fn read(file: &Source, is_tree: bool, budget: &Budget) -> Result<Graph> {
    let syntax = Syntax::of(file)?;
    let Counts { line, order, second, .. } =
        counts(file, syntax, budget)?.into_iter().next().ok_or_else(|| {
            Error::input("the file does not start with a line of counts").at(file.name()).with_help(
                "start with `n m`, the numbers of vertices and of edges, or with `n` for a tree",
            )
        })?;
    let size = second.filter(|_| !is_tree).unwrap_or(order.saturating_sub(1));
    let mut graph =
        Counted::new(line, order, size, budget).map_err(|error| file.blame(line, error))?;
    let mut width = None;
    let direction = syntax.for_each_row(file, budget, &mut |row| {
        let fields = row.cells.width();
        match numbers(row) {
            _ if row.line <= line => {}
            // A start vertex, or the `0 0` that ends the cases, is no edge that a wrong count could hide.
            Some((_, None) | (0, Some(0))) if graph.is_full() && row.cells.iter().skip(1).all(|cell| cell == "0") => {}
            Some((from, Some(to))) if *width.get_or_insert(fields) == fields => graph.add([from, to], budget)?,
            _ => {
                let help = "after the counts, each line has the numbers of two vertices, and either all have a weight or none";
                return Err(bad_row(row, "is not an edge of this graph").with_help(help));
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let is_like_a_tree = graph.graph.edges.len() as u64 + 1 == order;
    graph.finish(file, direction).map_err(|error| match is_like_a_tree {
        true => error.with_help(format!(
            "correct the count, or write tree:@{} if it is no count",
            file.name()
        )),
        false => error,
    })
}

/// The least and the greatest end of some edges, and how many ends they have, if all are naturals.
fn spread(graph: &Graph, edges: &[[u32; 2]]) -> Option<(u64, u64, u64)> {
    let mut is_end = vec![false; graph.order];
    edges.as_flattened().iter().for_each(|&end| is_end[end as usize] = true);
    let mut ends = graph.names().zip(is_end).filter(|&(_, is_end)| is_end);
    ends.try_fold((u64::MAX, 0, 0), |(least, most, count), (name, _)| {
        let end = name.parse::<u64>().ok()?;
        Some((least.min(end), most.max(end), count + 1))
    })
}

impl Counts {
    /// The format under which these are the counts of a file that reads as the edge list `graph`.
    fn format_of(&self, graph: &Graph) -> Option<&'static str> {
        let edges =
            graph.edges.get(usize::from(self.is_pair)..).filter(|edges| !edges.is_empty())?;
        let (order, size) = (self.order, edges.len() as u64);
        let fits =
            |&(least, most, _): &(u64, u64, u64)| most.saturating_add((least == 0).into()) <= order;
        let Some(second) = self.second else {
            let found @ (least, most, ends) = spread(graph, edges)?;
            // Where the edges have all the vertices from 1 to n, both readings are one graph.
            let is_same = least == 1 && most == order && ends == order && self.cases.is_none();
            return (!is_same && (fits(&found) || size == order)).then_some("contest");
        };
        // After the edges there may be a query or an end mark, or further cases.
        let left_over = match self.cases {
            Some(cases @ 2..) => cases..=u64::MAX,
            _ => 0..=u64::from(second > 2),
        };
        if second > 0 && size.checked_sub(second).is_some_and(|left| left_over.contains(&left)) {
            spread(graph, &edges[..second as usize]).filter(fits).map(|_| "contest")
        } else if size + 1 == order && self.cases.is_none_or(|cases| cases == 1) {
            spread(graph, edges).filter(|found| fits(found) && found.2 == order).map(|_| "tree")
        } else {
            None
        }
    }
}

/// Refuses an edge list, read as `graph`, whose first lines may just as well be its counts.
pub(super) fn refuse_if_counted(
    file: &Source,
    syntax: Syntax,
    graph: &Graph,
    budget: &Budget,
) -> Result<()> {
    for counts in counts(file, syntax, budget)? {
        let Some(format) = counts.format_of(graph) else { continue };
        let (path, other) = (file.name(), if counts.is_pair { "an edge" } else { "a vertex" });
        let help = match counts.cases {
            Some(2..) => {
                format!("put each case in a file of its own, or write edges:@{path} for {other}")
            }
            _ => format!("write {format}:@{path} for counts, or edges:@{path} for {other}"),
        };
        let cause = format!(
            "`{}` may be {other}, or a line of counts: the number of vertices or of edges",
            counts.text
        );
        return Err(file.blame(counts.line, Error::input(cause).with_help(help)));
    }
    Ok(())
}
