//! Text that a user supplied, and where it came from.

use crate::Error;
use crate::wording::abridged;

/// Text from the command line or from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: String,
    text: String,
    is_file: bool,
    format: Option<String>,
}

impl Source {
    /// Text that was typed as part of `whole`, which messages quote.
    pub fn typed(whole: &str, text: &str) -> Self {
        Self { name: abridged(whole), text: text.into(), is_file: false, format: None }
    }

    /// The decoded contents of a file, with `\n` after each line.
    pub fn file(path: &str, text: String) -> Self {
        Self { name: path.into(), text, is_file: true, format: None }
    }

    /// Records the format that the user chose for it.
    #[must_use]
    pub fn with_format(self, format: Option<&str>) -> Self {
        Self { format: format.map(Into::into), ..self }
    }

    /// The file's path, or what was typed.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is a file, and was not typed.
    pub fn is_file(&self) -> bool {
        self.is_file
    }

    /// The format that the user chose, if any.
    pub fn format(&self) -> Option<&str> {
        self.format.as_deref()
    }

    /// Names a line, from 1, as the place of `error`.
    pub fn blame(&self, line: usize, error: Error) -> Error {
        if self.is_file {
            error.at(format_args!("{}:{line}", self.name))
        } else {
            error.at(&self.name)
        }
    }
}
