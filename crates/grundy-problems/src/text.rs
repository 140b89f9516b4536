//! An input as text: reading it, and writing it.

use std::fmt::Write;
use std::io::Read;

use grundy_core::wording::{abridged, counted};
use grundy_core::{Budget, Datum, Error, Reservation, Result};
use grundy_formats::Lines;
use num_bigint::BigInt;

use crate::file::Problem;
use crate::layout::{Case, Entry};
use crate::ranges::Bounds;
use crate::walk::Source;

/// What an item takes, with the copies that are made to answer it.
const BYTES_PER_ITEM: usize = 4 * size_of::<Datum>();

/// The cases of an input, each checked against the constraints. Line breaks count as blanks.
pub struct Cases<'a> {
    problem: &'a Problem,
    name: &'a str,
    tokens: Tokens<'a>,
    /// How many cases there are, once that is read, and how many have been given.
    total: Option<u64>,
    given: u64,
}

struct Tokens<'a> {
    lines: Lines<'a>,
    line: String,
    /// Where the rest of the line starts, and the number of the line of the last token.
    start: usize,
    last: usize,
    held: Reservation,
    budget: &'a Budget,
}

impl Tokens<'_> {
    fn next(&mut self) -> Result<Option<&str>> {
        while self.line[self.start..].trim_start().is_empty() {
            let number = self.lines.number() + 1;
            let Some(line) = self.lines.read(self.budget).inspect_err(|_| self.last = number)?
            else {
                return Ok(None);
            };
            line.clone_into(&mut self.line);
            self.start = 0;
        }
        let rest = self.line[self.start..].trim_start();
        let token = rest.split(char::is_whitespace).next().unwrap_or(rest);
        (self.start, self.last) = (self.line.len() - rest.len() + token.len(), self.lines.number());
        self.held.grow(BYTES_PER_ITEM + 4 * token.len(), self.budget)?;
        Ok(Some(token))
    }

    fn required(&mut self, what: &dyn Fn() -> String) -> Result<&str> {
        self.next()?.ok_or_else(|| {
            Error::input(format!("the input ends before {}", what()))
                .with_help("check the counts in it, and `input` and `many` in the problem file")
        })
    }

    fn integer(&mut self, what: &dyn Fn() -> String) -> Result<BigInt> {
        let token = self.required(what)?;
        let is_plain = !token.contains('_') && token.len() <= grundy_core::number::MAX_DIGITS;
        let number = token
            .parse::<i64>()
            .map(Into::into)
            .ok()
            .or_else(|| is_plain.then(|| token.parse().ok())?);
        number.ok_or_else(|| {
            Error::input(format!(
                "`{}` is not a whole number, as {} must be",
                abridged(token),
                what()
            ))
            .with_help("write it in digits, or check `input` and `many` in the problem file")
        })
    }
}

fn noun(entry: &Entry) -> String {
    format!("{}`{}`", if entry.count.is_some() { "an item of " } else { "" }, entry.name)
}

impl Source for Tokens<'_> {
    const REPAIRS: bool = false;

    fn number(&mut self, entry: &Entry, _: &Bounds) -> Result<BigInt> {
        self.integer(&|| noun(entry))
    }

    fn word(&mut self, entry: &Entry, _: &Bounds, _: &[char]) -> Result<String> {
        self.required(&|| noun(entry)).map(Into::into)
    }
}

impl<'a> Cases<'a> {
    /// Messages call the input `name`.
    pub fn new(
        problem: &'a Problem,
        input: impl Read + 'a,
        name: &'a str,
        budget: &'a Budget,
    ) -> Self {
        let (lines, line, held) = (Lines::new(input), String::new(), Reservation::default());
        let tokens = Tokens { lines, line, start: 0, last: 1, held, budget };
        Self { problem, name, tokens, total: problem.most_cases.is_none().then_some(1), given: 0 }
    }

    /// The next case. An input that goes on after its last case is an error in place of that case.
    pub fn read(&mut self) -> Result<Option<Case>> {
        self.case()
            .map_err(|error| error.at(format_args!("{}, line {}", self.name, self.tokens.last)))
    }

    /// Gives back the memory of the cases so far.
    pub fn release(&mut self) {
        self.tokens.held = Reservation::default();
    }

    fn case(&mut self) -> Result<Option<Case>> {
        let total = match self.total {
            Some(total) => total,
            None => u64::try_from(self.tokens.integer(&|| "the number of cases".into())?).map_err(
                |_| {
                    Error::input("the number of cases is out of range")
                        .with_help("check `many` in the problem file")
                },
            )?,
        };
        let (budget, is_due) = (self.tokens.budget, self.given < total);
        let case =
            is_due.then(|| self.problem.layout.walk(&mut self.tokens, &[], budget)).transpose()?;
        (self.total, self.given) = (Some(total), self.given + u64::from(is_due));
        if self.given == total
            && let Some(token) = self.tokens.next()?
        {
            return Err(Error::input(format!(
                "`{}` follows the input's {}",
                abridged(token),
                counted(total, "case")
            ))
            .with_help("check the counts in it, and `input` and `many` in the problem file"));
        }
        Ok(case)
    }
}

impl Problem {
    /// The input that has these cases. Without `many` there must be one.
    pub fn input<'c>(&self, cases: impl ExactSizeIterator<Item = &'c Case>) -> String {
        let mut text = self.most_cases.map(|_| format!("{}\n", cases.len())).unwrap_or_default();
        for case in cases {
            write_entries(&self.layout.entries, case, &mut text);
        }
        text
    }
}

fn write_entries<'d>(
    entries: &[Entry],
    values: impl IntoIterator<Item = &'d Datum>,
    text: &mut String,
) {
    for (place, (entry, value)) in entries.iter().zip(values).enumerate() {
        for item in value.as_list().unwrap_or(std::slice::from_ref(value)) {
            if !entry.fields().is_empty() {
                write_entries(entry.fields(), entry.expanded(item, place).iter().flatten(), text);
                continue;
            }
            text.extend((!text.is_empty() && !text.ends_with('\n')).then_some(' '));
            let _ = if let Datum::Str(word) = item {
                text.write_str(word)
            } else {
                write!(text, "{item}")
            };
        }
        text.extend(entry.ends_line.then_some('\n'));
    }
}
