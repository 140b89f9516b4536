//! Checks that make exported C++ and Rust stop at an argument for which they would not be exact.

use grundy_core::Kind;
use grundy_terms::is_plain;

use super::Language;

const MAX_ARGUMENT: &str = "1000000000000000000";

/// A line that stops the function unless a condition holds.
fn require(condition: &str, complaint: &str, language: Language) -> String {
    match language {
        Language::Cpp => {
            format!("    if (!({condition})) throw std::domain_error(\"{complaint}\");\n")
        }
        _ => format!("    assert!({condition}, \"{complaint}\");\n"),
    }
}

/// That no number in a value is too large, if it has any numbers.
fn is_small(value: &str, kind: &Kind, depth: usize, language: Language) -> Option<String> {
    let (is_cpp, item) = (language == Language::Cpp, format!("item{depth}"));
    let all = |kind: &Kind| {
        let test = is_small(&item, kind, depth + 1, language)?;
        Some(match is_cpp {
            true => format!(
                "std::all_of({value}.begin(), {value}.end(), [](const auto& {item}) {{ return {test}; }})"
            ),
            false => format!("{value}.iter().all(|{item}| {test})"),
        })
    };
    match kind {
        Kind::Bool | Kind::Str => None,
        _ if is_plain(kind) && is_cpp => {
            Some(format!("-{MAX_ARGUMENT} <= {value} && {value} <= {MAX_ARGUMENT}"))
        }
        _ if is_plain(kind) => Some(format!("{value}.unsigned_abs() <= {MAX_ARGUMENT}")),
        Kind::Record(fields) if fields.iter().all(is_plain) => all(&Kind::Signed),
        Kind::Record(fields) => {
            let field = |(i, kind)| {
                let value =
                    if is_cpp { format!("std::get<{i}>({value})") } else { format!("{value}.{i}") };
                is_small(&value, kind, depth, language)
            };
            fields.iter().enumerate().filter_map(field).reduce(|a, b| format!("{a} && {b}"))
        }
        _ => all(kind.item()?),
    }
}

/// The check of an argument, for a law whose steps could overflow beyond 10^18.
pub(super) fn size_guard(name: &str, kind: &Kind, language: Language) -> String {
    let guard = |test: String| require(&test, "this law is exact only up to 10^18", language);
    is_small(name, kind, 0, language).map(guard).unwrap_or_default()
}

/// The check that the bytes of a `std::string` are its characters.
pub(super) fn ascii_guard(name: &str) -> String {
    let test = format!(
        "std::all_of({name}.begin(), {name}.end(), [](unsigned char c) {{ return c < 128; }})"
    );
    require(&test, "this law takes only ASCII", Language::Cpp)
}
