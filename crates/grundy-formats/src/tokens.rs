//! The words, quotes and brackets of a list.

use grundy_core::wording::abridged;
use grundy_core::{Error, Result};

/// A piece of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A run of characters between separators and brackets.
    Word(&'a str),
    /// What stood between quotes.
    Quoted(&'a str),
    /// `[`, `(` or `{`.
    Open(char),
    /// `]`, `)` or `}`.
    Close(char),
}

/// Whether this may stand between two items.
pub fn separates(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// Whether this opens or closes a list.
pub fn is_bracket(c: char) -> bool {
    matches!(c, '[' | ']' | '(' | ')' | '{' | '}')
}

/// The bracket that closes this one.
pub fn closing(opening: char) -> char {
    match opening {
        '[' => ']',
        '(' => ')',
        _ => '}',
    }
}

/// The tokens of a line whose items are separated by blanks, and by either commas or semicolons.
///
/// Separators may follow the last item, as they do in a spreadsheet's shorter rows. An item that is
/// missing before another is an error, since dropping it would move the others.
pub struct Tokens<'a> {
    line: &'a str,
    /// Where the last token starts and ends.
    span: (usize, usize),
    follows_item: bool,
    depth: usize,
    /// What has separated items outside all brackets.
    delimiter: Option<char>,
}

impl<'a> Tokens<'a> {
    /// The tokens of `line`.
    pub fn new(line: &'a str) -> Self {
        Self { line, span: (0, 0), follows_item: false, depth: 0, delimiter: None }
    }

    /// Where the last token is in the line.
    pub fn span(&self) -> std::ops::Range<usize> {
        self.span.0..self.span.1
    }

    /// An error at the last token, or at the end once there is no other.
    pub fn error(&self, cause: impl Into<String>) -> Error {
        let column = self.line[..self.span.0].chars().count() + 1;
        Error::input(cause).at(format_args!("`{}`, column {column}", abridged(self.line)))
    }

    /// The next token.
    pub fn read(&mut self) -> Result<Option<Token<'a>>> {
        let rest = self.line[self.span.1..].trim_start_matches(separates);
        let gap = &self.line[self.span.1..self.line.len() - rest.len()];
        self.span = (self.line.len() - rest.len(), self.line.len());
        let Some(first) = rest.chars().next() else { return Ok(None) };
        let (token, length) = match first {
            '[' | '(' | '{' => (Token::Open(first), 1),
            ']' | ')' | '}' => (Token::Close(first), 1),
            '\'' | '"' => {
                let (inside, _) = rest[1..].split_once(first).ok_or_else(|| {
                    self.error("this quote is never closed")
                        .with_help(format!("add the closing {first}"))
                })?;
                (Token::Quoted(inside), inside.len() + 2)
            }
            _ => {
                let length = rest.find(|c| separates(c) || is_bracket(c)).unwrap_or(rest.len());
                (Token::Word(&rest[..length]), length)
            }
        };
        self.span.1 = self.span.0 + length;
        match token {
            Token::Close(_) => self.depth = self.depth.saturating_sub(1),
            _ => self.check(gap)?,
        }
        self.follows_item = !matches!(token, Token::Open(_));
        self.depth += usize::from(!self.follows_item);
        Ok(Some(token))
    }

    /// Checks what stands before an item.
    fn check(&mut self, gap: &str) -> Result<()> {
        let mut delimiters = gap.chars().filter(|c| !c.is_whitespace());
        let first = delimiters.next();
        let is_missing = match self.follows_item {
            true => delimiters.next().is_some() || gap.contains("\t\t"),
            false => first.is_some(),
        };
        if is_missing {
            let help = "fill it in, with 0 for an empty heap, or take out the extra separator";
            return Err(self.error("there is an empty cell before this one").with_help(help));
        }
        match first.filter(|_| self.depth == 0) {
            Some(own) if *self.delimiter.get_or_insert(own) != own => Err(self
                .error("with semicolons as well, a comma may be a decimal point or mark thousands")
                .with_help("write whole numbers, with one kind of separator between them")),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(line: &str) -> Result<usize> {
        let mut tokens = Tokens::new(line);
        std::iter::from_fn(|| tokens.read().transpose())
            .try_fold(0, |count, token| token.map(|_| count + 1))
    }

    #[test]
    fn a_missing_item_is_not_dropped() {
        for (line, tokens) in [("1, 2 3,,", 3), ("[1,2,];'a,,b'", 5), ("\t1\t2\t\t", 2), (",,", 0)]
        {
            assert_eq!(count(line), Ok(tokens), "{line}");
        }
        for line in ["1,,2", "1, ,2", ";1", "[,1]", "1\t\t2"] {
            assert!(count(line).unwrap_err().to_string().contains("empty cell"), "{line}");
        }
        assert!(count("2,5;3").unwrap_err().to_string().contains("column 5: with semicolons"));
    }
}
