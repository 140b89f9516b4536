//! What stands at the head of an exported function: its comment, and its parameters' types.

use grundy_core::Kind;
use grundy_terms::is_plain;

use super::Language;

/// Whether a character shows as itself, and so cannot end a line or reorder the text around it.
pub(super) fn is_printable(c: char) -> bool {
    c.escape_debug().len() == 1 || "'\"\\".contains(c)
}

/// Any text as lines of comment, which no tool takes for more than that.
pub(super) fn comment(text: &str, language: Language) -> String {
    let shown = |c: char| if is_printable(c) { c.to_string() } else { c.escape_debug().collect() };
    let line = |line: &str| {
        let line: String = line.trim_end().chars().map(shown).collect();
        match language {
            // Python would read the file in the encoding that follows.
            Language::Python => {
                format!(
                    "# {}\n",
                    line.replace("coding:", "coding :").replace("coding=", "coding =")
                )
            }
            // C++ would join the next line to this one.
            _ if line.ends_with('\\') || line.ends_with("??/") => format!("// {line}.\n"),
            _ => format!("// {line}\n"),
        }
    };
    text.lines().map(line).collect()
}

/// Whether it is a row of numbers to a term.
pub(super) fn is_flat(kind: &Kind) -> bool {
    matches!(kind, Kind::Record(fields) if fields.iter().all(is_plain))
        || kind.item().is_some_and(is_plain)
}

pub(super) fn python_type(kind: &Kind) -> String {
    match (kind, kind.item()) {
        (Kind::Str, _) => "str".into(),
        (Kind::Record(fields), _) => {
            format!("tuple[{}]", fields.iter().map(python_type).collect::<Vec<_>>().join(", "))
        }
        (Kind::Set(item), _) => format!("frozenset[{}]", python_type(item)),
        (_, Some(item)) => format!("tuple[{}, ...]", python_type(item)),
        _ => if *kind == Kind::Bool { "bool" } else { "int" }.into(),
    }
}

/// The type of an argument in C++.
pub fn cpp_type(kind: &Kind) -> String {
    match (kind, kind.item()) {
        (Kind::Str, _) => "std::string".into(),
        (Kind::Record(fields), _) if is_flat(kind) => {
            format!("std::array<long long, {}>", fields.len())
        }
        (Kind::Record(fields), _) => {
            format!("std::tuple<{}>", fields.iter().map(cpp_type).collect::<Vec<_>>().join(", "))
        }
        (_, Some(item)) => format!("std::vector<{}>", cpp_type(item)),
        _ => if *kind == Kind::Bool { "bool" } else { "long long" }.into(),
    }
}

/// The type in Rust that owns an argument.
pub fn rust_type(kind: &Kind) -> String {
    match (kind, kind.item()) {
        (Kind::Str, _) => "String".into(),
        (Kind::Record(fields), _) if is_flat(kind) => format!("[i64; {}]", fields.len()),
        (Kind::Record(fields), _) => {
            format!("({},)", fields.iter().map(rust_type).collect::<Vec<_>>().join(", "))
        }
        (_, Some(item)) => format!("Vec<{}>", rust_type(item)),
        _ => if *kind == Kind::Bool { "bool" } else { "i64" }.into(),
    }
}
