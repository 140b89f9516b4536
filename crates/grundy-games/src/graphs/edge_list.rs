//! Edge lists as people save them: two vertices on a line, or one that has no edge.

use std::borrow::Cow;

use grundy_core::wording::{abridged, counted};
use grundy_core::{Budget, Error, Result, Source, Ticker};

use super::graph::Graph;

/// What separates names that may have blanks in them.
const DELIMITERS: [char; 3] = [',', ';', '\t'];
const HEADERS: [[&str; 2]; 3] = [["source", "target"], ["from", "to"], ["node1", "node2"]];
const ARROWS: [&str; 4] = ["->", "--", "\u{2192}", "-"];

/// One name, or whatever stands in its place.
struct Field<'a> {
    text: Cow<'a, str>,
    is_quoted: bool,
}

/// Cuts a line outside quotes, up to any comment.
fn cut(mut line: &str, separates: impl Fn(char) -> bool) -> Result<Vec<Field<'_>>> {
    let mut fields = Vec::new();
    loop {
        line = line.trim_start_matches(|c: char| c.is_whitespace() && !separates(c));
        if line.starts_with('#') || line.starts_with("//") {
            return Ok(fields);
        }
        let (field, rest) = match line.chars().next() {
            Some(quote @ ('"' | '\'')) if quote == '"' || line[1..].contains(quote) => {
                quoted(&line[1..], quote)?
            }
            _ => {
                let end = [line.find(&separates), line.find(" #"), line.find(" //")]
                    .into_iter()
                    .flatten()
                    .min();
                let (text, rest) = line.split_at(end.unwrap_or(line.len()));
                (Field { text: text.trim().into(), is_quoted: false }, rest)
            }
        };
        fields.push(field);
        let rest = rest.trim_start_matches(|c: char| c.is_whitespace() && !separates(c));
        if rest.is_empty() {
            return Ok(fields);
        }
        line = rest.strip_prefix(&separates).unwrap_or(rest);
    }
}

/// The text up to the closing quote, in which a doubled quote stands for one; and the rest.
fn quoted(text: &str, quote: char) -> Result<(Field<'_>, &str)> {
    let mut end = 0;
    loop {
        end += text[end..].find(quote).ok_or_else(|| {
            Error::input("a quote is not closed").with_help("close it on the same line")
        })?;
        if !text[end + 1..].starts_with(quote) {
            let name = text[..end].replace(&format!("{quote}{quote}"), &quote.to_string());
            return Ok((
                Field { text: name.trim().to_owned().into(), is_quoted: true },
                &text[end + 1..],
            ));
        }
        end += 2;
    }
}

/// A line without what surrounds its names: the brackets of a pair, or attributes in braces.
fn bare(line: &str) -> &str {
    let closed = |(at, _): &(usize, &str)| {
        line[..*at].trim_end_matches([' ', '\t', ',']).ends_with([')', ']', '}'])
            && !line[..*at].contains('"')
    };
    let line = line
        .match_indices('#')
        .chain(line.match_indices("//"))
        .find(closed)
        .map_or(line, |(at, _)| &line[..at]);
    let line = line.trim_matches(|c: char| c.is_whitespace() && c != '\t');
    let line = if line.ends_with('}') { line.split(" {").next().unwrap_or(line) } else { line };
    let inside = |[open, close]: [char; 2]| {
        let inside =
            line.trim_end_matches(DELIMITERS).trim().strip_prefix(open)?.strip_suffix(close)?;
        Some(inside).filter(|inside| !inside.contains([open, close]))
    };
    [['(', ')'], ['[', ']'], ['{', '}']].into_iter().find_map(inside).unwrap_or(line)
}

fn has_blank(field: &Field<'_>) -> bool {
    !field.is_quoted && field.text.contains(char::is_whitespace)
}

/// The lines that are not comments, with their numbers.
fn lines(file: &Source) -> impl Iterator<Item = (usize, &str)> {
    let is_content =
        |line: &str| !line.starts_with('%') && !line.trim_start_matches('"').starts_with("sep=");
    (1..).zip(file.text().lines().map(bare)).filter(move |(_, line)| is_content(line))
}

/// The fields between delimiters, without empty ones at either end.
fn delimited(line: &str) -> Result<Vec<Field<'_>>> {
    let mut fields = cut(line, |c| DELIMITERS.contains(&c))?;
    // Tabs may be there only to line the names up.
    let is_aligned = !line.contains([',', ';']);
    fields.retain(|field| !is_aligned || !field.text.is_empty());
    fields.truncate(
        fields.iter().rposition(|field| !field.text.is_empty()).map_or(0, |last| last + 1),
    );
    fields.drain(..fields.iter().take_while(|field| field.text.is_empty()).count());
    Ok(fields)
}

fn ambiguous(line: &str, reading: &str) -> Error {
    Error::input(format!("`{}` {reading}", abridged(line.trim())))
        .with_help("write one edge on a line, as two names; put a name with blanks in quotes, and start any other line with #")
}

/// The two words of a line that has nothing else but an arrow between them.
fn around_an_arrow(line: &str) -> Option<[&str; 2]> {
    let (from, to) =
        ARROWS[..3].iter().find_map(|arrow| line.trim_end_matches(';').split_once(arrow))?;
    let is_word = |word: &&str| {
        !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || ",;#/<>\"'".contains(c))
    };
    Some([from.trim(), to.trim()]).filter(|ends| ends.iter().all(is_word))
}

/// How many columns at the start of a header are empty.
fn empty_columns(header: &str) -> Result<usize> {
    let fields = cut(header, |c| DELIMITERS.contains(&c))?;
    Ok(fields.iter().take_while(|field| field.text.is_empty()).count())
}

/// The first two fields after the `skipped` empty columns of a header. A gap stays a gap.
fn under_header(line: &str, skipped: usize) -> Result<Vec<Field<'_>>> {
    let mut fields = cut(line, |c| DELIMITERS.contains(&c))?;
    let is_edge = fields.iter().skip(skipped + 1).any(|field| !field.text.is_empty());
    fields = fields.into_iter().skip(skipped).take(if is_edge { 2 } else { 1 }).collect();
    fields.retain(|field| is_edge || !field.text.is_empty());
    Ok(fields)
}

/// The names on a line. `names_have_blanks` says whether some other line has shown that they do.
fn names<'a>(
    line: &'a str,
    names_have_blanks: &mut dyn FnMut() -> Result<bool>,
) -> Result<Vec<Field<'a>>> {
    if let Some(ends) = around_an_arrow(line) {
        return Ok(ends.map(|text| Field { text: text.into(), is_quoted: false }).into());
    }
    let mut fields = delimited(line)?;
    if !fields.iter().any(has_blank) {
        return Ok(fields);
    }
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    let is_numbers =
        |field: &Field<'_>| has_blank(field) && field.text.split_whitespace().all(is_number);
    if fields.len() > 1 {
        return if fields.iter().any(is_numbers) {
            Err(ambiguous(line, "has several numbers where one vertex is due"))
        } else {
            Ok(fields)
        };
    } else if !is_numbers(&fields[0]) && names_have_blanks()? {
        return if line.contains(DELIMITERS) {
            Ok(fields)
        } else {
            Err(ambiguous(line, "may be an edge, or one name with a blank"))
        };
    }
    fields = cut(line, |c| c.is_whitespace() || DELIMITERS.contains(&c))?;
    fields.retain(|field| !field.text.is_empty());
    Ok(fields)
}

/// Whether some line has delimiters between names, and a blank within one.
fn shows_blanks(file: &Source, budget: &Budget) -> Result<bool> {
    for (_, line) in lines(file) {
        budget.check()?;
        let fields = delimited(line).unwrap_or_default();
        if fields.len() > 1 && fields.iter().any(|field| field.text.contains(' ')) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Spreadsheets and data frames write a whole number as `7.0` where its column has a gap.
fn plain(name: &str) -> &str {
    name.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(name)
}

pub(super) fn read(file: &Source, budget: &Budget) -> Result<Graph> {
    let (mut graph, mut ticker) = (Graph::default(), Ticker::default());
    let (mut is_first, mut most_fields, mut found) = (true, 2, None);
    // The empty columns that start a header with further ones, if delimiters part them.
    let mut skipped = None;
    let mut names_have_blanks = || match found {
        Some(known) => Ok(known),
        None => shows_blanks(file, budget).map(|shown| *found.insert(shown)),
    };
    for (number, line) in lines(file) {
        ticker.tick(4, budget)?;
        let at = |error: Error| error.at(format_args!("{}:{number}", file.name()));
        let mut fields = match skipped.filter(|_| line.contains(DELIMITERS)) {
            Some(skipped) => under_header(line, skipped),
            None => names(line, &mut names_have_blanks),
        }
        .map_err(at)?;
        if fields.len() == 3 && !fields[1].is_quoted && ARROWS.contains(&&*fields[1].text) {
            fields.remove(1);
        }
        let is_header = |header: [&str; 2]| {
            (0..2).all(|i| {
                fields.get(i).is_some_and(|field| field.text.eq_ignore_ascii_case(header[i]))
            })
        };
        match &fields[..] {
            [] => continue,
            // A header says that further columns, such as weights, are not vertices.
            _ if is_first && HEADERS.into_iter().any(is_header) => {
                most_fields = fields.len();
                if fields.len() > 2 && line.contains(DELIMITERS) {
                    skipped = Some(empty_columns(line).map_err(at)?);
                }
            }
            _ if graph.edges.is_empty() && HEADERS.into_iter().any(is_header) => {
                return Err(at(ambiguous(line, "may be an edge, or a header under a title")));
            }
            _ if fields.iter().any(is_markup) => {
                return Err(at(ambiguous(line, "is not from a plain edge list")));
            }
            [from, to, ..] if from.text.is_empty() || to.text.is_empty() => {
                return Err(at(ambiguous(line, "lacks one end of its edge")));
            }
            [only] if is_joined(&only.text) && !only.is_quoted => {
                return Err(at(ambiguous(line, "may be an edge, or one name")));
            }
            [only] => drop(graph.add_vertex(plain(&only.text), budget)?),
            [from, to, ..] if fields.len() <= most_fields => {
                let ends = [
                    graph.add_vertex(plain(&from.text), budget)?,
                    graph.add_vertex(plain(&to.text), budget)?,
                ];
                graph.add_edge(ends, budget)?;
            }
            _ => {
                return Err(at(ambiguous(
                    line,
                    &format!("has {}, and an edge has two", counted(fields.len(), "field")),
                )));
            }
        }
        is_first = false;
    }
    if graph.order == 0 {
        return Err(Error::input("the file has no vertex")
            .at(file.name())
            .with_help("write one edge on a line, as in `a b`"));
    }
    Ok(graph)
}

/// Whether a word may be two names with something between them that is not read as a separator.
fn is_joined(word: &str) -> bool {
    word.trim_start_matches('-').contains(['-', '|', ':', '>', '\u{2192}'])
}

/// Whether a field is from another notation: an adjacency list, DOT, Markdown or a comment with no blank.
fn is_markup(Field { text, is_quoted }: &Field<'_>) -> bool {
    let is_noted_number =
        text.split_once('#').is_some_and(|(number, _)| number.parse::<i64>().is_ok());
    !is_quoted
        && (is_noted_number
            || text.ends_with(':')
            || text.contains("->")
            || text.starts_with("```")
            || text == "{"
            || text == "}")
}
