//! A submission in Rust.

use grundy_codegen::rust_type;
use grundy_core::{Kind, Result};

use super::main::{Main, indented};
use crate::layout::Entry;

const OPENING: &str = "#[allow(unused_variables)]
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = input.split_whitespace();
    let mut next = || tokens.next().unwrap();
    let mut output = String::new();
";

pub(super) fn main(main: &Main<'_>) -> Result<String> {
    let entries = main.problem.layout.entries.iter();
    let mut case =
        entries.map(|entry| read(main, entry, main.is_wide)).collect::<Result<String>>()?;
    let arguments = main.arguments(|name, kind| {
        if *kind == Kind::Str || kind.item().is_some() { format!("&{name}") } else { name.into() }
    });
    let answer = match main.words() {
        None => format!("&value({arguments}).to_string()"),
        Some((loss, draw, win)) => {
            let draw = draw.map(|draw| format!("if drawn({arguments}) {{ {draw:?} }} else "));
            format!(
                "if losing({arguments}) {{ {loss:?} }} else {}{{ {win:?} }}",
                draw.unwrap_or_default()
            )
        }
    };
    case += &format!("output += {answer};\noutput.push('\\n');");
    if main.problem.most_cases.is_some() {
        case = format!("for _ in 0..next().parse::<u64>().unwrap() {{\n{}}}", indented(&case));
    }
    Ok(format!("{}\n{OPENING}{}    print!(\"{{output}}\");\n}}\n", main.law.text, indented(&case)))
}

fn read(main: &Main<'_>, entry: &Entry, is_wide: bool) -> Result<String> {
    let (name, kind) = (main.variable(&entry.name), entry.kind());
    let ty = if is_wide && entry.as_number().is_some() { "i128".into() } else { rust_type(&kind) };
    let Some(count) = entry.count.as_ref().map(|count| main.count(count)).transpose()? else {
        return Ok(format!("let {name}: {ty} = next().parse().unwrap();\n"));
    };
    if entry.fields().is_empty() {
        return Ok(format!(
            "let {name}: {ty} = (0..{count}).map(|_| next().parse().unwrap()).collect();\n"
        ));
    }
    let fields =
        entry.fields().iter().map(|field| read(main, field, false)).collect::<Result<String>>()?;
    let record = match &main.kept(entry)[..] {
        [only] => only.clone(),
        all if ty.starts_with("Vec<[") => format!("[{}]", all.join(", ")),
        all => format!("({})", all.join(", ")),
    };
    Ok(format!(
        "let mut {name}: {ty} = Vec::new();\nfor _ in 0..{count} {{\n{}    {name}.push({record});\n}}\n",
        indented(&fields)
    ))
}
