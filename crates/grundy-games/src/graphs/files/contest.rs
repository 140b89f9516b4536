//! Graphs as contest problems give them: a line of counts, and then the edges.
//!
//! Vertices are numbered from 1, or from 0 if an edge has a 0.

use std::ops::ControlFlow;

use grundy_core::wording::{abridged, counted};
use grundy_core::{Budget, Error, Result, Source};
use grundy_formats::sheet::Row;

use super::bad_row;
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

    pub(super) fn add(&mut self, ends: [u64; 2], budget: &Budget) -> Result<()> {
        let order = self.graph.order as u64;
        self.has_zero |= ends.contains(&0);
        self.has_last |= ends.contains(&order);
        let cause = if self.graph.edges.len() as u64 == self.size {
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
            let help = format!(
                "correct the count; for a tree whose first line has more than its number of vertices, write tree:@{}",
                file.name()
            );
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

/// A line that starts with a natural.
struct Counts {
    line: usize,
    text: String,
    order: u64,
    /// The next field, unless the first is alone.
    second: Option<u64>,
}

/// The file's first row, or its second after a lone 1, which is then the number of cases.
fn counts(file: &Source, syntax: Syntax, budget: &Budget) -> Result<Option<Counts>> {
    let mut found: Option<Counts> = None;
    syntax.for_each_row(file, budget, &mut |row| {
        let is_first = found.is_none();
        found = numbers(row).filter(|(_, second)| second.is_some() || row.cells.width() == 1).map(
            |(order, second)| Counts {
                line: row.line,
                text: abridged(row.text.trim()),
                order,
                second,
            },
        );
        let is_one_case = is_first && matches!(found, Some(Counts { order: 1, second: None, .. }));
        Ok(if is_one_case { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(found)
}

pub(super) fn read(file: &Source, is_tree: bool, budget: &Budget) -> Result<Graph> {
    let syntax = Syntax::of(file)?;
    let Counts { line, order, second, .. } = counts(file, syntax, budget)?.ok_or_else(|| {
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
            Some((from, Some(to))) if *width.get_or_insert(fields) == fields => graph.add([from, to], budget)?,
            _ => {
                let help = "after the counts, each line has the numbers of two vertices, and either all have a weight or none";
                return Err(bad_row(row, "is not an edge of this graph").with_help(help));
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    graph.finish(file, direction)
}

/// Refuses an edge list, read as `graph`, whose first line may just as well be its counts.
pub(super) fn refuse_if_counted(
    file: &Source,
    syntax: Syntax,
    graph: &Graph,
    budget: &Budget,
) -> Result<()> {
    let Some(Counts { line, text, order, second }) = counts(file, syntax, budget)? else {
        return Ok(());
    };
    let edges = graph.edges.get(usize::from(second.is_some())..).unwrap_or_default();
    let size = edges.len() as u64;
    if size == 0 || second.is_some_and(|second| second != size) && size + 1 != order {
        return Ok(());
    }
    let mut is_end = vec![false; graph.order];
    edges.as_flattened().iter().for_each(|&end| is_end[end as usize] = true);
    let (mut least, mut most, mut ends) = (u64::MAX, 0, 0);
    for (name, _) in graph.names().zip(is_end).filter(|&(_, is_end)| is_end) {
        let Ok(end) = name.parse::<u64>() else { return Ok(()) };
        (least, most, ends) = (least.min(end), most.max(end), ends + 1);
    }
    let fits = most.saturating_add((least == 0).into()) <= order;
    let (format, other) = match second {
        Some(second) if fits && second == size => ("contest", "an edge"),
        Some(_) if fits && ends == order => ("tree", "an edge"),
        // Where the edges have all the vertices from 1 to n, both readings are one graph.
        None if least == 1 && most == order && ends == order => return Ok(()),
        None if fits || size == order => ("contest", "a vertex"),
        _ => return Ok(()),
    };
    let path = file.name();
    let error = Error::input(format!(
        "`{text}` may be {other}, or a line of counts that starts with the number of vertices"
    ))
    .with_help(format!("write {format}:@{path} for counts, or edges:@{path} for {other}"));
    Err(file.blame(line, error))
}
