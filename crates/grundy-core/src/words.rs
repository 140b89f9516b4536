//! The words of a question that every front end reads alike.

use crate::Error;

/// Reads `NAME=value`.
pub fn as_override(word: &str) -> Option<(&str, &str)> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    word.split_once('=').filter(|(name, _)| is_name(name))
}

/// Takes off quotes around the whole of `word`, as a shell would.
pub fn unquoted(word: &str) -> &str {
    let inside = |quote| word.strip_prefix(quote)?.strip_suffix(quote);
    ['\'', '"']
        .into_iter()
        .find_map(|quote| inside(quote).filter(|inside| !inside.contains(quote)))
        .unwrap_or(word)
}

/// Puts text that has blanks in quotes.
pub fn as_one_word(text: &str) -> String {
    match ['"', '\''].into_iter().find(|&quote| !text.contains(quote)) {
        Some(quote) if text.contains(char::is_whitespace) => format!("{quote}{text}{quote}"),
        _ => text.into(),
    }
}

/// The error for a `+` in a question that is about one game.
pub fn sum_is_for_solve() -> Error {
    Error::input("only `solve` and `play` take a sum of games with `+`").with_help(
        "ask about each game alone, with --values: the value of a sum is the xor of theirs; \
        `solve --batch` answers many sums",
    )
}
