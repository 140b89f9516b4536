//! Flat lists of numbers, such as a set of moves: plain lists, one column of CSV, and b-files.

use std::ops::ControlFlow;

use grundy_core::wording::{abridged, counted};
use grundy_core::{Budget, Error, Result, Source, number};

use crate::comments::{before_comment, starts_with_comment};
use crate::sheet::{self, Cells, Row, Visit};
use crate::{FileName, Token, Tokens, closing, thousands};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    /// Every item counts.
    List,
    /// Each row is an index and a term, as in the b-files of the OEIS.
    BFile,
}

const FORMATS: [(&str, Format); 2] = [("list", Format::List), ("bfile", Format::BFile)];

/// Calls `visit` with the text of each item. An error gets the item's line.
pub fn for_each(
    source: &Source,
    budget: &Budget,
    mut visit: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let chosen = FileName { format: source.format(), path: source.name() }.choice(&FORMATS)?;
    let header = header(source, budget)?;
    let format = match chosen {
        Some(format) => format,
        None if source.is_file() => format_of(source, header.as_ref(), budget)?,
        None => Format::List,
    };
    let mut skipped = usize::from(header.is_some());
    for_each_row(source, budget, &mut |row| {
        match (std::mem::take(&mut skipped), format) {
            (1, _) => {}
            _ if header.as_ref().is_some_and(|names| row.cells.width() > names.width()) => {
                return Err(Error::input(format!(
                    "`{}` has more cells than the header",
                    abridged(row.text)
                ))
                .with_help("write one whole number in each cell, with no commas in it"));
            }
            (_, Format::List) => {
                if chosen.is_none() && source.is_file() {
                    thousands::refuse_likely(row.text)?;
                }
                items(row.cells)?.try_for_each(&mut visit)?;
            }
            // A sequence may start with 0, which is no amount to take.
            (_, Format::BFile) => match indexed_term(row)?.1 {
                "0" => {}
                term => visit(term)?,
            },
        }
        Ok(ControlFlow::Continue(()))
    })
}

/// The cells of a row from its first item to its last.
fn items(cells: &Cells) -> Result<impl Iterator<Item = &str>> {
    let items = cells.iter().skip_while(|cell| cell.is_empty());
    if items.clone().any(str::is_empty) {
        return Err(Error::input("a cell is empty").with_help("fill it in, or take it out"));
    }
    Ok(items)
}

fn indexed_term(row: Row<'_>) -> Result<(i64, &str)> {
    let index = (row.cells.width() == 2)
        .then(|| number::integer(row.cells.get(0)).ok()?.try_into().ok())
        .flatten();
    index.map(|index| (index, row.cells.get(1))).ok_or_else(|| {
        Error::input(format!("`{}` is not a line of a b-file", abridged(row.text.trim())))
            .with_help("write an index and a term on each line")
    })
}

/// The first row of a sheet, if it names the columns of the rows below it.
fn header(source: &Source, budget: &Budget) -> Result<Option<Cells>> {
    if !(source.is_file() && sheet::is_named_as_one(source.name())) {
        return Ok(None);
    }
    let is_name = |cell: &str| {
        cell.is_empty() || cell.starts_with(char::is_alphabetic) && !sheet::is_missing_value(cell)
    };
    let (mut first, mut has_more) = (None, false);
    for_each_row(source, budget, &mut |row| {
        has_more = first.is_some();
        // A data frame names its only column 0, and its index not at all.
        let is_data_frame = row.cells.iter().eq(["", "0"]);
        if has_more || !(is_data_frame || row.cells.iter().all(is_name)) {
            return Ok(ControlFlow::Break(()));
        }
        first = Some(row.cells.clone());
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(first.filter(|_| has_more))
}

/// The format of a file that leaves no doubt about it.
fn format_of(source: &Source, header: Option<&Cells>, budget: &Budget) -> Result<Format> {
    let path = source.name();
    let choices = format!(
        "write bfile:@{path} for the second column alone, or list:@{path} for every number"
    );
    let (mut rows, mut last, mut is_indexed) = (0, None, true);
    let mut skipped = header.is_some();
    for_each_row(source, budget, &mut |row| {
        if !std::mem::take(&mut skipped) {
            let index = indexed_term(row).ok().map(|(index, _)| i128::from(index));
            is_indexed = index.is_some() && last.is_none_or(|last| index == Some(last + 1));
            (rows, last) = (rows + usize::from(is_indexed), index);
        }
        // A few rows show an index, and a slip further down must not hide it.
        Ok(if is_indexed && rows < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    if let Some(names) = header {
        let columns = names.iter().filter(|name| !name.is_empty()).count();
        let counts_up = is_indexed && matches!(names.get(0), "n" | "i");
        return match names.width() {
            2 if rows > 0 && (counts_up || sheet::is_index_column(names.get(0))) => {
                Ok(Format::BFile)
            }
            _ if columns == 1 => Ok(Format::List),
            _ => Err(Error::input(format!(
                "the header names {}, and one is due",
                counted(columns, "column")
            ))
            .at(path)
            .with_help(format!("keep only the column that is meant, or {choices}"))),
        };
    }
    if (rows > 1 || is_indexed && rows > 0) && says_it_is_a_b_file(source) {
        Ok(Format::BFile)
    } else if is_indexed && rows > 1 {
        Err(Error::input("the first column counts up, so it may be the index of a b-file")
            .at(path)
            .with_help(choices))
    } else {
        let help = |error: Error| {
            let help = format!(
                "{}; list:@{path} takes every comma as a separator",
                error.help().unwrap_or_default()
            );
            error.with_help(help).at(path)
        };
        let content: Vec<_> = source
            .text()
            .lines()
            .map(before_comment)
            .filter(|line| line.contains([',', '[']))
            .take(1_000)
            .collect();
        thousands::refuse_if_every_comma_may(&content.join("\n")).map_err(help)?;
        Ok(Format::List)
    }
}

/// Whether the file is named like `b000040.txt`, or its opening comments name a sequence.
fn says_it_is_a_b_file(source: &Source) -> bool {
    let has_number = |text: &str, letter: char| {
        text.split(letter)
            .skip(1)
            .any(|rest| rest.bytes().take_while(u8::is_ascii_digit).count() == 6)
    };
    let name = source.name().rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    let mut opening =
        source.text().lines().take_while(|line| before_comment(line).trim().is_empty());
    name.starts_with('b') && has_number(&name, 'b')
        || opening.any(|line| has_number(line, 'A') || line.to_lowercase().contains("b-file"))
}

/// Visits each row that has an item: by the rules of CSV if the file's name and lines show it to be
/// that, and otherwise as a plain list.
fn for_each_row(source: &Source, budget: &Budget, visit: &mut Visit<'_>) -> Result<()> {
    let mut visit = sheet::filled_rows(source, budget, visit);
    let is_sheet = source.is_file() && sheet::is_named_as_one(source.name());
    let mut content =
        source.text().lines().map(before_comment).filter(|line| !line.trim().is_empty());
    // A file of that name may still be a list that was typed.
    let is_typed = content.clone().next().is_none_or(|first| {
        first.starts_with(crate::is_bracket)
            || first.starts_with(|c: char| c.is_ascii_digit())
                && content.clone().all(|line| sheet::delimiter_of(line).is_none())
    });
    if !is_sheet || is_typed {
        return for_each_line(source, &mut |row| {
            if is_sheet {
                thousands::refuse_in_cell(row.text)
                    .map_err(|error| source.blame(row.line, error))?;
            }
            visit(row)
        });
    }
    let delimiter = content.find_map(sheet::delimiter_of).unwrap_or(b',');
    sheet::for_each_row(source, delimiter, starts_with_comment, visit)
}

/// A plain list: items between blanks, commas or semicolons, perhaps with brackets around them all.
fn for_each_line(source: &Source, visit: &mut Visit<'_>) -> Result<()> {
    let (mut cells, mut open, mut is_over, mut is_first) = (Cells::default(), None, false, true);
    for (line, text) in (1..).zip(source.text().lines()) {
        let text = before_comment(text).trim();
        // Tabs that line a list up hide no cell.
        let spaced = text.replace('\t', " ");
        let mut tokens = Tokens::new(&spaced);
        cells.clear();
        while let Some(token) = tokens.read().map_err(|error| source.blame(line, error))? {
            match token {
                Token::Word(item) | Token::Quoted(item) if !is_over => cells.push(item),
                Token::Open(bracket) if is_first => open = Some((line, bracket)),
                Token::Close(bracket) if open.is_some_and(|(_, own)| closing(own) == bracket) => {
                    (open, is_over) = (None, true);
                }
                _ => {
                    let error = tokens.error("this is no part of one flat list");
                    return Err(
                        source.blame(line, error.with_help("write it as 1,3,4 or [1, 3, 4]"))
                    );
                }
            }
            is_first = false;
        }
        if visit(Row { line, text, cells: &cells })?.is_break() {
            return Ok(());
        }
    }
    open.map_or(Ok(()), |(line, bracket)| {
        let error = Error::input(format!("a `{bracket}` is never closed"));
        Err(source.blame(line, error.with_help(format!("add the closing `{}`", closing(bracket)))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, text: &str) -> std::result::Result<String, String> {
        let FileName { format, path } = FileName::parse(name).unwrap();
        let (source, mut all) = (Source::file(path, text.into()).with_format(format), Vec::new());
        let read = for_each(&source, &Budget::new(1 << 20), |item| {
            all.push(grundy_core::number::natural(item)?.to_string());
            Ok(())
        });
        read.map(|()| all.join(" ")).map_err(|error| error.to_string())
    }

    #[test]
    fn lists_are_read_as_people_save_them() {
        for (name, text) in [
            ("@m.txt", "# moves\n{3, 8, // more\n\n15}\n"),
            ("@m.txt", "3 8\n15\n"),
            ("@m.txt", "\"3\";\"8\";15;;\n"),
            ("@m.csv", "moves\n3\n\"8\"\n15.0\n"),
            ("@m.CSV", "sep=;\n;3;8\n;15;\n;;\n"),
            ("@m.csv", ",0\n0,3\n1,8\n2,15\n"),
            ("@m.tsv", "n\ta(n)\n1\t3\n2\t8\n3\t15\n"),
            ("@b005563.txt", "1 3\n2 8\n3 15\n"),
            ("@m.txt", "# A005563\n1 3\n2 8\n3 15\n\n"),
            ("bfile:@m.txt", "0.0 0\n1.0 3\n2.0 8\n3.0 15\n"),
            ("@b005563.txt", "1 3\n2 8\n4 15\n"),
            ("@m.csv", "3 8 # two\n15\n"),
            ("@m.txt", "#W/L game\n3\t\t8,15,# all\n"),
        ] {
            assert_eq!(read(name, text).as_deref(), Ok("3 8 15"), "{text:?}");
        }
        assert_eq!(read("list:@m.txt", "1 3\n2,800\n").as_deref(), Ok("1 3 2 800"));
        assert_eq!(read("@m.txt", "# A005563\n3 8\n15 24\n").as_deref(), Ok("3 8 15 24"));
    }

    #[test]
    fn doubt_and_leftovers_are_refused_with_their_place() {
        for (name, text, message) in [
            ("@m.txt", "1 3\n2 8\n", "m.txt: the first column counts up"),
            ("@m.csv", "1,3\n2,8\n", "m.csv: the first column counts up"),
            (
                "@b000001.txt",
                "1 1\n2 1\n3 1\n4 2\n5\n",
                "b000001.txt:5: `5` is not a line of a b-file",
            ),
            ("@m.txt", "3\n1,500\n", "m.txt: 1,500 may be one number"),
            ("@m.txt", "3,4\n1,000\n", "m.txt:2: 1,000 may be one number"),
            ("@m.csv", "3\n1\u{202f}500\n", "m.csv:2: 1\u{202f}500, with its no-break space,"),
            ("@m.csv", "3\n1 500\n", "m.csv:2: 1 500 may be one number"),
            ("@m.csv", "moves\n1\n1,500\n", "m.csv:3: `1,500` has more cells than the header"),
            ("@m.csv", "n,count\n1,10\n3,20\n", "m.csv: the header names 2 columns"),
            ("@m.txt", "1. 2\n2. 3\n3. 5\n4\n", "m.txt: the first column counts up"),
            ("@m.csv", "3;2,5\n", "m.csv:1: `2,5` is not one number"),
            ("@m.csv", "3\n#N/A\n", "m.csv:2: `#N/A` is not a number"),
            ("@m.csv", "3,,4\n", "m.csv:1: a cell is empty"),
            ("@m.csv", "take,cost\n3,4\n", "m.csv: the header names 2 columns"),
            ("@m.txt", "[1,\n2\n", "m.txt:1: a `[` is never closed"),
            ("@m.txt", "[(1, 2)]\n", "m.txt:1, `[(1, 2)]`, column 2: this is no part"),
            ("bflie:@m.txt", "1\n", "there is no format `bflie`"),
        ] {
            let error = read(name, text).unwrap_err();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
