//! Whether the first row of an edge list is a header, and which columns then hold the ends.
//!
//! A header's names are no vertices, so they do not come again. A first row that has such names is
//! a header if they say so, or are words above numbers or letters. It is an edge if they look like
//! the other names. Otherwise the user has to say.

use std::ops::ControlFlow;

use grundy_core::{Budget, Result, Source};
use grundy_formats::sheet::{Cells, Row, column_key, is_index_column};

use super::bad_row;
use super::syntax::Syntax;
use super::vertex_name::{canonical, doubt};

/// How many rows show what the names look like, and whether a header follows a title.
const SAMPLE_ROWS: usize = 20;

/// The words that name the two ends of an edge.
const STARTS: [&str; 9] =
    ["source", "src", "from", "start", "origin", "parent", "tail", "begin", "departure"];
const ENDS: [&str; 11] = [
    "target",
    "tgt",
    "dst",
    "destination",
    "dest",
    "to",
    "end",
    "child",
    "head",
    "sink",
    "arrival",
];
/// Columns that describe an edge.
const ATTRIBUTES: [&str; 18] = [
    "weight",
    "w",
    "wt",
    "cost",
    "length",
    "len",
    "distance",
    "dist",
    "capacity",
    "label",
    "type",
    "value",
    "count",
    "time",
    "timestamp",
    "km",
    "color",
    "colour",
];

/// The columns of a file's two ends, and how many columns it has.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) ends: [usize; 2],
    pub(super) width: usize,
}

/// The columns that are named as the start and the end: `src` and `dst`, `FromNodeId` and `ToNodeId`.
fn by_roles(cells: &Cells) -> Option<[usize; 2]> {
    let keys: Vec<String> = cells.iter().take(64).map(column_key).collect();
    // The columns with one of these words, and what else their names say.
    let with = |words: &[&str]| {
        let mut found = Vec::new();
        for (column, key) in keys.iter().enumerate() {
            let rests =
                words.iter().flat_map(|word| [key.strip_prefix(word), key.strip_suffix(word)]);
            found.extend(rests.flatten().map(|rest| (column, rest)));
        }
        found
    };
    let (starts, ends) = (with(&STARTS), with(&ENDS));
    let pairs = starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end)));
    let pairs = pairs.filter(|(start, end)| {
        start.0 != end.0 && start.1 == end.1 && !ATTRIBUTES.contains(&start.1)
    });
    pairs.min_by_key(|(start, _)| start.1.len()).map(|(start, end)| [start.0, end.0])
}

/// The columns that are named as the first and the second of a kind: `Node 1` and `Node 2`.
fn by_numbers(cells: &Cells) -> Option<[usize; 2]> {
    let keys: Vec<String> = cells.iter().take(64).map(column_key).collect();
    let partner = |key: &str| {
        let pairs = [("1", "2"), ("a", "b"), ("0", "1")];
        let other = pairs.iter().find_map(|(one, two)| {
            Some(format!(
                "{}{two}",
                key.strip_suffix(one).filter(|stem| stem.contains(char::is_alphabetic))?
            ))
        })?;
        keys.iter().position(|key| *key == other)
    };
    keys.iter().enumerate().find_map(|(column, key)| Some([column, partner(key)?]))
}

/// The columns of a header that hold neither an index nor an attribute.
fn unexplained(cells: &Cells) -> Vec<usize> {
    let is_explained =
        |name: &str| is_index_column(name) || ATTRIBUTES.contains(&&*column_key(name));
    (0..cells.width()).filter(|&column| !is_explained(cells.get(column))).collect()
}

/// What a name looks like, where that can tell names of one graph from other words.
#[derive(PartialEq, Eq)]
enum Look {
    Number,
    Letter,
    /// Letters and then digits, as in `v12`.
    Numbered(String),
    Word,
}

fn look(name: &str) -> Look {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match name.chars().count() {
        _ if stem.len() < name.len() && name.parse::<f64>().is_ok() => Look::Number,
        1 => Look::Letter,
        _ if stem.len() < name.len() => Look::Numbered(stem.into()),
        _ => Look::Word,
    }
}

/// A row that is kept.
struct Kept {
    line: usize,
    text: String,
    cells: Cells,
}

impl Kept {
    fn row(&self) -> Row<'_> {
        Row { line: self.line, text: &self.text, cells: &self.cells }
    }
}

/// The file's header, if it has one. `is_declared` says that it does.
pub(super) fn header(
    file: &Source,
    syntax: Syntax,
    is_declared: bool,
    budget: &Budget,
) -> Result<Option<Header>> {
    let mut sample = Vec::new();
    syntax.for_each_row(file, budget, &mut |Row { line, text, cells }| {
        sample.push(Kept { line, text: text.into(), cells: cells.clone() });
        Ok(if sample.len() < SAMPLE_ROWS {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        })
    })?;
    let Some((first, others)) = sample.split_first() else { return Ok(None) };
    let refuse = |row: &Kept, cause: &str, help: String| {
        Err(file.blame(row.line, bad_row(row.row(), cause).with_help(help)))
    };
    let (path, cells) = (file.name(), &first.cells);
    if !is_declared {
        if let Some(late) = others.iter().find(|row| by_roles(&row.cells).is_some()) {
            let help = format!(
                "make the header the first row, or write edges:@{path} if every row is an edge"
            );
            return refuse(late, "may be an edge, or a header under a title", help);
        }
        match is_header(file, syntax, first, others, budget)? {
            Some(true) => {}
            Some(false) => return Ok(None),
            None if cells.iter().filter(|cell| !cell.is_empty()).count() == 1 => {
                let help = format!("start a title with #, or write edges:@{path} for a vertex");
                return refuse(first, "may be a title, or a vertex with no edge", help);
            }
            None => {
                let help =
                    format!("write header:@{path} for a header, or edges:@{path} for an edge");
                return refuse(first, "may be an edge, or a header or a title", help);
            }
        }
    }
    let ends = match (by_roles(cells).or_else(|| by_numbers(cells)), &unexplained(cells)[..]) {
        (Some(ends), _) => ends,
        (_, &[from, to]) => [from, to],
        (_, &[from, to, ..]) if is_declared => [from, to],
        _ if is_declared && cells.width() == 2 => [0, 1],
        _ => {
            let help =
                format!("name them source and target, or write header:@{path} for the first two");
            return refuse(
                first,
                "is a header that does not say which two columns hold the ends of an edge",
                help,
            );
        }
    };
    Ok(Some(Header { ends, width: cells.width() }))
}

/// `None` where the file does not show it.
fn is_header(
    file: &Source,
    syntax: Syntax,
    first: &Kept,
    others: &[Kept],
    budget: &Budget,
) -> Result<Option<bool>> {
    let cells = &first.cells;
    let names: Vec<_> = cells.iter().filter(|name| !name.is_empty()).map(canonical).collect();
    let looks: Vec<Look> = names.iter().map(|name| look(name)).collect();
    let other_names =
        || others.iter().flat_map(|row| row.cells.iter()).filter(|name| !name.is_empty());
    let fits = |own: &Look| *own != Look::Word && other_names().any(|name| look(name) == *own);
    let has_roles = by_roles(cells).is_some();
    // A data frame leaves the column of its index without a name.
    let has_index = cells.get(0).is_empty()
        && names.len() > 1
        && others.iter().any(|row| !row.cells.get(0).is_empty());
    if has_index || has_roles && names.len() > 2 {
        return Ok(Some(true));
    } else if syntax == Syntax::Pairs && !has_roles
        || looks.contains(&Look::Number) && fits(&Look::Number)
    {
        return Ok(Some(false));
    }
    let mut comes_again = false;
    syntax.for_each_row(file, budget, &mut |row| {
        comes_again =
            row.line > first.line && row.cells.iter().any(|name| names.contains(&canonical(name)));
        Ok(if comes_again { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    let are_words = !looks.contains(&Look::Number) && names.len() > 1;
    let others_are = |own: Look| !others.is_empty() && other_names().all(|name| look(name) == own);
    let is_uv = names.iter().map(|name| column_key(name)).eq(["u", "v"]);
    Ok(match () {
        () if has_roles => (!comes_again).then_some(true),
        () if comes_again || others.is_empty() => Some(false),
        // A doubtful name has its own message, and so has a file without any edge.
        () if names.len() == 1
            && (doubt(cells.get(0), first.row(), syntax).is_some()
                || others.iter().all(|row| row.cells.width() == 1)) =>
        {
            Some(false)
        }
        () if are_words && (others_are(Look::Number) || names.len() > 2) => Some(true),
        () if looks.iter().any(fits) => (!is_uv).then_some(false),
        () if are_words && (others_are(Look::Letter) || by_numbers(cells).is_some() || is_uv) => {
            Some(true)
        }
        () => None,
    })
}
