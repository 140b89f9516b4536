//! The words that `say` gives a move.
//!
//! A run only keeps the variables that they mention, as it keeps loop variables. The text is worked
//! out from those when a move is shown, so it cannot slow a search or stand in the way of a proof.

use grundy_core::wording::escaped;
use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;

use crate::diagnostic::Span;
use crate::fault::{Memory, character, show, watched};
use crate::ir::{Checked, Shape, Watch};

/// The longest row that a field can index, and the longest text that it can show.
const MAX_ITEMS: usize = 1 << 16;

#[derive(Debug)]
pub(crate) struct Words {
    /// The call of `say`.
    pub(crate) span: Span,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) variables: Vec<Watch>,
}

/// Plain text, or what stands in a pair of braces.
#[derive(Debug)]
pub(crate) enum Piece {
    Text(String),
    Int(BigInt),
    /// By its place in [`Words::variables`].
    Variable(usize),
    Arithmetic(Checked, Box<[Piece; 2]>),
    Index(Box<[Piece; 2]>),
}

impl Words {
    /// The text on one line, unless it is blank. A piece that has no value is `?`.
    pub(crate) fn text(&self, memory: &impl Memory) -> Option<String> {
        let shown = |piece| self.shown(piece, memory).unwrap_or_else(|| "?".into());
        let text: String = self.pieces.iter().map(shown).collect();
        Some(escaped(text.trim(), &[]).into_owned()).filter(|text| !text.is_empty())
    }

    fn shown<M: Memory>(&self, piece: &Piece, memory: &M) -> Option<String> {
        let (shape, words) = match piece {
            Piece::Text(text) => return Some(text.clone()),
            Piece::Int(_) | Piece::Arithmetic(..) => {
                return Some(self.int(piece, memory)?.to_string());
            }
            Piece::Variable(_) | Piece::Index(_) => self.stored(piece, memory)?,
        };
        Some(match shape {
            Shape::Character => character(&words[0], memory).into(),
            Shape::Str => {
                let (_, _, text) = memory.buffer(&words[0], 1, MAX_ITEMS)?;
                text.iter().map(|word| character(word, memory)).collect()
            }
            _ => show(shape, &words, memory),
        })
    }

    fn int(&self, piece: &Piece, memory: &impl Memory) -> Option<BigInt> {
        match piece {
            Piece::Int(number) => Some(number.clone()),
            Piece::Arithmetic(op, both) => {
                crate::eval::checked(*op, self.int(&both[0], memory)?, self.int(&both[1], memory)?)
            }
            _ => match self.stored(piece, memory)? {
                (Shape::Int | Shape::Bool, words) => Some(memory.int(&words[0])),
                _ => None,
            },
        }
    }

    /// The shape and the words of a variable, or of an item of one.
    fn stored<M: Memory>(&self, piece: &Piece, memory: &M) -> Option<(&Shape, Vec<M::Word>)> {
        let ((shape, words), index) = match piece {
            Piece::Variable(place) => {
                let watch = &self.variables[*place];
                return Some((&watch.shape, watched(watch, memory)));
            }
            Piece::Index(both) => (self.stored(&both[0], memory)?, self.int(&both[1], memory)?),
            _ => return None,
        };
        let place_among = |length: usize| {
            let place = if index.sign() == Sign::Minus { &index + length } else { index.clone() };
            place.to_usize().filter(|&place| place < length.min(MAX_ITEMS))
        };
        let (item, start, words) = match shape {
            Shape::Record(fields) => {
                let place = place_among(fields.len())?;
                (&fields[place], fields[..place].iter().map(Shape::width).sum(), words)
            }
            _ => {
                let (item, width) = shape.item().map(|item| (item, item.width()))?;
                let start = place_among(memory.buffer(&words[0], width, 0)?.1)? * width;
                (item, start, memory.buffer(&words[0], width, start + width)?.2)
            }
        };
        Some((item, words.into_iter().skip(start).take(item.width()).collect()))
    }
}
