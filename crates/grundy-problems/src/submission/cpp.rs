//! A submission in C++.

use grundy_codegen::cpp_type;
use grundy_core::Result;

use super::main::{Main, indented};
use crate::layout::Entry;

const READ_WIDE: &str = "__int128 read_wide() {
    std::string text;
    std::cin >> text;
    __int128 number = 0;
    for (char c : text)
        if (c >= '0') number = 10 * number + (c - '0');
    return text[0] == '-' ? -number : number;
}

";

const IN_DIGITS: &str = "std::string in_digits(__int128 n) {
    if (n < 0) return \"-\" + in_digits(-n);
    return (n < 10 ? \"\" : in_digits(n / 10)) + char('0' + n % 10);
}

";

pub(super) fn main(main: &Main<'_>) -> Result<String> {
    let entries = main.problem.layout.entries.iter();
    let mut case =
        entries.map(|entry| read(main, entry, main.is_wide)).collect::<Result<String>>()?;
    let (arguments, has_wide_result) =
        (main.arguments(|name, _| name.into()), main.law.has_wide_result);
    let answer = match main.words() {
        None if has_wide_result => format!("in_digits(value({arguments}))"),
        None => format!("value({arguments})"),
        Some((loss, draw, win)) => {
            let draw = draw.map(|draw| format!("drawn({arguments}) ? {} : ", quoted(draw)));
            format!(
                "(losing({arguments}) ? {} : {}{})",
                quoted(loss),
                draw.unwrap_or_default(),
                quoted(win)
            )
        }
    };
    case += &format!("std::cout << {answer} << '\\n';");
    if main.problem.most_cases.is_some() {
        case = format!(
            "long long cases;\nstd::cin >> cases;\nwhile (cases-- > 0) {{\n{}}}",
            indented(&case)
        );
    }
    let helpers = [(main.is_wide, READ_WIDE), (has_wide_result, IN_DIGITS)];
    let helpers: String =
        helpers.into_iter().filter(|(is_used, _)| *is_used).map(|(_, text)| text).collect();
    let own = format!(
        "{helpers}int main() {{\n    std::ios::sync_with_stdio(false);\n    std::cin.tie(nullptr);\n{}}}\n",
        indented(&case)
    );
    // The law's opening comment stays first, and its headers join those of the rest.
    let (comment, law): (Vec<_>, Vec<_>) = {
        let lines: Vec<&str> = main.law.text.lines().collect();
        let (comment, law) =
            lines.split_at(lines.iter().take_while(|line| line.starts_with("//")).count());
        (comment.into(), law.into())
    };
    let (included, law): (Vec<&str>, Vec<&str>) =
        law.into_iter().partition(|line| line.starts_with("#include"));
    let used = ["array", "string", "tuple", "vector"]
        .into_iter()
        .filter(|header| own.contains(&format!("std::{header}")));
    let mut headers: Vec<String> =
        used.chain(["iostream"]).map(|header| format!("#include <{header}>")).collect();
    headers.extend(included.into_iter().map(Into::into));
    headers.sort();
    headers.dedup();
    Ok(format!(
        "{}\n{}\n\n{}\n\n{own}",
        comment.join("\n"),
        headers.join("\n"),
        law.join("\n").trim()
    ))
}

fn read(main: &Main<'_>, entry: &Entry, is_wide: bool) -> Result<String> {
    let (name, ty) = (main.variable(&entry.name), cpp_type(&entry.kind()));
    let Some(count) = entry.count.as_ref().map(|count| main.count(count)).transpose()? else {
        return Ok(match is_wide && entry.as_number().is_some() {
            true => format!("__int128 {name} = read_wide();\n"),
            false => format!("{ty} {name};\nstd::cin >> {name};\n"),
        });
    };
    if entry.fields().is_empty() {
        return Ok(format!("{ty} {name}({count});\nfor (auto& item : {name}) std::cin >> item;\n"));
    }
    let fields =
        entry.fields().iter().map(|field| read(main, field, false)).collect::<Result<String>>()?;
    let record = match &main.kept(entry)[..] {
        [only] => only.clone(),
        all => format!("{{{}}}", all.join(", ")),
    };
    Ok(format!(
        "{ty} {name}({count});\nfor (auto& record : {name}) {{\n{}    record = {record};\n}}\n",
        indented(&fields)
    ))
}

fn quoted(word: &str) -> String {
    let byte = |byte: u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", byte as char),
        b' '..=b'~' => (byte as char).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", word.bytes().map(byte).collect::<String>())
}
