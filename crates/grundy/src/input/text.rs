//! Whole files and streams, as text.

use std::fs::File;
use std::io::Read;

use grundy_core::wording::abridged;
use grundy_core::{Budget, Error, Reservation, Result, Source};
use grundy_formats::{Lines, too_large, unreadable};

/// Reads a whole text file of at most `most` bytes.
pub(crate) fn read_file(path: &str, most: usize, budget: &Budget) -> Result<Source> {
    if !budget.reads_files() {
        return Err(Error::input("no file is read here")
            .at(abridged(path))
            .with_help("write it out in full, or use the command line"));
    }
    if path.is_empty() {
        return Err(Error::input("`@` is not followed by a file")
            .with_help("write the path straight after it, as in @moves.txt"));
    }
    if std::path::Path::new(path).is_dir() {
        return Err(Error::input("this is a directory").at(path).with_help("name a file in it"));
    }
    read_text(path, File::open(path).map_err(|error| unreadable(error).at(path))?, most, budget)
}

/// Reads a whole stream, which messages call `name`.
pub(crate) fn read_text(
    name: &str,
    input: impl Read,
    most: usize,
    budget: &Budget,
) -> Result<Source> {
    let mut lines = Lines::new(input);
    let (mut text, mut held) = (String::new(), Reservation::default());
    loop {
        let line = match lines.read(budget) {
            Ok(Some(line)) => line,
            Ok(None) => return Ok(Source::file(name, text)),
            Err(error) => return Err(error.at(format_args!("{name}:{}", lines.number()))),
        };
        if text.len() + line.len() >= most {
            return Err(too_large("file", most).at(name));
        }
        // The text may double as it grows, and whoever reads it makes more of it.
        if held.bytes() < 8 * (text.len() + line.len() + 1) {
            held.grow(8 * (line.len() + 1) + text.len() / 16, budget)
                .map_err(|error| error.at(name))?;
        }
        text.extend([line, "\n"]);
    }
}
