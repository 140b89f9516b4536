//! Chooses one syntax for a whole edge list, and cuts it into rows by that.

use grundy_core::{Budget, Error, Result, Source};
use grundy_formats::comments::starts_with_comment;
use grundy_formats::sheet::{self, Cells, Row, Visit};

use super::lines::{bad_row, content};
use super::{pairs, words};
use crate::graphs::graph::Direction;

/// How many lines may come before the first that shows a comma or a semicolon to be the delimiter.
const MAX_LINES_BEFORE_DELIMITER: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// Names between blanks, perhaps with an arrow: `a b`, `a -> b`.
    Words,
    /// CSV or TSV, with this delimiter.
    Delimited(u8),
    /// Pairs in brackets, as programs print them: `[(1, 2), (2, 3)]`.
    Pairs,
}

impl Syntax {
    pub(super) fn of(file: &Source) -> Result<Self> {
        let Some((number, first)) = content(file).next() else { return Ok(Self::Words) };
        if let Some(format) = foreign_format(file.text(), first.trim()) {
            let error = Error::input(format!("this is {format}, and not a plain edge list"));
            return Err(file.blame(number, error.with_help(
                "write one edge on each line and nothing else, or save the graph as CSV, DIMACS or graph6",
            )));
        } else if first.trim_start().starts_with(['(', '[', '{']) {
            return Ok(Self::Pairs);
        }
        let lines = || content(file).map(|(_, line)| line.split(" #").next().unwrap_or(line));
        let shown = lines()
            .take(MAX_LINES_BEFORE_DELIMITER)
            .filter(|line| !words::is_annotated_edge(line))
            .find_map(sheet::delimiter_of);
        // Tabs between single words are blanks like any other, unless some cell is empty.
        let needs_tabs = || {
            let has_blank = |cell: &str| cell.trim().contains(' ');
            sheet::is_named_as_one(file.name())
                || first.starts_with('\t')
                || first.split_whitespace().count() > 2
                    && !words::is_annotated_edge(first)
                    && !first.contains(" # ")
                || file.text().contains(' ')
                    && content(file).any(|(_, line)| {
                        let line = line.split(" # ").next().unwrap_or(line);
                        line.contains('\t')
                            && line.split('\t').any(has_blank)
                            && !words::is_annotated_edge(line)
                    })
        };
        Ok(shown
            .filter(|&delimiter| delimiter != b'\t' || needs_tabs())
            .map_or(Self::Words, Self::Delimited))
    }

    /// Visits each row that has a name, and says which way the file's arrows lead.
    pub(super) fn for_each_row(
        self,
        file: &Source,
        budget: &Budget,
        visit: &mut Visit<'_>,
    ) -> Result<Direction> {
        let mut visit = sheet::filled_rows(file, budget, visit);
        match self {
            Self::Words => for_each_line(file, &mut visit),
            Self::Pairs => pairs::for_each(file, &mut visit).map(|()| Direction::Unstated),
            Self::Delimited(delimiter) => {
                sheet::for_each_row(file, delimiter, is_comment_in_a_sheet, visit)?;
                Ok(Direction::Unstated)
            }
        }
    }
}

fn for_each_line(file: &Source, visit: &mut Visit<'_>) -> Result<Direction> {
    let (mut cells, mut direction) = (Cells::default(), None);
    for (line, text) in content(file) {
        let own = words::split(text, &mut cells).map_err(|error| file.blame(line, error))?;
        let row = Row { line, text, cells: &cells };
        if cells.width() > 1 && *direction.get_or_insert(own) != own {
            let error = bad_row(row, "joins its names in another way than the first edge does");
            return Err(file.blame(
                line,
                error.with_help("write every edge with ->, or with --, or with neither"),
            ));
        } else if visit(row)?.is_break() {
            break;
        }
    }
    Ok(direction.unwrap_or_default())
}

/// A row such as `#1,#2` may hold names, so it is left for them to refuse.
fn is_comment_in_a_sheet(line: &str) -> bool {
    let may_be_row = line.strip_prefix('#').is_some_and(|rest| {
        !rest.starts_with([' ', '#'])
            && rest.split(", ").any(|part| part.contains([',', ';', '\t']))
    });
    line.starts_with('%') || starts_with_comment(line) && !may_be_row
}

/// The name of a notation for graphs that starts like this, and that is not read.
fn foreign_format(text: &str, first: &str) -> Option<&'static str> {
    let lower = first.chars().take(200).collect::<String>().to_lowercase();
    let words: Vec<&str> = lower.split([' ', '\t', ';']).filter(|word| !word.is_empty()).collect();
    let opens = |bracket: char| {
        lower.contains(bracket)
            || text.lines().take(9).any(|line| line.trim().chars().eq([bracket]))
    };
    Some(match words[..] {
        _ if text.starts_with("%%MatrixMarket") => "a matrix in Matrix Market's format",
        ["graph" | "flowchart", "td" | "tb" | "bt" | "lr" | "rl", ..] => "Mermaid",
        ["graph" | "digraph" | "strict" | "graph{" | "digraph{", ..] if opens('{') => {
            "Graphviz's DOT"
        }
        ["graph" | "creator", ..] if opens('[') => "GML",
        ["*vertices" | "*network", ..] => "Pajek's format",
        _ if lower.starts_with("<?xml") || lower.starts_with("<graphml") => "XML",
        _ if lower.starts_with("```") => "a Markdown code fence",
        _ if lower.starts_with('|') => "a Markdown table",
        _ => return None,
    })
}
