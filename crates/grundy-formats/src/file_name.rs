//! How input names a file.

use grundy_core::wording::{abridged, listed};
use grundy_core::{Error, Result};

/// `@PATH`, or `FORMAT:@PATH` to choose how a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileName<'a> {
    /// What stands before the colon.
    pub format: Option<&'a str>,
    /// What follows the `@`.
    pub path: &'a str,
}

impl<'a> FileName<'a> {
    /// The file that `text` names, if it names one.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (prefix, path) = text.split_once('@')?;
        let is_word = |word: &&str| word.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'-');
        let format =
            if prefix.is_empty() { None } else { Some(prefix.strip_suffix(':').filter(is_word)?) };
        Some(Self { format, path })
    }

    /// The format that was chosen among these, if one was.
    pub fn choice<T: Copy>(self, formats: &[(&str, T)]) -> Result<Option<T>> {
        let Some(name) = self.format else { return Ok(None) };
        let found = formats.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, format)| Some(format)).ok_or_else(|| {
            let choices = formats.iter().map(|(name, _)| format!("{name}:@FILE"));
            Error::input(format!("there is no format `{}`", abridged(name))).with_help(format!(
                "write {}",
                listed(["@FILE".into()].into_iter().chain(choices), "or")
            ))
        })
    }
}
