//! The variables that a move shows, as they stand on one path, and then at given counters.

use std::collections::BTreeMap;

use grundy_core::logic::{Linear, Values};
use num_bigint::BigInt;

use super::state::{Form, State, Value};
use crate::ir::{Checked, Piece, Site, Ty, Watch, Words};
use crate::show::{Memory, Origin};

/// A word that leads to more words than this is not kept, since each clause has its own copy.
const MAX_WORDS: usize = 256;

/// A word, with all that it refers to.
#[derive(Clone, Debug)]
enum Word<N> {
    Int(N),
    /// Its bits, its length and its words.
    Buffer(i64, usize, Vec<Self>),
}

impl Word<Linear> {
    fn of(value: &Value, state: &State, room: &mut usize) -> Option<Self> {
        *room = room.checked_sub(1)?;
        Some(match value {
            Value::Lost(_) | Value::Xor(..) => return None,
            Value::Int(number) => Self::Int((**number).clone()),
            Value::Buffer(buffer) => {
                let buffer = state.heap.get(*buffer).filter(|own| own.form == Form::Known)?;
                let words = buffer.words.iter().map(|word| Self::of(word, state, room));
                Self::Buffer(buffer.bits, buffer.length, words.collect::<Option<_>>()?)
            }
        })
    }

    fn at(&self, values: &dyn Values) -> Option<Word<BigInt>> {
        Some(match self {
            Self::Int(number) => Word::Int(number.at(values)?),
            Self::Buffer(bits, length, words) => {
                let words = words.iter().map(|word| word.at(values));
                Word::Buffer(*bits, *length, words.collect::<Option<_>>()?)
            }
        })
    }
}

/// The site of a move, and those of its watch slots whose words are known.
#[derive(Clone, Debug)]
pub(super) struct Watched {
    site: Site,
    pub(super) line: usize,
    slots: Vec<(u32, Word<Linear>)>,
}

/// A piece of the words of a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Phrase {
    /// Plain text.
    Text(String),
    /// A number.
    Number(Linear),
}

impl Watched {
    /// The words of `say`, unless they have more than numbers.
    pub(super) fn said(&self) -> Option<Vec<Phrase>> {
        let Words { pieces, variables, .. } = &**self.site.words.as_ref()?;
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => Some(Phrase::Text(text.clone())),
            _ => self.linear(piece, variables).map(Phrase::Number),
        };
        pieces.iter().map(piece).collect()
    }

    /// Those, or else the loop variables by name.
    pub(super) fn phrase(&self) -> Vec<Phrase> {
        let known =
            self.site.watches.iter().filter_map(|watch| Some((&watch.name, self.number(watch)?)));
        let named = known.enumerate().flat_map(|(place, (name, number))| {
            [
                Phrase::Text(format!("{}{name} = ", if place > 0 { ", " } else { "" })),
                Phrase::Number(number),
            ]
        });
        self.said().unwrap_or_else(|| named.collect())
    }

    pub(super) fn new(site: &Site, line: usize, state: &State) -> Self {
        let mentioned = site.words.iter().flat_map(|words| &words.variables);
        let slots =
            site.watches.iter().chain(mentioned).flat_map(Watch::slots).filter_map(|slot| {
                let mut room = MAX_WORDS;
                Some((slot, Word::of(&state.watches[slot as usize], state, &mut room)?))
            });
        Self { site: site.clone(), line, slots: slots.collect() }
    }

    pub(super) fn shown_numbers(&self) -> Vec<Linear> {
        match &self.site.words {
            Some(words) => words
                .pieces
                .iter()
                .filter_map(|piece| self.linear(piece, &words.variables))
                .collect(),
            None => self.site.watches.iter().filter_map(|watch| self.number(watch)).collect(),
        }
    }

    fn number(&self, watch: &Watch) -> Option<Linear> {
        match (&watch.ty, self.slots.iter().find(|(slot, _)| *slot == watch.slot)?) {
            (Ty::Int | Ty::IntOrBool, (_, Word::Int(number))) => Some(number.clone()),
            _ => None,
        }
    }

    fn linear(&self, piece: &Piece, variables: &[Watch]) -> Option<Linear> {
        let (op, both) = match piece {
            Piece::Variable(place) => return self.number(&variables[*place]),
            Piece::Int(number) => return Some(number.clone().into()),
            Piece::Arithmetic(op, both) => (op, both),
            Piece::Text(_) | Piece::Index(_) => return None,
        };
        let (a, b) = (self.linear(&both[0], variables)?, self.linear(&both[1], variables)?);
        match (op, a.known().cloned(), b.known().cloned()) {
            (Checked::Add, ..) => Some(a + b),
            (Checked::Subtract, ..) => Some(a - b),
            (Checked::Multiply, Some(factor), _) => Some(b.times(factor)),
            (Checked::Multiply, _, Some(factor)) => Some(a.times(factor)),
            _ => None,
        }
    }

    /// It leaves out a loop variable that is not known, and words that mention such a variable.
    pub(super) fn origin(&self, values: &dyn Values) -> Origin {
        let known = self.slots.iter().filter_map(|(slot, word)| Some((*slot, word.at(values)?)));
        let known = Known(known.collect());
        let is_known = |watch: &Watch| watch.slots().all(|slot| known.0.contains_key(&slot));
        let site = Site {
            watches: self.site.watches.iter().filter(|watch| is_known(watch)).cloned().collect(),
            words: self.site.words.clone().filter(|words| words.variables.iter().all(is_known)),
            ..self.site.clone()
        };
        Origin::new(&site, self.line, &known)
    }
}

struct Known(BTreeMap<u32, Word<BigInt>>);

impl Memory for Known {
    type Word = Word<BigInt>;

    fn watch(&self, slot: u32) -> Self::Word {
        self.0[&slot].clone()
    }

    fn int(&self, word: &Self::Word) -> BigInt {
        if let Word::Int(number) = word { number.clone() } else { BigInt::ZERO }
    }

    fn buffer(
        &self,
        word: &Self::Word,
        _: usize,
        most: usize,
    ) -> Option<(i64, usize, Vec<Self::Word>)> {
        let Word::Buffer(bits, length, words) = word else { return None };
        Some((*bits, *length, words.iter().take(most).cloned().collect()))
    }
}
