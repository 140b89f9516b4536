//! Edge lists: a row has the two ends of an edge, or one vertex.

use std::ops::ControlFlow;

use grundy_core::wording::{abridged, counted};
use grundy_core::{Budget, Error, Result, Source};
use grundy_formats::sheet::{Row, is_missing_value, is_named_as_one};

use super::first_row::{self, Header};
use super::format::{Format, chosen_direction};
use super::lines::{PLAIN_EDGE_LIST, bad_row};
use super::syntax::Syntax;
use super::{contest, vertex_name};
use crate::graphs::canonical::canonical;
use crate::graphs::graph::{Direction, Graph};
use crate::graphs::names::NameList;

/// How many names are looked up together.
const BATCH: usize = 256;

pub(super) fn read(file: &Source, format: Option<Format>, budget: &Budget) -> Result<Graph> {
    let syntax = Syntax::of(file)?;
    let header = match format {
        Some(Format::Edges) => None,
        _ => first_row::header(file, syntax, format == Some(Format::Header), budget)?,
    };
    let mut reader = Reader {
        file,
        syntax,
        format,
        header,
        width: None,
        is_undirected: None,
        graph: Graph::default(),
        batch: NameList::default(),
    };
    let mut rows = 0;
    let direction = syntax.for_each_row(file, budget, &mut |row| {
        rows += 1;
        if rows > 1 || header.is_none() {
            reader.add(row, budget)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let Reader { mut graph, batch, is_undirected, .. } = reader;
    let direction = if is_undirected == Some(true) { Direction::TwoWay } else { direction };
    graph.add_rows(&batch, budget).map_err(|error| error.at(file.name()))?;
    graph.direction = chosen_direction(direction, format);
    let flaw = |cause: &str, help: String| Err(Error::input(cause).at(file.name()).with_help(help));
    let path = file.name();
    if graph.order == 0 {
        return flaw("the file has no vertex", "write one edge on a line, as in `a b`".into());
    } else if format.is_some() {
        return Ok(graph);
    } else if graph.edges.is_empty() && rows > 1 {
        return flaw(
            "no line has two names, so each may be an edge, a row of a matrix or one vertex",
            format!(
                "write a plain edge list, with a blank between the ends of each edge, or edges:@{path} for vertices"
            ),
        );
    } else if let Some(name) = missing_value(&graph) {
        return flaw(
            &format!("`{name}` may be a missing value, or a vertex"),
            format!(
                "fill it in, or write {}:@{path} for a vertex",
                if header.is_some() { "header" } else { "edges" }
            ),
        );
    } else if header.is_none() && direction == Direction::Unstated && syntax != Syntax::Pairs {
        contest::refuse_if_counted(file, syntax, &graph, budget)?;
    }
    Ok(graph)
}

fn missing_value(graph: &Graph) -> Option<&str> {
    // Among words, `Nan` and `None` may well be names.
    let mut words = graph.names().filter(|name| name.parse::<i64>().is_err());
    let among_numbers =
        words.next().filter(|&name| is_missing_value(name) && words.all(is_missing_value));
    among_numbers.or_else(|| {
        ["NA", "NaN", "nan", "NULL"].into_iter().find(|name| graph.find(name).is_some())
    })
}

struct Reader<'a> {
    file: &'a Source,
    syntax: Syntax,
    format: Option<Format>,
    header: Option<Header>,
    /// How many fields the first edge had.
    width: Option<usize>,
    /// What the first row said in its column `Type`.
    is_undirected: Option<bool>,
    graph: Graph,
    /// Two names for each row that the graph does not have yet. A lone vertex has an empty second one.
    batch: NameList,
}

impl Reader<'_> {
    fn add(&mut self, row: Row<'_>, budget: &Budget) -> Result<()> {
        if let Some(column) = self.header.and_then(|header| header.kind) {
            let is_undirected = row.cells.get(column).eq_ignore_ascii_case("undirected");
            if *self.is_undirected.get_or_insert(is_undirected) != is_undirected {
                let error = bad_row(row, "mixes directed and undirected edges");
                return Err(error.with_help("write an undirected edge as two directed ones"));
            }
        }
        for name in self.ends(row)? {
            let doubt = || {
                vertex_name::doubt(name, row, self.syntax, self.header.is_some())
                    .filter(|_| self.format.is_none_or(|format| format == Format::Header))
            };
            if let Some(cause) = vertex_name::damage(name).or_else(doubt) {
                return Err(Error::input(format!("`{}` {cause}", abridged(name)))
                    .with_help(PLAIN_EDGE_LIST));
            }
            let canonical = canonical(name);
            // A name of nothing but invisible characters must not pass for none.
            self.batch
                .push(if canonical.is_empty() { name } else { &canonical }.as_bytes(), budget)?;
        }
        if self.batch.len() >= BATCH {
            self.graph.add_rows(&self.batch, budget)?;
            self.batch.clear();
        }
        Ok(())
    }

    fn ends<'r>(&mut self, row: Row<'r>) -> Result<[&'r str; 2]> {
        let lacks_an_end =
            || bad_row(row, "lacks one end of its edge").with_help("fill in the empty cell");
        let width = row.cells.width();
        if let Some(Header { ends, width: columns, .. }) = self.header {
            let [from, to] = ends.map(|column| row.cells.get(column));
            // Beside a lone vertex there may be an index, but no weight.
            let is_lone =
                || (1..width).all(|column| column == ends[0] || row.cells.get(column).is_empty());
            return match () {
                () if width > columns => Err(bad_row(
                    row,
                    format!("has {}, and the header has {columns}", counted(width, "field")),
                )),
                () if from.is_empty() || to.is_empty() && !is_lone() => Err(lacks_an_end()),
                () => Ok([from, to]),
            };
        }
        // Columns may start at an empty one, and tabs may only line the names up.
        let mut names =
            (0..width).map(|column| row.cells.get(column)).filter(|cell| !cell.is_empty());
        let ends = [names.next(), names.next()].map(Option::unwrap_or_default);
        let fields = 2 + names.count();
        let may_be_aligned =
            self.syntax == Syntax::Delimited(b'\t') && !is_named_as_one(self.file.name());
        let has_gap = !may_be_aligned && row.cells.get(width.saturating_sub(fields)).is_empty();
        match self.format {
            _ if has_gap => Err(lacks_an_end()),
            _ if ends[1].is_empty() => Ok(ends),
            None if fields > 2 => Err(bad_row(row, format!("has {}, and an edge has two", counted(fields, "field")))
                .with_help(format!(
                    "write edges:@{0} if the others are weights, or contest:@{0} if the first line also counts the \
                    vertices and edges; a matrix or an adjacency list must be saved as a plain edge list",
                    self.file.name()
                ))),
            _ => match *self.width.get_or_insert(fields) {
                first if first == fields => Ok(ends),
                first => Err(bad_row(row, format!("has {}, and the first edge has {first}", counted(fields, "field")))),
            },
        }
    }
}
