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
    origins: Vec<Origin>,
}

/// Where a stretch of a text was copied from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// Its first byte in the text.
    pub start: usize,
    /// What messages call its own file.
    pub file: String,
    /// Its first line there, from 1.
    pub line: usize,
}

impl Source {
    /// Text that was typed as part of `whole`, which messages quote.
    pub fn typed(whole: &str, text: &str) -> Self {
        Self { is_file: false, ..Self::file(&abridged(whole), text.into()) }
    }

    /// The decoded contents of a file, with `\n` after each line.
    pub fn file(path: &str, text: String) -> Self {
        Self { name: path.into(), text, is_file: true, format: None, origins: Vec::new() }
    }

    /// The same, with other text.
    #[must_use]
    pub fn with_text(self, text: String) -> Self {
        Self { text, ..self }
    }

    /// Records that it was put together from other files, whose lines messages should name. Each
    /// stretch, in order, has its first line here, its file, and its first line there.
    #[must_use]
    pub fn with_origins(mut self, stretches: Vec<(usize, String, usize)>) -> Self {
        let start = |line: usize| self.text.split_inclusive('\n').take(line.saturating_sub(1));
        let origin =
            |(here, file, line)| Origin { start: start(here).map(str::len).sum(), file, line };
        self.origins = stretches.into_iter().map(origin).collect();
        self
    }

    /// The origin of the stretch that has this byte.
    pub fn origin(&self, at: usize) -> Origin {
        let copied = self.origins.iter().rfind(|origin| origin.start <= at).cloned();
        copied.unwrap_or_else(|| Origin { start: 0, file: self.name.clone(), line: 1 })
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
