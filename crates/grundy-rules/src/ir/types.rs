//! The types of values, which inference works out and the IR keeps.

use std::sync::Arc;

use grundy_core::Kind;

use crate::diagnostic::Name;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Ty {
    /// No value: the items of a collection that stays empty.
    #[default]
    Never,
    None,
    /// 0 for `None`, and 1, 2 and 3 for `WIN`, `LOSS` and `DRAW`.
    Verdict,
    Bool,
    Int,
    /// An int on some paths and a bool on others, which only `str` can tell apart.
    IntOrBool,
    Float,
    /// A number whose type varies, as its word and a [`Tag`].
    Number {
        may_be_float: bool,
    },
    /// `None` or a value of this type, as a word that is 0 for `None`, and then the value's.
    Optional(Arc<Ty>),
    /// Values of different types, of which only the truth is kept.
    Truth,
    /// A str of one character, as its code point.
    Character,
    /// Start, stop and step.
    Range,
    /// A tuple of fixed length, spread over words.
    Record(Fields),
    /// Any number of items of one type.
    Collection(Flavour, Arc<Ty>),
    /// A collection that can change, while inference may still widen the type of its items. It is
    /// a [`Ty::Collection`] in a finished program.
    Open(Flavour, Cell),
    /// Positions of this type: so many spread over words, or else a buffer of them.
    Sum(Option<usize>, Arc<Ty>),
    /// A call of a generator that has not begun, as its arguments. A loop over it inlines it.
    Pending(Closure, Fields),
    Function(Closure),
    /// A function that has its first arguments already, as a method has its owner.
    Bound(Closure, Fields),
    Module(&'static str),
    /// A name that may be imported but is no value here, such as `typing.List`.
    Foreign(Name),
    /// A class of the file, by its number, and an instance of one. Neither has any state.
    Class(usize),
    Object(usize),
    /// The class of a named tuple.
    Shape(Names),
}

/// What a [`Ty::Number`] holds.
#[derive(Clone, Copy)]
pub(crate) enum Tag {
    Int,
    Bool,
    Float,
}

pub(crate) type Names = Arc<[Name]>;

/// The types in a tuple of fixed length.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fields {
    types: Arc<[Ty]>,
    /// Their names, in a named tuple.
    pub(crate) names: Option<Names>,
}

impl Fields {
    pub(crate) fn named(self, names: Option<Names>) -> Self {
        Self { names, ..self }
    }

    /// Other types under the same names.
    pub(crate) fn map(&self, change: impl FnMut(&Ty) -> Ty) -> Self {
        self.iter().map(change).collect::<Self>().named(self.names.clone())
    }
}

impl std::ops::Deref for Fields {
    type Target = [Ty];

    fn deref(&self) -> &[Ty] {
        &self.types
    }
}

impl FromIterator<Ty> for Fields {
    fn from_iter<I: IntoIterator<Item = Ty>>(types: I) -> Self {
        Self { types: types.into_iter().collect(), names: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Flavour {
    Tuple,
    /// A tuple in rising order. Inference takes it for any tuple, as Python does.
    Bag,
    Str,
    List,
    /// Its bits count its changes.
    Deque,
    /// A list on some paths and a tuple or a range on others, so it may only be read.
    Sequence,
    Set,
    Frozenset,
    /// A set on some paths and a frozenset on others.
    AnySet,
    /// Its items are entries: a key, a value, and three ints that `prelude/dicts.py` describes.
    Dict,
    Counter,
    /// A `defaultdict`, with what makes its values.
    Defaulting(Closure),
    /// The three views of a dict, each of which is the dict's own buffer.
    Keys,
    Values,
    Items,
    /// A generator with a frame of its own. Every other flavour is held in a buffer.
    Generator,
}

/// Where inference keeps the type of some items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell(pub(crate) usize);

/// A function, and the scope whose variables it sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Closure {
    pub(crate) def: usize,
    pub(crate) scope: Option<Key>,
}

/// Names a scope, or another point of a file, in the same way in every pass of inference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key(pub(crate) u32);

impl Ty {
    pub(crate) fn str() -> Self {
        Self::collection(Flavour::Str, Self::Character)
    }

    pub(crate) fn collection(flavour: Flavour, item: Self) -> Self {
        Self::Collection(flavour, Arc::new(item))
    }

    /// The type that holds an annotated kind, with `bag` as the flavour of a bag.
    pub(crate) fn of_kind(kind: &Kind, bag: Flavour) -> Self {
        let of = |kind: &Kind| Self::of_kind(kind, bag);
        match kind {
            Kind::Natural | Kind::Signed | Kind::Pool => Self::Int,
            Kind::Bool => Self::Bool,
            Kind::Str => Self::str(),
            Kind::Bag => Self::collection(bag, Self::Int),
            Kind::Row(item) => Self::collection(Flavour::Tuple, of(item)),
            Kind::Set(item) => Self::collection(Flavour::Frozenset, of(item)),
            Kind::Record(fields) => Self::Record(fields.iter().map(of).collect()),
        }
    }

    pub(crate) fn flavour(&self) -> Option<Flavour> {
        match self {
            Self::Collection(flavour, _) | Self::Open(flavour, _) => Some(*flavour),
            _ => None,
        }
    }

    /// Whether it is a collection of one of these flavours.
    pub(crate) fn is(&self, flavours: &[Flavour]) -> bool {
        self.flavour().is_some_and(|own| flavours.contains(&own))
    }

    /// The type of its items, unless that is still open.
    pub(crate) fn item(&self) -> Option<&Self> {
        if let Self::Collection(_, item) | Self::Sum(_, item) = self { Some(item) } else { None }
    }

    pub(crate) fn is_int(&self) -> bool {
        matches!(self, Self::Bool | Self::Int | Self::IntOrBool)
    }

    pub(crate) fn is_number(&self) -> bool {
        self.is_int() || matches!(self, Self::Float | Self::Number { .. })
    }

    pub(crate) fn may_be_float(&self) -> bool {
        matches!(self, Self::Float | Self::Number { may_be_float: true })
    }

    /// What it is when it is not `None`.
    pub(crate) fn present(&self) -> &Self {
        if let Self::Optional(inner) = self { inner } else { self }
    }

    pub(crate) fn is_dict(&self) -> bool {
        matches!(self.flavour(), Some(Flavour::Dict | Flavour::Counter | Flavour::Defaulting(_)))
    }

    pub(crate) fn is_str(&self) -> bool {
        matches!(self, Self::Character | Self::Collection(Flavour::Str, _))
    }

    pub(crate) fn is_set(&self) -> bool {
        self.is(&[Flavour::Set, Flavour::Frozenset, Flavour::AnySet])
    }

    pub(crate) fn is_dict_or_view(&self) -> bool {
        self.is_dict() || self.is(&[Flavour::Keys, Flavour::Values, Flavour::Items])
    }

    pub(crate) fn is_tuple(&self) -> bool {
        matches!(self, Self::Record(_) | Self::Collection(Flavour::Tuple | Flavour::Bag, _))
    }

    pub(crate) fn is_sequence(&self) -> bool {
        self.is_str()
            || self.is_tuple()
            || self.is(&[Flavour::List, Flavour::Deque, Flavour::Sequence])
    }

    /// Whether it has a `len`.
    pub(crate) fn is_sized(&self) -> bool {
        self.is_sequence() || self.is_buffer() || *self == Self::Range
    }

    pub(crate) fn is_buffer(&self) -> bool {
        self.flavour().is_some_and(|flavour| flavour != Flavour::Generator)
    }

    pub(crate) fn is_changeable(&self) -> bool {
        self.is(&[Flavour::List, Flavour::Deque, Flavour::Set]) || self.is_dict_or_view()
    }

    /// Whether it is, or may be, a collection that can change.
    pub(crate) fn is_unhashable(&self) -> bool {
        self.is_changeable() || self.is(&[Flavour::Sequence, Flavour::AnySet])
    }

    pub(crate) fn is_generator(&self) -> bool {
        matches!(self, Self::Pending(..)) || self.is(&[Flavour::Generator])
    }

    /// Whether its one word refers to a buffer or a frame.
    pub(crate) fn is_reference(&self) -> bool {
        matches!(self, Self::Collection(..) | Self::Open(..) | Self::Sum(None, _))
    }

    /// Whether it, or any type inside it that is not open, passes the test.
    pub(crate) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || matches!(self, Self::Record(all) if all.iter().any(|each| each.any(test)))
            || matches!(self, Self::Optional(inner) if inner.any(test))
            || self.item().is_some_and(|item| item.any(test))
    }

    fn for_each_word(&self, visit: &mut dyn FnMut(&Self)) {
        match self {
            Self::Never
            | Self::None
            | Self::Function(_)
            | Self::Module(_)
            | Self::Foreign(_)
            | Self::Class(_)
            | Self::Object(_)
            | Self::Shape(_) => {}
            Self::Number { .. } => (0..2).for_each(|_| visit(&Self::Int)),
            Self::Optional(inner) => {
                visit(&Self::Bool);
                inner.for_each_word(visit);
            }
            Self::Range => (0..3).for_each(|_| visit(&Self::Int)),
            Self::Record(all) | Self::Pending(_, all) | Self::Bound(_, all) => {
                all.iter().for_each(|field| field.for_each_word(visit))
            }
            Self::Sum(Some(parts), part) => (0..*parts).for_each(|_| part.for_each_word(visit)),
            _ => visit(self),
        }
    }

    /// The type of each word that holds a value.
    pub(crate) fn words(&self) -> Vec<Self> {
        let mut words = Vec::new();
        self.for_each_word(&mut |word| words.push(word.clone()));
        words
    }

    pub(crate) fn width(&self) -> usize {
        let mut width = 0;
        self.for_each_word(&mut |_| width += 1);
        width
    }

    /// The same type, with no knowledge of which of its numbers are bools.
    pub(crate) fn blurred(&self) -> Self {
        match self {
            Self::Record(fields) => Self::Record(fields.map(Self::blurred)),
            Self::Collection(flavour, item) => Self::collection(*flavour, item.blurred()),
            _ if self.is_int() => Self::IntOrBool,
            _ => self.clone(),
        }
    }

    /// Whether Python could find values of the two types equal.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        if let (Self::Optional(inner), plain) | (plain, Self::Optional(inner)) = (self, other) {
            return *plain == Self::None || inner.is_like(plain);
        }
        let is_deque = |ty: &Self| ty.is(&[Flavour::Deque]);
        let is_list = |ty: &Self| ty.is(&[Flavour::List, Flavour::Sequence]);
        let is_tuple = |ty: &Self| ty.is_tuple() || ty.is(&[Flavour::Sequence]);
        let is_verdict = |ty: &Self| matches!(ty, Self::None | Self::Verdict);
        let kinds: [fn(&Self) -> bool; 8] = [
            Self::is_number,
            Self::is_str,
            Self::is_set,
            Self::is_dict,
            is_deque,
            is_list,
            is_tuple,
            is_verdict,
        ];
        kinds.iter().any(|is| is(self) && is(other))
            || std::mem::discriminant(self) == std::mem::discriminant(other)
                && !self.is_buffer()
                && !other.is_buffer()
    }
}
