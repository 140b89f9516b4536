//! A submission in Python.

use grundy_core::Result;

use super::main::{Main, indented};
use crate::layout::Entry;

/// The names that the program needs for itself.
pub(super) const WORDS: &str = "main tokens iter open read split next int tuple range print losing drawn value len min max abs _";

pub(super) fn main(main: &Main<'_>) -> Result<String> {
    let mut case = main
        .problem
        .layout
        .entries
        .iter()
        .map(|entry| read(main, entry))
        .collect::<Result<String>>()?;
    let (arguments, quoted) =
        (main.arguments(|name, _| name.into()), |word| serde_json::json!(word).to_string());
    case += &match main.words() {
        None => format!("print(int(value({arguments})))"),
        Some((loss, draw, win)) => {
            let draw = draw.map(|draw| format!("{} if drawn({arguments}) else ", quoted(draw)));
            format!(
                "print({} if losing({arguments}) else {}{})",
                quoted(loss),
                draw.unwrap_or_default(),
                quoted(win)
            )
        }
    };
    if main.problem.most_cases.is_some() {
        case = format!("for _ in range(int(next(tokens))):\n{}", indented(&case));
    }
    Ok(format!(
        "{}\n\ndef main() -> None:\n    tokens = iter(open(0).read().split())\n{}\n\nif __name__ == \"__main__\":\n    main()\n",
        main.law.text,
        indented(&case)
    ))
}

fn read(main: &Main<'_>, entry: &Entry) -> Result<String> {
    let name = main.variable(&entry.name);
    let token = if entry.domain().is_some_and(|own| own.letters.is_some()) {
        "next(tokens)"
    } else {
        "int(next(tokens))"
    };
    let Some(count) = entry.count.as_ref().map(|count| main.count(count)).transpose()? else {
        return Ok(format!("{name} = {token}\n"));
    };
    if entry.fields().is_empty() {
        return Ok(format!("{name} = tuple([{token} for _ in range({count})])\n"));
    }
    let fields =
        entry.fields().iter().map(|field| read(main, field)).collect::<Result<String>>()?;
    let record = match &main.kept(entry)[..] {
        [only] => only.clone(),
        all => format!("({})", all.join(", ")),
    };
    Ok(format!(
        "{name} = []\nfor _ in range({count}):\n{}    {name}.append({record})\n",
        indented(&fields)
    ))
}
