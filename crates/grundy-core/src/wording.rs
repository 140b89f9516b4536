//! Small phrases that messages share.

use std::borrow::Cow;
use std::fmt::Display;

/// A whole number with its thousands separated: `1,048,576`.
pub fn grouped(number: impl Display) -> String {
    let text = number.to_string();
    let mut out = String::new();
    for (i, digit) in text.char_indices() {
        if i > 0 && (text.len() - i).is_multiple_of(3) && out != "-" {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

/// A count and its regular noun: `1 heap`, `2,000 heaps`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    let plural = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// An amount of memory in binary units: `64 MiB`, `2.1 GiB`.
pub fn bytes(amount: u128) -> String {
    const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = (amount.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let scaled = amount as f64 / 1024f64.powi(power as i32);
    let digits = format!("{scaled:.1}");
    format!("{} {}", digits.trim_end_matches(".0"), UNITS[power])
}

/// Whether a terminal or an editor would act on a character instead of showing it: a control
/// character, a line separator, or one that changes the direction of text.
pub fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text with each [control character](is_control) as an escape such as `\u{1b}`, except those in `kept`.
#[inline]
pub fn escaped<'a>(text: &'a str, kept: &[char]) -> Cow<'a, str> {
    let is_escaped = |c: char| is_control(c) && !kept.contains(&c);
    if !text.contains(is_escaped) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if is_escaped(c) { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    shown.into()
}

/// Text cut to a length that fits a message, with control characters escaped.
pub fn abridged(text: impl Display) -> String {
    const KEPT: usize = 24;
    let text = text.to_string();
    let length = text.chars().count();
    if length <= 3 * KEPT {
        return escaped(&text, &[]).into();
    }
    let head: String = text.chars().take(KEPT).collect();
    let tail: String = text.chars().skip(length - KEPT).collect();
    escaped(&format!("{head}...{tail}"), &[]).into()
}

/// Items in a sentence: `a`, `a or b`, `a, b or c`.
pub fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// The candidate that `typed` most likely misspells.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&typed, &candidate.to_lowercase()), candidate))
        .filter(|&(likeness, _)| likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_control_character_is_left_unescaped() {
        let all: String = ('\0'..='\u{3000}').collect();
        assert!(!escaped(&all, &[]).contains(is_control));
        assert_eq!(escaped("é\u{202e}\u{9b}\r\n", &['\n']), "é\\u{202e}\\u{9b}\\r\n");
    }

    #[test]
    fn phrases() {
        assert_eq!([grouped(999), grouped(-123), grouped(-1234)], ["999", "-123", "-1,234"]);
        assert_eq!([counted(1, "heap"), counted(2000, "heap")], ["1 heap", "2,000 heaps"]);
        assert_eq!([bytes(0), bytes(64 << 20), bytes(3 << 29)], ["0 bytes", "64 MiB", "1.5 GiB"]);
        assert_eq!(abridged("a\u{1b}b"), "a\\u{1b}b");
        assert_eq!(abridged("9".repeat(1000)).len(), 51);
        assert_eq!(listed(["a", "b", "c"], "or"), "a, b or c");
        assert_eq!(nearest("Sqares", ["cubes", "squares"]), Some("squares"));
        assert_eq!(nearest("x", ["cubes", "squares"]), None);
    }
}
