//! What the parameters of an exported function are called.

use grundy_core::Parameter;

use super::Language;

/// Words that mean nothing to C++, to Rust or to their libraries, and that exported code never uses.
pub(super) const PLAIN_WORDS: &str = "board cards cells coins cols column columns heap heaps height \
    left limit nums pile piles pool right row rows size stones target text total turn width word";

/// A name for each parameter. `python` gives the function's Python for some names.
pub(super) fn free_names(
    parameters: &[Parameter],
    language: Language,
    python: impl FnOnce(Vec<String>) -> String,
) -> Vec<String> {
    match language {
        Language::Python => in_python(parameters, &python(vec!["()".into(); parameters.len()])),
        _ => in_cpp_or_rust(parameters),
    }
}

/// A name for each variable of a program whose Python has these `words` of its own.
pub fn variable_names(variables: &[Parameter], language: Language, words: &str) -> Vec<String> {
    free_names(variables, language, |_| words.into())
}

/// A lower-case letter and up to two digits. The writer keeps its own variables clear of these.
fn is_short(name: &str) -> bool {
    matches!(name.as_bytes(), [b'a'..=b'z', digits @ ..] if digits.len() <= 2 && digits.iter().all(u8::is_ascii_digit))
}

/// Each name is Python already, and callers may pass it as a keyword. So it stays, unless it would hide
/// a word of the function's own `code`.
fn in_python(parameters: &[Parameter], code: &str) -> Vec<String> {
    // A blank in a template, such as `{rows}`, is no word of the code.
    let words = || code.split(|c: char| !c.is_alphanumeric() && !"_{".contains(c));
    let mut names: Vec<String> = parameters.iter().map(|each| each.name.clone()).collect();
    for place in 0..names.len() {
        let mut name = names[place].clone();
        let is_used = |name: &str| !is_short(name) && words().any(|word| word == name);
        while is_used(&name) || name != names[place] && names.contains(&name) {
            name.push('_');
        }
        names[place] = name;
    }
    names
}

/// No list could hold every keyword, macro and constant that the code may meet in a user's program. So
/// only a name that is known to be plain stays. Any other becomes lower-case ASCII and ends in one
/// underscore, as none of those does.
fn in_cpp_or_rust(parameters: &[Parameter]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for Parameter { name, .. } in parameters {
        if is_short(name) || PLAIN_WORDS.split(' ').any(|word| word == name) {
            names.push(name.clone());
            continue;
        }
        let words =
            name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
        // C++ calls an argument `given_x` until it is converted.
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) || stem.starts_with("given") {
            stem.insert_str(0, "arg");
        }
        let numbered = (2..).map(|number| format!("{stem}_{number}_"));
        let free =
            [format!("{stem}_")].into_iter().chain(numbered).find(|name| !names.contains(name));
        names.extend(free);
    }
    names
}
