//! What is known on one path through a program.

use std::rc::Rc;

use grundy_core::logic::{self, Linear, Prop, Row};

use super::refusal::Loop;
use crate::diagnostic::Span;
use crate::ir::{Action, FunctionId, Label, Var};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Value {
    /// It is not known, since it depends on a path or a round that was not kept apart.
    Lost(Blame),
    Int(Rc<Linear>),
    Buffer(usize),
    /// The xor of this number over a collection of any length; or whether that is 0 (`true`), or is
    /// not (`false`).
    Xor(Rc<Linear>, Option<bool>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Buffer {
    pub(super) form: Form,
    pub(super) words: Vec<Value>,
    pub(super) length: usize,
    pub(super) bits: i64,
    pub(super) row: Option<Rc<Row>>,
    /// Whether it is a set whose row may have a member more than once.
    pub(super) has_repeats: bool,
}

impl Buffer {
    pub(super) fn hidden() -> Rc<Self> {
        Rc::new(Self { form: Form::Hidden, ..Self::default() })
    }
}

/// What one round of a loop adds to a buffer from before it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Write {
    pub(super) buffer: usize,
    pub(super) action: Action,
    pub(super) numbers: Vec<Linear>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    /// The words are all its items.
    #[default]
    Known,
    /// It has any length, and the words are one item that stands for each.
    Spread,
    /// It has any length, and its row says all about it.
    Row,
    /// The words are the arguments of a generator that has not begun.
    Generator(FunctionId),
    /// Nothing may look at it.
    Hidden,
}

/// The arguments of a run on a collection of any length.
#[derive(Default)]
pub(super) struct Inputs {
    pub(super) words: Vec<Value>,
    /// Which of the words is the collection.
    pub(super) collection: usize,
    pub(super) item: Vec<Value>,
}

/// The variables that a statement sets, each with whether it seems to be needed afterwards.
pub(super) type Uses = Vec<(usize, bool)>;

pub(super) const LOST: Value = Value::Lost(Blame(None));

/// The loop that lost a value, if one did. It is only for the message, so all are equal.
#[derive(Clone, Copy, Debug, Eq)]
pub(super) struct Blame(pub(super) Option<(Loop, Span)>);

impl PartialEq for Blame {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl From<Linear> for Value {
    fn from(number: Linear) -> Self {
        Self::Int(Rc::new(number))
    }
}

/// One path.
#[derive(Clone, Default)]
pub(super) struct State {
    /// What holds on it.
    pub(super) facts: Vec<Rc<Prop>>,
    pub(super) vars: Vec<Value>,
    pub(super) heap: Vec<Rc<Buffer>>,
    pub(super) watches: Vec<Value>,
    /// The words that have been put, and the parts of the move being made.
    pub(super) words: Vec<Linear>,
    pub(super) parts: Vec<Vec<Linear>>,
    /// The same for rows. Each that is put comes after so many words.
    pub(super) put_rows: Vec<(usize, Row)>,
    pub(super) part_rows: Vec<Vec<Row>>,
    pub(super) writes: Vec<Write>,
    pub(super) taken: logic::Var,
    /// The counters that `_choose` has made, each with a number that it is below.
    pub(super) choices: Vec<(logic::Var, Linear)>,
}

/// How a path leaves a block early.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Exit {
    Break(Label),
    Return(Vec<Value>),
}

pub(super) type Exits = Vec<(Exit, State)>;

impl State {
    /// All that holds on it after its first few facts.
    pub(super) fn since(&self, facts: usize) -> Prop {
        Prop::all(self.facts[facts..].iter().map(|fact| (**fact).clone()))
    }

    /// The path on which this holds too, unless that plainly cannot be.
    pub(super) fn given(mut self, fact: Prop) -> Option<Self> {
        match self.decided(&fact) {
            Some(holds) => return holds.then_some(self),
            None => self.facts.push(Rc::new(fact)),
        }
        Some(self)
    }

    pub(super) fn decided(&self, prop: &Prop) -> Option<bool> {
        if let Prop::Const(holds) = prop {
            return Some(*holds);
        }
        let opposite = !prop.clone();
        self.facts
            .iter()
            .find_map(|fact| (**fact == *prop || **fact == opposite).then(|| **fact == *prop))
    }

    /// The same, also where a comparison follows plainly from one other.
    pub(super) fn implied(&self, prop: &Prop) -> Option<bool> {
        let follows = |prop: &Prop| {
            let Prop::AtMostZero(own) = prop else { return false };
            self.facts.iter().any(|fact| match &**fact {
                Prop::AtMostZero(known) => (known.clone() - own.clone()).is_natural(),
                _ => false,
            })
        };
        self.decided(prop)
            .or_else(|| follows(prop).then_some(true))
            .or_else(|| follows(&!prop.clone()).then_some(false))
    }

    pub(super) fn has_put_the_same(&self, other: &Self) -> bool {
        (&self.words, &self.parts, self.taken) == (&other.words, &other.parts, other.taken)
            && (&self.put_rows, &self.part_rows) == (&other.put_rows, &other.part_rows)
            && self.choices == other.choices
    }

    pub(super) fn allocate(&mut self, buffer: Rc<Buffer>) -> Value {
        self.heap.push(buffer);
        Value::Buffer(self.heap.len() - 1)
    }

    pub(super) fn set(&mut self, vars: &[Var], values: impl IntoIterator<Item = Value>) {
        vars.iter().zip(values).for_each(|(var, value)| self.vars[var.0 as usize] = value);
    }
}
