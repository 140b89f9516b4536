//! Comments, and what only looks like one.

/// Whether `text` starts with what a spreadsheet shows for a failed formula, in any language:
/// `#N/A`, `#REF!`, `#DIV/0!`, `#NAME?`, `#NV`.
pub fn starts_with_error_value(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return false };
    let is_part = |c: char| c.is_uppercase() || c.is_ascii_digit() || "/_.!?¡¿".contains(c);
    let name = rest.split(|c| !is_part(c)).next().unwrap_or_default();
    name.contains(char::is_uppercase)
        && (name.ends_with(['!', '?'])
            || name.contains('/') && name.starts_with(['N', 'I', '\u{41d}'])
            || name == "NV")
}

/// Whether `text` starts with the `#` or `//` of a comment.
pub fn starts_with_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with('#') && !starts_with_error_value(text)
}

/// A line of numbers, up to the `#` of its comment. A `#` that starts a cell is no comment.
pub fn before_hash(line: &str) -> &str {
    let is_comment = |&at: &usize| {
        let starts_cell = line[..at].ends_with([',', ';', '"']) && !line[at..].starts_with("# ");
        starts_with_comment(&line[at..]) && !starts_cell && !line[..at].ends_with('#')
    };
    line.match_indices('#').map(|(at, _)| at).find(is_comment).map_or(line, |at| &line[..at])
}

/// A line of numbers, up to a comment that starts with `#`, or with `//` as a word.
pub fn before_comment(line: &str) -> &str {
    let line = before_hash(line);
    let starts_word = |&at: &usize| !line[..at].ends_with(|c: char| c.is_alphanumeric());
    line.match_indices("//").map(|(at, _)| at).find(starts_word).map_or(line, |at| &line[..at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_formula_is_no_comment() {
        for line in ["#N/A", "6 #DIV/0! 3", "#NAME?,2", "1\t#NV", "#¡REF!", "1,####,2", "10//2"] {
            assert_eq!(before_comment(line), line);
        }
        for line in ["1 # two", "1 #2", "1 #TODO", "1 // two", "1 ## two"] {
            assert_eq!(before_comment(line), "1 ");
        }
    }
}
