//! A stream of naturals, as contest problems give their input.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;

use grundy_core::wording::{abridged, listed};
use grundy_core::{Budget, Datum, Error, Reservation, Result, Ticker, number};
use grundy_formats::comments::before_comment;
use grundy_formats::{Lines, Token, Tokens, thousands};

/// The naturals of a stream, between blanks, commas and brackets. Each may have a name, as on
/// LeetCode: `Input: n = 7, moves = [1,3]`.
pub(crate) struct Numbers<'a> {
    lines: Lines<'a>,
    budget: &'a Budget,
    line: String,
    /// The words of `line` that are still to come. An `=` is a word of its own.
    words: VecDeque<Range<usize>>,
    held: Reservation,
    ticker: Ticker,
    last_line: usize,
}

impl<'a> Numbers<'a> {
    pub(crate) fn new(input: impl Read + 'a, budget: &'a Budget) -> Self {
        Self {
            lines: Lines::new(input),
            budget,
            line: String::new(),
            words: VecDeque::new(),
            held: Reservation::default(),
            ticker: Ticker::default(),
            last_line: 1,
        }
    }

    pub(crate) fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// The line of the last number.
    pub(crate) fn place(&self) -> String {
        format!("line {}", self.last_line)
    }

    /// The next number. If the input names it, the name must be one of `names`, unless there are none.
    pub(crate) fn next(&mut self, names: &[&str]) -> Result<Option<Datum>> {
        self.read(names).map_err(|error| error.at(format_args!("line {}", self.lines.number())))
    }

    /// Whether the input gives the next number one of these names.
    pub(crate) fn is_next_named(&mut self, names: &[&str]) -> Result<bool> {
        self.fill().map_err(|error| error.at(format_args!("line {}", self.lines.number())))?;
        Ok(self.name().is_some_and(|name| is_among(name, names)))
    }

    fn word(&self, place: usize) -> Option<&str> {
        self.words.get(place).map(|word| &self.line[word.clone()])
    }

    fn name(&self) -> Option<&str> {
        self.word(0).filter(|_| self.word(1) == Some("="))
    }

    fn read(&mut self, names: &[&str]) -> Result<Option<Datum>> {
        self.fill()?;
        if let Some(name) = self.name() {
            if !names.is_empty() && !is_among(name, names) {
                let due = listed(names.iter().map(|name| format!("`{name}`")), "or");
                return Err(Error::input(format!("{due} is due here, not `{}`", abridged(name)))
                    .with_help("use the problem's own names, or give the numbers alone"));
            }
            self.words.drain(..2);
            // The value may be on the next line.
            self.fill()?;
        }
        let Some(word) = self.words.pop_front() else { return Ok(None) };
        self.last_line = self.lines.number();
        let number = number::natural(&self.line[word])?;
        self.ticker.tick(number.bits() as usize / 32 + 1, self.budget)?;
        Ok(Some(number.into()))
    }

    /// Reads lines until there is a word, or the input ends.
    fn fill(&mut self) -> Result<()> {
        while self.words.is_empty() {
            let Some(line) = self.lines.read(self.budget)? else { return Ok(()) };
            let line = before_comment(line).trim();
            let line = line.strip_prefix("Input:").unwrap_or(line);
            thousands::refuse_likely(line)?;
            // A word takes at least two bytes of the line, or is an `=`.
            self.held.resize(line.len() * (2 + size_of::<Range<usize>>()), self.budget)?;
            self.line = line.replace('=', " = ");
            let mut tokens = Tokens::new(&self.line);
            while let Some(token) = tokens.read()? {
                if let Token::Word(word) | Token::Quoted(word) = token {
                    let start = word.as_ptr().addr() - self.line.as_ptr().addr();
                    self.words.push_back(start..start + word.len());
                }
            }
        }
        Ok(())
    }
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(&name.replace('_', "")))
}
