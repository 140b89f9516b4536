//! Drawings as people type and save them.
//!
//! A row is one run of cells, or single cells with the same thing between them. A line, a `/` or a
//! closing bracket ends it. Runs side by side are rows if they are quoted or the drawing is one line.

use std::ops::ControlFlow;

use grundy_core::wording::{abridged, counted};
use grundy_core::{Error, Result, Source};
use grundy_formats::comments::starts_with_error_value;
use grundy_formats::sheet;
use itertools::Itertools;

use super::drawing::{Drawing, HELP, cell};

/// What may stand between cells, or between rows.
fn is_gap(c: char) -> bool {
    c.is_whitespace() || ",;|\"'[({".contains(c)
}

fn ends_row(c: char) -> bool {
    "/])}".contains(c)
}

/// A comment has a word before any cell, and a row that starts with `#` has at most some mistaken cells.
fn is_comment(line: &str) -> bool {
    let letters =
        |word: &str| word.chars().filter(|c| c.is_alphanumeric()).take(64).unique().count();
    let is_word = |word: &str, least: usize| {
        word.contains(|c: char| c.is_alphanumeric() && cell(c).is_none()) && letters(word) >= least
    };
    let rest = line.trim_start_matches('#');
    let mut words = rest.split_whitespace();
    let has_words = match words.clone().next() {
        Some(first)
            if first.starts_with(|c| cell(c).is_some() && c != 'x' || ",;|".contains(c)) =>
        {
            false
        }
        Some(first) if rest.starts_with(first) => {
            is_word(first, 3) && !starts_with_error_value(line)
        }
        _ => words.any(|word| is_word(word, if word.contains(['#', '.']) { 4 } else { 2 })),
    };
    line.starts_with("//") || line.starts_with('#') && has_words
}

/// Reads a drawing from a file or from the command line.
pub(super) fn read(source: &Source) -> Result<Drawing> {
    let blame = |line: usize, error: Error| {
        if source.is_file() { source.blame(line, error) } else { error }
    };
    let is_content =
        |line: &str| !(line.trim().is_empty() || source.is_file() && is_comment(line.trim_start()));
    let mut lines =
        (1..).zip(source.text().lines()).filter(|(_, line)| is_content(line)).peekable();
    let size = lines.next_if(|(_, line)| size_in(line).is_some());
    let mut drawing = Drawing::rectangle(0, 0);
    let is_one_line = lines.clone().nth(1).is_none();
    let is_sheet = source.is_file()
        && size.is_none()
        && (!is_one_line || sheet::is_named_as_one(source.name()))
        && !lines.clone().any(|(_, line)| line.contains(ends_row));
    let delimiter = lines.clone().find_map(|(_, line)| sheet::delimiter_of(line));
    match delimiter.filter(|_| is_sheet) {
        Some(delimiter) => add_sheet(&mut drawing, source, delimiter)?,
        None => {
            let mut indent = None;
            for (number, line) in lines {
                let own = line.len() - line.trim_start().len();
                let is_bare = line.trim_start().starts_with(|c| cell(c).is_some());
                if is_bare && *indent.get_or_insert(own) != own {
                    return Err(blame(number, empty_cell()));
                }
                let add = |part| add_rows(&mut drawing, part, is_one_line);
                line.split(ends_row).try_for_each(add).map_err(|error| blame(number, error))?;
            }
        }
    }
    if let Some((number, line)) =
        size.filter(|(_, line)| size_in(line) != Some([drawing.rows, drawing.columns]))
    {
        let (rows, columns) = (counted(drawing.rows, "row"), counted(drawing.columns, "column"));
        let cause = format!(
            "the drawing has {rows} and {columns}, where this line says `{}`",
            abridged(line.trim())
        );
        return Err(blame(
            number,
            Error::input(cause).with_help("correct the line, or take it out"),
        ));
    }
    drawing.finish(source.name())
}

/// The numbers of rows and of columns, with which a contest's input starts.
fn size_in(line: &str) -> Option<[usize; 2]> {
    let (rows, columns) = line.trim().split_once(char::is_whitespace)?;
    Some([rows.parse().ok()?, columns.trim().parse().ok()?])
}

/// Adds the rows of a spreadsheet. Its empty cells are padding only where free cells are marked.
fn add_sheet(drawing: &mut Drawing, source: &Source, delimiter: u8) -> Result<()> {
    let mut rows = source.text().lines().filter(|line| !is_comment(line.trim_start()));
    let marks_free_cells = rows.any(|line| line.chars().any(|c| cell(c) == Some(true)));
    // The empty columns before the board, and whether an empty row has followed it.
    let (mut margin, mut is_over) = (None, false);
    sheet::for_each_row(source, delimiter, is_comment, |row| {
        if row.cells.width() == 0 && marks_free_cells {
            is_over = margin.is_some();
            return Ok(ControlFlow::Continue(()));
        }
        let own = row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let cells: Vec<&str> = row.cells.iter().skip(own).collect();
        let is_padded = cells.len() < row.cells.full_width();
        let has_hole = is_over
            || cells.contains(&"")
            || *margin.get_or_insert(own) != own
            || is_padded && !marks_free_cells;
        let added =
            if has_hole { Err(empty_cell()) } else { add_rows(drawing, &cells.join(" "), false) };
        added.map(ControlFlow::Continue).map_err(|error| source.blame(row.line, error))
    })
}

fn empty_cell() -> Error {
    Error::input("a cell is empty, so it may be free or not")
        .with_help("write . in each free cell, and # in each other")
}

/// Adds the row in `text`, or the rows if they may stand side by side.
fn add_rows(drawing: &mut Drawing, text: &str, is_whole_drawing: bool) -> Result<()> {
    let runs = text.split(is_gap).filter(|run| !run.is_empty());
    // What stands between two runs, without blanks and quotes.
    let marks = |gap: &str| gap.chars().filter(|c| ",;|".contains(*c)).collect::<String>();
    let gaps = text.trim_matches(is_gap).split(|c| !is_gap(c)).filter(|gap| !gap.is_empty());
    let (mut gaps, mut is_even) = (gaps.map(marks), true);
    let first = gaps.next();
    for gap in first.clone().into_iter().chain(gaps) {
        if gap.len() > 1 {
            return Err(empty_cell());
        }
        is_even &= Some(&gap) == first.as_ref();
    }
    let are_cells = runs.clone().all(|run| run.chars().nth(1).is_none());
    match first {
        _ if runs.clone().next().is_none() => Ok(()),
        None => drawing.add_row(runs.flat_map(str::chars)),
        Some(_) if are_cells && is_even => drawing.add_row(runs.flat_map(str::chars)),
        Some(_) if !are_cells && is_even && (is_whole_drawing || text.contains(['"', '\''])) => {
            runs.into_iter().try_for_each(|run| drawing.add_row(run.chars()))
        }
        // A character that is no cell is the likelier fault.
        Some(_) if runs.clone().flat_map(str::chars).any(|c| cell(c).is_none()) => {
            drawing.add_row(runs.flat_map(str::chars))
        }
        Some(_) => {
            let cause =
                format!("`{}` may be the cells of one row, or of several", abridged(text.trim()));
            Err(Error::input(cause).with_help(HELP))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved(name: &str, text: &str) -> std::result::Result<String, String> {
        let drawing = read(&Source::file(name, text.into()));
        drawing.map(|drawing| drawing.to_string()).map_err(|error| error.to_string())
    }

    #[test]
    fn one_board_is_read_from_each_of_its_forms() {
        for text in [
            "#..\n..#\n",
            "# a 2x3 board\n// drawn\n# . .\n\n. . X\n",
            "#test\n\t#..\n\t..#\n",
            ";;;\n;#;.;.\n;.;.;#\n",
            "2 3\n#..\n..#\n",
            "#../..#\n",
            "#..|..#\n",
            "#.., ..#\n",
            "|#|.|.|\n|.|.|#|\n",
            "[\"#..\", \"..#\"]\n",
            "[\n  '#..',\n  '..#',\n]\n",
            "[[\"#\",\".\",\".\"],[\".\",\".\",\"#\"]]\n",
            "sep=;\n\"#\";.;.;\n.;.;x;\n;;;\n",
            "#\t.\t.\n.\t.\t#\n",
        ] {
            assert_eq!(saved("b", text).as_deref(), Ok("#../..#"), "{text:?}");
        }
    }

    #[test]
    fn no_row_and_no_cell_is_dropped() {
        for (name, text, message) in [
            ("b", "# o o .\n. . . .\n", "b:1, row 1, column 2: `o` is not a cell"),
            ("b", "....\n#0..\n", "b:2, row 2, column 2: `0` is not a cell"),
            ("b", "....\n#SE.\n", "b:2, row 2, column 2: `S` is not a cell"),
            ("b", "...\n#.. # corner\n", "b:2, row 2, column 5: `c` is not a cell"),
            ("b.csv", ".,.,.\n#,.,NA\n", "b.csv:2, row 2, column 3: `N` is not a cell"),
            ("b.csv", ".,#\n,\n#,.\n", "b.csv:3: a cell is empty"),
            ("b", " ..\n.. \n", "b:2: a cell is empty"),
            ("b.csv", "X,,\n,X,\n", "b.csv:1: a cell is empty"),
            ("b.csv", "X,X\n,\n", "b.csv:2: a cell is empty"),
            ("b.csv", ".,,.\n", "b.csv:1: a cell is empty"),
            ("b", "|.| |.|\n", "b:1: a cell is empty"),
            ("b", ".. ##\n.. ..\n", "b:1: `.. ##` may be the cells of one row, or of several"),
            ("b", ". . | . .\n", "b:1: `. . | . .` may be the cells"),
            ("b", "2 2\n..\n", "b:1: the drawing has 1 row and 2 columns"),
        ] {
            let error = saved(name, text).unwrap_err();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
