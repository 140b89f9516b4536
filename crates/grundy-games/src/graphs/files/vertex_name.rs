//! What may be the name of a vertex.

use grundy_formats::comments::starts_with_error_value;
use grundy_formats::sheet::Row;

use super::syntax::Syntax;
use crate::graphs::canonical::is_plain;

/// Why this cell is no name, whatever the user says of the file.
pub(super) fn damage(name: &str) -> Option<&'static str> {
    match name {
        _ if is_plain(name) => None,
        _ if starts_with_error_value(name)
            || name.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok()) =>
        {
            Some("is a spreadsheet's error, and no name")
        }
        _ if name.contains('\u{fffd}') => {
            Some("has lost a letter to a wrong encoding, so it may stand for several names")
        }
        "<-" | "<--" | "=>" | "<=" | "<=>" | "\u{2190}" => {
            Some("is an arrow that is not read; `->` and `--` are")
        }
        _ if name.contains('\n') => Some("has a line break, so a quote may not be closed"),
        _ => None,
    }
}

/// Whether this is like the `A: B` of an adjacency list, like the edge `1-2` or `a b`, or like the
/// `a b 0` that a weight's decimal comma cuts off.
fn is_from_another_list(name: &str) -> bool {
    let is_pair =
        |(from, to): (&str, &str)| from.parse::<u64>().is_ok() && to.parse::<u64>().is_ok();
    let is_edge = match name.split_whitespace().take(4).collect::<Vec<_>>()[..] {
        [from, to] => from.chars().count() == 1 && to.chars().count() == 1,
        [_, _, weight] => weight.parse::<i64>().is_ok(),
        _ => false,
    };
    is_edge || name.contains(": ") || name.split_once([':', '-']).is_some_and(is_pair)
}

/// Why this cell may be something else than one name. Quotes around it settle that.
pub(super) fn doubt(
    name: &str,
    row: Row<'_>,
    syntax: Syntax,
    has_header: bool,
) -> Option<&'static str> {
    if is_plain(name) {
        return None;
    }
    let count = |marks: &[char]| name.matches(marks).count();
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    let is_lone = row.cells.full_width() == 1;
    let doubt = match name {
        _ if name.contains(' ') && name.split_whitespace().all(is_number) => {
            "has several numbers where one name is due"
        }
        _ if name.contains("->")
            || name.contains(" -- ")
            || name.contains("<-")
            || name.contains('\u{2192}') =>
        {
            "has an arrow in a name"
        }
        _ if is_lone
            && name
                .trim_start_matches('-')
                .contains(|c: char| !c.is_alphanumeric() && !"_.'".contains(c)) =>
        {
            "may be an edge, a title or one name"
        }
        _ if name
            .split(" #")
            .skip(1)
            .any(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
            || name.contains(" // ")
            || row.text.trim_start().starts_with('#') =>
        {
            "may be a name, or hold a comment"
        }
        _ if name.split_once('#').is_some_and(|(before, _)| is_number(before)) => {
            "may be a name, or hold a comment"
        }
        _ if count(&['(', '[', '{']) != count(&[')', ']', '}']) || count(&['"']) % 2 == 1 => {
            "has a stray bracket or quote"
        }
        _ if name.ends_with(':')
            || !has_header && is_from_another_list(name)
            || !name.contains(char::is_alphanumeric) && name.is_ascii() =>
        {
            "is not a name from a plain edge list"
        }
        _ if syntax != Syntax::Words => return None,
        _ if name.contains(['[', '{', '|', '=', '<', '>']) || name.starts_with('(') => {
            "is not a name from a plain edge list"
        }
        _ => return None,
    };
    let is_quoted = |quote: char| {
        let doubled = name.replace(quote, &format!("{quote}{quote}"));
        row.text.contains(&format!("{quote}{doubled}{quote}"))
    };
    Some(doubt).filter(|_| !is_quoted('"') && !is_quoted('\''))
}
