//! What stands at the head of an exported function: its comment, and its parameters' names and types.

use grundy_core::{Kind, Parameter};

use super::Language;
use super::helpers::definitions;
use crate::value::is_plain;

/// Names that an argument cannot keep, besides those of the helpers.
const RESERVED: &str = "abs all any auto bool box case catch char const crate default delete do double dyn enum \
    enumerate extern false final float fn friend gen goto impl inline int law len let long loop macro map match max min mod move mut \
    namespace new operator override priv private pub public range ref register self set short signed sizeof sorted static std str \
    struct sum super switch template this throw trait true type typeof union unsafe unsigned use using virtual \
    abstract alignas alignof asm become bitand bitor compl concept constexpr decltype errno explicit export \
    mutable noexcept nullptr protected requires tuple typedef typeid typename unsized \
    void volatile where xor zip Int Row combinations gcd isqrt losing drawn value \
    Wide NEXT ACCEPTS next accepts rests places largest state values later divmod reversed";

/// What keeps Rust from warning about these parameters.
pub(super) fn allowance(names: &[String]) -> &'static str {
    let has_capitals = names.iter().any(|name| name.contains(char::is_uppercase));
    if has_capitals { "#[allow(non_snake_case)]\n" } else { "" }
}

pub(super) fn comment(text: &str, language: Language) -> String {
    let sign = if language == Language::Python { "#" } else { "//" };
    text.lines().map(|line| format!("{sign} {line}\n")).collect()
}

/// A name for each parameter that the exported code has no other use for.
pub(super) fn free_names(parameters: &[Parameter], language: Language) -> Vec<String> {
    let is_taken = |name: &str| {
        RESERVED.split_whitespace().any(|word| word == name)
            || definitions(language).any(|(own, _)| own == name)
    };
    let name = |each: &Parameter| {
        let mut name = each.name.clone();
        let is_of_another =
            |name: &str| name != each.name && parameters.iter().any(|other| other.name == name);
        while is_taken(&name) || is_of_another(&name) {
            name.push('_');
        }
        name
    };
    parameters.iter().map(name).collect()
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

pub(super) fn cpp_type(kind: &Kind) -> String {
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

pub(super) fn rust_type(kind: &Kind) -> String {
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
