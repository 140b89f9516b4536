//! Exports each term alone, and runs them all in one program.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use grundy_core::{Kind, Parameter};
use grundy_terms::Value;

use super::Cases;
use crate::{Language, emit};

const CPP_SHOW: &str = r"
void show(__int128 n) {
    string digits;
    for (__int128 rest = n < 0 ? -n : n; rest > 0 || digits.empty(); rest /= 10)
        digits.insert(0, 1, '0' + rest % 10);
    cout << (n < 0 ? string(1, '-') : string()) << digits << '\n';
}
";

/// What the program prints: a line for each position and term.
pub(super) fn run(cases: &Cases, language: Language) -> String {
    let sources: Vec<String> = (cases.terms.iter())
        .map(|term| emit(&[("f", term)], &cases.parameters, "A test.", language).unwrap())
        .collect();
    run_sources(&sources, &cases.parameters, &cases.positions, language)
}

/// The same for any sources that each define `f`.
pub(super) fn run_sources(
    sources: &[String],
    parameters: &[Parameter],
    positions: &[Vec<Value>],
    language: Language,
) -> String {
    try_sources(sources, parameters, positions, language).unwrap_or_else(|error| panic!("{error}"))
}

/// The same, or what the compiler or the program complains of.
pub(super) fn try_sources(
    sources: &[String],
    parameters: &[Parameter],
    positions: &[Vec<Value>],
    language: Language,
) -> Result<String, String> {
    let positions: Vec<String> = (positions.iter())
        .map(|position| {
            let pairs = position.iter().zip(parameters);
            joined(pairs.map(|(value, of)| literal(value, &of.kind, language, true)), ", ")
        })
        .collect();
    let names = joined((0..parameters.len()).map(|place| format!("a{place}")), ", ");
    let folder = tempfile::tempdir().unwrap();
    let (name, text, command) = match language {
        Language::Python => ("main.py", python(sources, &positions), "python3 -I -W error"),
        Language::Cpp => {
            let flags = "g++ -std=gnu++17 -Wall -Wextra -Werror -ftrapv -o main";
            ("main.cpp", cpp(sources, &positions), flags)
        }
        Language::Rust => {
            let flags = "rustc --edition 2021 -D warnings -C overflow-checks=on -o main";
            ("main.rs", rust(sources, &positions, &names), flags)
        }
    };
    std::fs::write(folder.path().join(name), text).unwrap();
    let words: Vec<&str> = command.split(' ').collect();
    let printed = output(Command::new(words[0]).args(&words[1..]).arg(name), folder.path())?;
    match language {
        Language::Python => Ok(printed),
        _ => output(&mut Command::new(folder.path().join("main")), folder.path()),
    }
}

fn output(command: &mut Command, folder: &Path) -> Result<String, String> {
    let output = command.current_dir(folder).output();
    let output = output.unwrap_or_else(|error| panic!("{command:?}: {error}"));
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout).unwrap()),
        false => Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr))),
    }
}

fn joined(parts: impl Iterator<Item = String>, between: &str) -> String {
    parts.collect::<Vec<_>>().join(between)
}

fn python(sources: &[String], positions: &[String]) -> String {
    let modules = joined(sources.iter().map(|source| format!("r'''{source}'''")), ",\n");
    let positions = joined(positions.iter().map(|position| format!("({position},)")), ",\n");
    format!(
        "functions = []
for source in [{modules}]:
    names = {{}}
    exec(source, names)
    functions.append(names['f'])
for position in [{positions}]:
    for function in functions:
        print(int(function(*position)))
"
    )
}

fn cpp(sources: &[String], positions: &[String]) -> String {
    let (mut includes, mut code) = (BTreeSet::from(["#include <iostream>"]), String::new());
    let mut calls = String::new();
    for (number, source) in sources.iter().enumerate() {
        let (own, rest): (Vec<_>, Vec<_>) = source.lines().partition(|line| line.starts_with('#'));
        includes.extend(own);
        code += &format!("namespace t{number} {{\n{}\n}}\n", rest.join("\n"));
        calls += &format!("show(t{number}::f(a...));\n");
    }
    let includes = joined(includes.into_iter().map(String::from), "\n");
    let runs = joined(positions.iter().map(|position| format!("run({position});")), "\n");
    // The first function's parameters give the literals their types.
    format!(
        "{includes}\nusing namespace std;\n{code}{CPP_SHOW}
template <class... A> void all(A... a) {{\n{calls}}}
template <class R, class... A> auto like(R (*)(A...)) {{ return all<A...>; }}
int main() {{\nauto run = like(t0::f);\n{runs}\n}}\n"
    )
}

fn rust(sources: &[String], positions: &[String], names: &str) -> String {
    let numbered = || sources.iter().enumerate();
    let code = joined(numbered().map(|(i, source)| format!("mod t{i} {{\n{source}}}")), "\n");
    let calls = joined(numbered().map(|(i, _)| format!("show(t{i}::f({names}) as i128);")), "\n");
    let runs = joined(positions.iter().map(|position| format!("run({position});")), "\n");
    let heads = sources[0].split_once("pub fn f(").unwrap().1.split_once(") -> ").unwrap().0;
    let types = heads.split(": ").skip(1).collect::<Vec<_>>();
    let heads = types.iter().enumerate().map(|(place, rest)| {
        let is_last = place + 1 == types.len();
        format!("a{place}: {}", if is_last { rest } else { rest.rsplit_once(", ").unwrap().0 })
    });
    format!(
        "{code}\nfn show(n: i128) {{ println!(\"{{n}}\"); }}
fn run({}) {{\n{calls}\n}}\nfn main() {{\n{runs}\n}}\n",
        joined(heads, ", ")
    )
}

/// A value as a caller would write it. In Rust, only a whole argument is borrowed.
fn literal(value: &Value, kind: &Kind, language: Language, is_whole: bool) -> String {
    let pieces = value.pieces(kind).map(|(piece, kind)| literal(piece, kind, language, false));
    let items = joined(pieces.map(|piece| piece + ","), " ");
    let is_flat = |fields: &[Kind]| !fields.contains(&Kind::Str);
    match (value, kind, language) {
        (_, Kind::Bool, Language::Python) => value.to_datum(kind).to_string(),
        (Value::Int(flag), Kind::Bool, _) => (*flag != 0).to_string(),
        (Value::Int(number), ..) => number.to_string(),
        (Value::List(codes), Kind::Str, _) => {
            let text: String = codes.iter().map(|code| char::from(code.int() as u8)).collect();
            let wide = if language == Language::Cpp && !text.is_ascii() { "U" } else { "" };
            let is_owned = language == Language::Rust && !is_whole;
            format!("{wide}{text:?}{}", if is_owned { ".into()" } else { "" })
        }
        (_, Kind::Set(_), Language::Python) => format!("frozenset([{items}])"),
        (_, _, Language::Python) => format!("({items})"),
        (_, _, Language::Cpp) => format!("{{{items}}}"),
        (_, Kind::Record(fields), _) if is_flat(fields) => format!("[{items}]"),
        (_, Kind::Record(_), _) => format!("{}({items})", if is_whole { "&" } else { "" }),
        _ => format!("{}[{items}]", if is_whole { "&" } else { "vec!" }),
    }
}
