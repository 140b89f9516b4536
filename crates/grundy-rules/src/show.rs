//! Shows what a reader's variables hold: in a message, and in the words of a move.

use grundy_core::Datum;
use grundy_core::wording::{abridged, escaped};
use num_bigint::{BigInt, Sign};
use num_traits::{ToPrimitive, Zero};

use crate::diagnostic::Span;
use crate::ir::{Flavour, Piece, Site, Tag, Ty, Watch, Words};
use crate::stream::BITS;

/// How many items of a collection are shown.
const MAX_SHOWN: usize = 24;
/// The longest row that a field can index, and the longest text that it can show.
const MAX_ITEMS: usize = 1 << 16;

/// A reader's loop variables and buffers.
pub(crate) trait Memory {
    type Word;

    fn watch(&self, slot: u32) -> Self::Word;
    fn int(&self, word: &Self::Word) -> BigInt;
    /// A buffer's bits and length, and up to `most` words of its items.
    fn buffer(
        &self,
        word: &Self::Word,
        width: usize,
        most: usize,
    ) -> Option<(i64, usize, Vec<Self::Word>)>;
}

/// The loop variables at a site, each as `k = 4`.
pub(crate) fn loop_variables(site: &Site, memory: &impl Memory) -> Vec<String> {
    site.watches.iter().map(|watch| format!("{} = {}", watch.name, shown(watch, memory))).collect()
}

pub(crate) fn shown(watch: &Watch, memory: &impl Memory) -> String {
    abridged(show(&watch.ty, &watched(watch, memory), memory))
}

fn watched<M: Memory>(watch: &Watch, memory: &M) -> Vec<M::Word> {
    watch.slots().map(|slot| memory.watch(slot)).collect()
}

fn character<M: Memory>(word: &M::Word, memory: &M) -> char {
    memory.int(word).to_u32().and_then(char::from_u32).unwrap_or('?')
}

fn show<M: Memory>(ty: &Ty, words: &[M::Word], memory: &M) -> String {
    let character = |word| character(word, memory);
    let (item, [open, close]) = match ty {
        Ty::Int | Ty::IntOrBool => return memory.int(&words[0]).to_string(),
        Ty::Bool => return Datum::Bool(!memory.int(&words[0]).is_zero()).to_string(),
        Ty::Float => return show_float(memory.int(&words[0]).to_i64().unwrap_or_default()),
        Ty::Number { .. } => {
            let held = match memory.int(&words[1]).to_u8() {
                Some(tag) if tag == Tag::Float as u8 => Ty::Float,
                Some(tag) if tag == Tag::Bool as u8 => Ty::Bool,
                _ => Ty::Int,
            };
            return show(&held, words, memory);
        }
        Ty::Optional(inner) if !memory.int(&words[0]).is_zero() => {
            return show(inner, &words[1..], memory);
        }
        Ty::None | Ty::Optional(_) => return "None".into(),
        Ty::Character => return Datum::Str(character(&words[0]).into()).to_string(),
        Ty::Collection(Flavour::Str, _) => {
            let (_, _, text) = memory.buffer(&words[0], 1, 1000).unwrap_or_default();
            return Datum::Str(text.iter().map(character).collect()).to_string();
        }
        Ty::Record(fields) => return format!("({})", show_each(fields, words, memory).join(", ")),
        Ty::Collection(flavour, entry) if ty.is_dict_or_view() => {
            let flavour = if ty.is_dict() { Flavour::Dict } else { *flavour };
            return show_dict(flavour, entry, &words[0], memory);
        }
        Ty::Collection(Flavour::List | Flavour::Deque, item) => (item, ['[', ']']),
        Ty::Collection(_, item) => (item, if ty.is_set() { ['{', '}'] } else { ['(', ')'] }),
        _ => return "?".into(),
    };
    let width = item.width();
    let (bits, length, words) =
        memory.buffer(&words[0], width, MAX_SHOWN * width).unwrap_or_default();
    let small = (0..BITS).filter(|bit| bits >> bit & 1 == 1 && ty.is_set());
    let mut items: Vec<_> =
        words.chunks_exact(width.max(1)).map(|words| show(item, words, memory)).collect();
    let negatives = items.iter().take_while(|item| item.starts_with('-')).count();
    items.splice(negatives..negatives, small.map(|bit| bit.to_string()));
    items.extend((length > MAX_SHOWN).then(|| "...".into()));
    format!("{open}{}{close}", items.join(", "))
}

/// As Python writes it, which gives an exponent a sign and at least two digits.
fn show_float(bits: i64) -> String {
    let text = format!("{:?}", f64::from_bits(bits as u64));
    match text
        .split_once('e')
        .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
    {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => text,
    }
}

fn show_each<M: Memory>(fields: &[Ty], mut words: &[M::Word], memory: &M) -> Vec<String> {
    let field = |ty: &Ty| show(ty, words.split_off(..ty.width()).unwrap_or_default(), memory);
    fields.iter().map(field).collect()
}

fn show_dict<M: Memory>(flavour: Flavour, entry: &Ty, dict: &M::Word, memory: &M) -> String {
    let (fields, width) =
        (if let Ty::Record(all) = entry { &all[..2] } else { &[] }, entry.width());
    let (_, length, words) = memory.buffer(dict, width, MAX_ITEMS * width).unwrap_or_default();
    let is_present = |entry: &&[M::Word]| memory.int(&entry[width - 3]).sign() != Sign::Minus;
    let mut entries = words.chunks_exact(width.max(1)).filter(is_present);
    let item = |entry| match (flavour, show_each(fields, entry, memory)) {
        (Flavour::Dict, pair) => pair.join(": "),
        (Flavour::Items, pair) => format!("({})", pair.join(", ")),
        (_, mut pair) => pair.swap_remove(usize::from(flavour == Flavour::Values)),
    };
    let mut items: Vec<_> = entries.by_ref().take(MAX_SHOWN).map(item).collect();
    items.extend((entries.next().is_some() || length > MAX_ITEMS).then(|| "...".into()));
    match flavour {
        Flavour::Dict => format!("{{{}}}", items.join(", ")),
        view => format!("dict_{}([{}])", format!("{view:?}").to_lowercase(), items.join(", ")),
    }
}

/// Where in the file a move comes from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub(crate) span: Span,
    /// The line of its `yield`.
    pub line: usize,
    /// The loop variables there, each as `k = 4`.
    pub variables: Vec<String>,
    /// What `say` calls it.
    pub words: Option<String>,
}

impl Origin {
    pub(crate) fn new(site: &Site, line: usize, memory: &impl Memory) -> Self {
        let words = site.words.as_ref().and_then(|words| words.text(memory));
        let variables = loop_variables(site, memory);
        Self { span: site.span.unwrap_or_default(), line, variables, words }
    }
}

impl Words {
    /// The text on one line, unless it is blank. A piece that has no value is `?`.
    fn text(&self, memory: &impl Memory) -> Option<String> {
        let shown = |piece| self.shown(piece, memory).unwrap_or_else(|| "?".into());
        let text: String = self.pieces.iter().map(shown).collect();
        Some(escaped(text.trim(), &[]).into_owned()).filter(|text| !text.is_empty())
    }

    fn shown<M: Memory>(&self, piece: &Piece, memory: &M) -> Option<String> {
        let (ty, words) = match piece {
            Piece::Text(text) => return Some(text.clone()),
            Piece::Int(_) | Piece::Arithmetic(..) => {
                return Some(self.int(piece, memory)?.to_string());
            }
            Piece::Variable(_) | Piece::Index(_) => self.stored(piece, memory)?,
        };
        Some(match ty {
            Ty::Character => character(&words[0], memory).into(),
            Ty::Collection(Flavour::Str, _) => {
                let (_, _, text) = memory.buffer(&words[0], 1, MAX_ITEMS)?;
                text.iter().map(|word| character(word, memory)).collect()
            }
            _ => show(ty, &words, memory),
        })
    }

    fn int(&self, piece: &Piece, memory: &impl Memory) -> Option<BigInt> {
        match piece {
            Piece::Int(number) => Some(number.clone()),
            Piece::Arithmetic(op, both) => {
                op.on_integers(&self.int(&both[0], memory)?, &self.int(&both[1], memory)?)
            }
            _ => match self.stored(piece, memory)? {
                (ty, words) if ty.is_int() => Some(memory.int(&words[0])),
                _ => None,
            },
        }
    }

    /// The ty and the words of a variable, or of an item of one.
    fn stored<M: Memory>(&self, piece: &Piece, memory: &M) -> Option<(&Ty, Vec<M::Word>)> {
        let ((ty, words), index) = match piece {
            Piece::Variable(place) => {
                let watch = &self.variables[*place];
                return Some((&watch.ty, watched(watch, memory)));
            }
            Piece::Index(both) => (self.stored(&both[0], memory)?, self.int(&both[1], memory)?),
            _ => return None,
        };
        let place_among = |length: usize| {
            let place = if index.sign() == Sign::Minus { &index + length } else { index.clone() };
            place.to_usize().filter(|&place| place < length.min(MAX_ITEMS))
        };
        let (item, start, words) = match ty {
            Ty::Record(fields) => {
                let place = place_among(fields.len())?;
                (&fields[place], fields[..place].iter().map(Ty::width).sum(), words)
            }
            _ => {
                let (item, width) =
                    ty.item().filter(|_| !ty.is_set()).map(|item| (item, item.width()))?;
                let start = place_among(memory.buffer(&words[0], width, 0)?.1)? * width;
                (item, start, memory.buffer(&words[0], width, start + width)?.2)
            }
        };
        Some((item, words.into_iter().skip(start).take(item.width()).collect()))
    }
}
