//! A row of any length, as a function of its index.

use super::{Column, Linear, Prop, Rewriter, Var};

/// The variable that a [`Row`] is a function of.
pub const INDEX: Var = 1 << 30;

/// What is known of the order of a row that is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Nothing.
    Any,
    /// No item is below the one before, as in a bag.
    Rising,
    /// Each is above it, as in a set.
    Strict,
}

impl Order {
    /// What that says of an item and a later one.
    pub fn between(self, earlier: Linear, later: Linear) -> Prop {
        match self {
            Self::Any => Prop::Const(true),
            Self::Rising => Prop::at_most(earlier, later),
            Self::Strict => Prop::less(earlier, later),
        }
    }
}

/// An item for each index below `span` that is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// How many indices it has. It is never negative.
    pub span: Linear,
    /// Whether it has an item for [`INDEX`].
    pub is_kept: Prop,
    /// The numbers of that item.
    pub fields: Vec<Linear>,
    /// Whether the items are in some other order than that of the indices.
    pub is_shuffled: bool,
}

impl Row {
    /// One that is given, with its fields in these columns.
    pub fn given(length: Linear, columns: impl IntoIterator<Item = Column>) -> Self {
        let fields = columns.into_iter().map(|column| Linear::var(INDEX).item_of(column)).collect();
        Self { span: length, is_kept: Prop::Const(true), fields, is_shuffled: false }
    }

    /// One with no items, which would have so many numbers each.
    pub fn empty(width: usize) -> Self {
        Self { fields: vec![0.into(); width], ..Self::given(0.into(), []) }
    }

    /// One with just this item.
    pub fn single(fields: Vec<Linear>) -> Self {
        Self { fields, ..Self::given(1.into(), []) }
    }

    /// The one with these numbers, of which each item has so many.
    pub fn listed(numbers: &[Linear], width: usize) -> Self {
        if numbers.is_empty() {
            return Self::empty(width);
        }
        let field = |first: usize| {
            let column = Vec::from_iter(numbers[first..].iter().step_by(width).cloned());
            Linear::var(INDEX).entry_of(&column)
        };
        let fields = (0..width).map(field).collect();
        Self { fields, ..Self::given((numbers.len() / width).into(), []) }
    }

    /// The same with some pieces replaced.
    #[must_use]
    pub fn rewritten(&self, by: &mut dyn Rewriter) -> Self {
        Self {
            span: self.span.rewritten(by),
            is_kept: self.is_kept.rewritten(by),
            fields: self.fields.iter().map(|field| field.rewritten(by)).collect(),
            is_shuffled: self.is_shuffled,
        }
    }

    /// How many of its items below an index are equal to this one.
    pub fn copies(&self, item: &[Linear], below: Linear) -> Linear {
        let is_a_copy = |index: Linear| {
            let pairs = self.item(&index).into_iter().zip(item.iter().cloned());
            Prop::all(pairs.map(|(a, b)| Prop::equal(a, b)).chain([self.keeps(&index)]))
        };
        match below.known().and_then(|own| u8::try_from(own).ok()).filter(|&count| count <= 4) {
            Some(count) => (0..count).map(|index| Linear::truth(is_a_copy(index.into()))).sum(),
            None => Linear::count(below, is_a_copy),
        }
    }

    /// Whether an index names the item at that place.
    pub fn is_indexed(&self) -> bool {
        self.is_kept == Prop::Const(true) && !self.is_shuffled
    }

    /// How many items it has.
    pub fn length(&self) -> Linear {
        match self.is_kept {
            Prop::Const(true) => self.span.clone(),
            _ => Linear::count(self.span.clone(), |index| self.keeps(&index)),
        }
    }

    /// Whether it has an item for an index below its span.
    pub fn keeps(&self, index: &Linear) -> Prop {
        self.is_kept.substituted(INDEX, index)
    }

    /// Whether it has an item for a natural.
    pub fn has(&self, index: &Linear) -> Prop {
        Prop::all([Prop::less(index.clone(), self.span.clone()), self.keeps(index)])
    }

    /// The numbers of the item for an index.
    pub fn item(&self, index: &Linear) -> Vec<Linear> {
        self.fields.iter().map(|field| field.substituted(INDEX, index)).collect()
    }

    /// Its items, and then those of another.
    #[must_use]
    pub fn followed_by(&self, other: &Self) -> Self {
        if self.span == 0.into() {
            return other.clone();
        }
        let index = Linear::var(INDEX);
        let (is_own, later) =
            (Prop::less(index.clone(), self.span.clone()), index - self.span.clone());
        let field = |(own, other): (&Linear, _)| Linear::choice(is_own.clone(), own.clone(), other);
        let is_whole = [self, other].iter().all(|row| row.is_kept == Prop::Const(true));
        Self {
            span: self.span.clone() + other.span.clone(),
            fields: self.fields.iter().zip(other.item(&later)).map(field).collect(),
            is_kept: match is_whole {
                true => Prop::Const(true),
                false => Prop::choice(is_own, self.is_kept.clone(), other.keeps(&later)),
            },
            is_shuffled: self.is_shuffled || other.is_shuffled,
        }
    }

    /// The same with another item for an index.
    #[must_use]
    pub fn with_item(&self, index: &Linear, item: Vec<Linear>) -> Self {
        let is_there = Prop::equal(Linear::var(INDEX), index.clone());
        let field = |(new, old): (_, &Linear)| Linear::choice(is_there.clone(), new, old.clone());
        Self { fields: item.into_iter().zip(&self.fields).map(field).collect(), ..self.clone() }
    }
}
