//! A position or some ranges as a front end received them: text, data, or some of each.

use std::fmt;

use grundy_core::{Datum, Kind, Signature};
use num_bigint::BigInt;

/// One of the things that a user gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// Any number of words, as on the command line.
    Typed(String),
    /// One value.
    Value(Datum),
    /// The integers from the first to the last, which is not less.
    Span(BigInt, BigInt),
}

impl Piece {
    /// The value at a place in a position. A string is typed words, unless the game has text there.
    pub(crate) fn of(value: Datum, place: usize, signature: &Signature) -> Self {
        let parameter = match &signature.parameters[..] {
            // The items of a lone collection need no brackets.
            [only] if only.kind != Kind::Str => Some(only),
            all => all.get(place),
        };
        let is_text = !signature.has_notation && parameter.is_some_and(|each| each.kind.has_text());
        match value {
            Datum::Str(words) if !is_text => Self::Typed(words),
            value => Self::Value(value),
        }
    }
}

/// Some pieces, between two stretches of typed text.
#[derive(Clone, Copy, Debug)]
pub struct Given<'a> {
    pub(crate) head: &'a str,
    pub(super) pieces: &'a [Piece],
    pub(super) tail: &'a str,
}

impl<'a> From<&'a str> for Given<'a> {
    fn from(head: &'a str) -> Self {
        Self { head, pieces: &[], tail: "" }
    }
}

impl<'a> From<&'a [Piece]> for Given<'a> {
    fn from(pieces: &'a [Piece]) -> Self {
        Self { head: "", pieces, tail: "" }
    }
}

impl<'a> Given<'a> {
    /// The same, with a piece of typed text at its start made the head.
    pub(super) fn trimmed(mut self) -> Self {
        while let ("", [Piece::Typed(head), pieces @ ..]) = (self.head.trim_start(), self.pieces) {
            self = Self { head, pieces, ..self };
        }
        Self { head: self.head.trim_start(), ..self }
    }

    /// Each stretch of typed text.
    pub(super) fn texts(self) -> impl Iterator<Item = &'a str> {
        self.parts().map(|part| part.head).filter(|text| !text.is_empty())
    }

    /// Each word between blanks, and each piece of data.
    pub(crate) fn words(self) -> impl Iterator<Item = Self> {
        self.parts().flat_map(|part| {
            let words = part.head.split_whitespace().map(Self::from);
            words.chain(part.pieces.chunks(1).map(Self::from))
        })
    }

    /// Each stretch of typed text as a head alone, and each piece of data as the only one.
    fn parts(self) -> impl Iterator<Item = Self> {
        let pieces = self.pieces.chunks(1).map(|piece| Self::from(piece).trimmed());
        [self.head.into()].into_iter().chain(pieces).chain([self.tail.into()])
    }

    pub(crate) fn to_pieces(self) -> Vec<Piece> {
        let [head, tail] = [self.head, self.tail].map(|text| [Piece::Typed(text.into())]);
        [&head, self.pieces, &tail].concat()
    }
}

/// As it would be typed.
impl fmt::Display for Given<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |part: Self| match part.pieces {
            [Piece::Value(value)] => value.to_string(),
            [Piece::Span(first, last)] => format!("{first}..{last}"),
            _ => part.head.trim().into(),
        };
        let words: Vec<_> = self.parts().map(word).filter(|word| !word.is_empty()).collect();
        f.write_str(&words.join(" "))
    }
}
