//! Which ways to write the name of a vertex are one name.

use std::borrow::Cow;

use grundy_core::number;
use unicode_normalization::UnicodeNormalization;

pub(super) fn is_plain(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// One form for names that look alike: composed accents, single plain blanks, and `7` for the
/// `7.0` or `7e+00` of a spreadsheet or a data frame.
pub(super) fn canonical(name: &str) -> Cow<'_, str> {
    if is_plain(name) {
        return name.into();
    }
    let is_small = |value: f64| value.abs() < 1e18;
    if name.contains(['.', '+'])
        && name.parse().is_ok_and(is_small)
        && let Ok(whole) = number::integer(name)
    {
        return whole.to_string().into();
    }
    let is_seen = |c: &char| {
        !matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
    };
    let composed: String = name.chars().filter(is_seen).nfc().collect();
    composed.split_whitespace().collect::<Vec<_>>().join(" ").into()
}
