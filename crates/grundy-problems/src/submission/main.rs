//! What the main function has in common in every language.

use grundy_codegen::{Code, Language};
use grundy_core::wording::abridged;
use grundy_core::{Error, Kind, Outcome, Result};

use crate::arguments::Binding;
use crate::expression::{Expression, in_python, is_name};
use crate::file::Problem;
use crate::layout::Entry;

/// What the writer of each language works from.
pub(super) struct Main<'a> {
    pub(super) problem: &'a Problem,
    pub(super) binding: &'a Binding,
    pub(super) law: &'a Code,
    pub(super) language: Language,
    /// Each name of the input, and its variable.
    pub(super) names: Vec<(&'a str, String)>,
    /// Whether numbers outside rows and records need 128 bits.
    pub(super) is_wide: bool,
}

pub(super) fn only_python(cause: impl Into<String>) -> Error {
    Error::input(cause).with_help("use --emit python")
}

impl Main<'_> {
    pub(super) fn variable<'s>(&'s self, name: &'s str) -> &'s str {
        self.names.iter().find(|(own, _)| *own == name).map_or(name, |(_, variable)| variable)
    }

    /// The variables of the fields that a record keeps.
    pub(super) fn kept(&self, entry: &Entry) -> Vec<String> {
        entry
            .fields()
            .iter()
            .filter(|field| !field.is_length)
            .map(|field| self.variable(&field.name).into())
            .collect()
    }

    /// The law's arguments, each as `pass` writes its variable.
    pub(super) fn arguments(&self, pass: impl Fn(&str, &Kind) -> String) -> String {
        let argument = |(place, kind): &(usize, Kind)| {
            pass(self.variable(&self.problem.layout.entries[*place].name), kind)
        };
        self.binding.0.iter().map(argument).collect::<Vec<_>>().join(", ")
    }

    /// The words for a loss, for a draw if the law has any, and for a win.
    pub(super) fn words(&self) -> Option<(&str, Option<&str>, &str)> {
        let word = |outcome| self.problem.output.word(outcome);
        Some((
            word(Outcome::Loss)?,
            word(Outcome::Draw).filter(|_| self.law.has_draws),
            word(Outcome::Win)?,
        ))
    }

    /// A count in the language.
    pub(super) fn count(&self, count: &Expression) -> Result<String> {
        let is_python = self.language == Language::Python;
        if let Some(constant) = count.as_constant() {
            return Ok(constant.to_string());
        }
        let python = in_python(&count.text);
        let (mut text, mut rest) = (String::new(), &*python);
        while !rest.is_empty() {
            let is_word = |c: char| c.is_alphanumeric() || c == '_';
            let length = match rest.find(|c| !is_word(c)) {
                Some(0) if rest.starts_with("**") || rest.starts_with("//") => 2,
                Some(0) => rest.chars().next().map_or(1, char::len_utf8),
                end => end.unwrap_or(rest.len()),
            };
            let token;
            (token, rest) = rest.split_at(length);
            text += &match token {
                "//" if !is_python => " / ".into(),
                "+" | "-" | "*" | "%" | "//" => format!(" {token} "),
                _ if is_name(token) && !rest.starts_with('(') => self.variable(token).into(),
                _ if is_python
                    || token.bytes().all(|c| c.is_ascii_digit() || b"()".contains(&c)) =>
                {
                    token.into()
                }
                "**" if text == "2" && is_name(rest) => {
                    return Ok(format!("(1 << {})", self.variable(rest)));
                }
                _ => {
                    return Err(only_python(format!(
                        "the count `{}` is more than plain arithmetic",
                        abridged(&count.text)
                    )));
                }
            };
        }
        Ok(text)
    }
}

pub(super) fn indented(lines: &str) -> String {
    lines.lines().map(|line| format!("    {line}\n")).collect()
}
