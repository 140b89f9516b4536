//! Laws as trees: what games state as theorems, and what the search for laws builds.
//!
//! A term is an integer, a truth or a row of integers. As in Python, a truth counts as 0 or 1.

use crate::definition::ResultKind;
use crate::operations::{Op, Section};

/// An expression over a game's arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// A number.
    Int(i64),
    /// `True` or `False`.
    Bool(bool),
    /// One character of a `str`, which counts as its code point.
    Character(char),
    /// The argument at this place. A set is the row of its members, rising.
    Argument(usize),
    /// The variable with this number, of an enclosing [`Each`].
    Item(usize),
    /// An operation on its operands.
    Apply(Op, Vec<Term>),
    /// A row with one result for each item of another.
    Each(Box<Each>),
}

/// A comprehension.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Each {
    /// The row that it runs over.
    pub over: Term,
    /// What it takes from each item.
    pub binding: Binding,
    /// The number of its first variable. Any others follow.
    pub first: usize,
    /// The result for one item.
    pub body: Term,
}

/// The variables of an [`Each`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// The item.
    Item,
    /// The item, and then its index.
    Numbered,
    /// So many fields, of an argument whose items are records of integers, or of a `Zip`.
    Fields(usize),
    /// The item, which is itself a row or a word.
    Line,
    /// The item, and then the result before. The row starts with a 0, and so is one longer. A result
    /// may exceed the one before only by as much as an item or a constant.
    Running,
    /// The row of the results at the children of a vertex. The results are in the order of depth, and
    /// each may exceed the sum of those only by a small constant for each child.
    Children,
}

impl Binding {
    /// How many variables it binds.
    pub fn width(self) -> usize {
        match self {
            Self::Item | Self::Line | Self::Children => 1,
            Self::Numbered | Self::Running => 2,
            Self::Fields(width) => width,
        }
    }
}

impl Each {
    /// Whether this is the number of one of its variables.
    pub fn binds(&self, number: usize) -> bool {
        (self.first..self.first + self.binding.width()).contains(&number)
    }

    /// The test that an item must pass, if there is one, and its result.
    pub fn clauses(&self) -> (Option<&Term>, &Term) {
        match &self.body {
            Term::Apply(Op::Where, parts) => (Some(&parts[0]), &parts[1]),
            body => (None, body),
        }
    }
}

impl Op {
    /// Whether it keeps what is periodic periodic, where its other operands are constants.
    pub fn is_linear_or_logical(self) -> bool {
        self.definition().is_linear
    }

    /// Whether it has a result of its own, and is not only a part of a comprehension or a list.
    pub fn stands_alone(self) -> bool {
        use Op::*;
        !matches!(self, Where | Zip | Columns | Edges | Rooted | Tuple)
    }

    /// Whether its first operand is a row.
    pub fn takes_a_row(self) -> bool {
        matches!(self.section(), Section::Reduction | Section::Transform)
    }

    /// The operation on these operands.
    pub fn of<const N: usize>(self, operands: [Term; N]) -> Term {
        Term::Apply(self, operands.into())
    }
}

impl From<i64> for Term {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl Term {
    /// An operation on this term alone.
    #[must_use]
    pub fn then(self, op: Op) -> Self {
        op.of([self])
    }

    /// An operation on this term and another.
    #[must_use]
    pub fn with(self, op: Op, other: impl Into<Self>) -> Self {
        op.of([self, other.into()])
    }

    /// The row of `body` for each item of this one, which is [`Term::Item`] 0 there.
    #[must_use]
    pub fn each(self, body: Self) -> Self {
        self.each_with(Binding::Item, body)
    }

    /// The same with other variables, from [`Term::Item`] 0 on.
    #[must_use]
    pub fn each_with(self, binding: Binding, body: Self) -> Self {
        Self::Each(Box::new(Each { over: self, binding, first: 0, body }))
    }

    /// Whether it reads this variable of a comprehension around it.
    pub fn reads(&self, number: usize) -> bool {
        match self {
            Self::Each(each) if each.binds(number) => each.over.reads(number),
            _ => *self == Self::Item(number) || self.inner().any(|inner| inner.reads(number)),
        }
    }

    /// The same with `other` in place of that variable. Nothing may bind a variable that `other` reads.
    #[must_use]
    pub fn with_item(&self, number: usize, other: &Self) -> Self {
        let replaced = |term: &Self| term.with_item(number, other);
        match self {
            Self::Item(own) if *own == number => other.clone(),
            Self::Apply(op, operands) => Self::Apply(*op, operands.iter().map(replaced).collect()),
            Self::Each(each) => {
                let body =
                    if each.binds(number) { each.body.clone() } else { replaced(&each.body) };
                Self::Each(Box::new(Each { over: replaced(&each.over), body, ..**each }))
            }
            leaf => leaf.clone(),
        }
    }

    /// Whether it reads no variable of a comprehension around it.
    pub fn is_closed(&self) -> bool {
        !self.contains(&|inner| matches!(inner, Self::Item(number) if self.reads(*number)))
    }

    /// Whether it is a row that is worked out.
    pub fn makes_a_row(&self) -> bool {
        match self {
            Self::Apply(op, _) => op.definition().result == ResultKind::Row,
            other => matches!(other, Self::Each(_)),
        }
    }

    /// A tuple of numbers.
    pub fn tuple(numbers: impl IntoIterator<Item = i64>) -> Self {
        Self::Apply(Op::Tuple, numbers.into_iter().map(Self::Int).collect())
    }

    /// Whether it is always `True` or `False`.
    pub fn is_truth(&self) -> bool {
        match self {
            Self::Bool(_) => true,
            Self::Apply(Op::Choice, operands) => operands[1..].iter().all(Self::is_truth),
            Self::Apply(op, _) => op.definition().result == ResultKind::Truth,
            Self::Int(_)
            | Self::Character(_)
            | Self::Argument(_)
            | Self::Item(_)
            | Self::Each(_) => false,
        }
    }

    /// The terms directly inside it.
    pub fn inner(&self) -> impl Iterator<Item = &Self> {
        let (operands, each): (&[Self], _) = match self {
            Self::Apply(_, operands) => (operands, None),
            Self::Each(each) => (&[], Some([&each.over, &each.body])),
            _ => (&[], None),
        };
        operands.iter().chain(each.into_iter().flatten())
    }

    /// Whether it, or any term inside it, passes the test.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.inner().any(|inner| inner.contains(test))
    }

    /// Passes every term through `change`, from the leaves up.
    #[must_use]
    pub fn rewritten(self, change: &impl Fn(Self) -> Self) -> Self {
        change(match self {
            Self::Apply(op, operands) => {
                Self::Apply(op, operands.into_iter().map(|each| each.rewritten(change)).collect())
            }
            Self::Each(each) => Self::Each(Box::new(Each {
                over: each.over.rewritten(change),
                body: each.body.rewritten(change),
                ..*each
            })),
            leaf => leaf,
        })
    }

    /// The same with these terms in place of the arguments.
    #[must_use]
    pub fn applied_to(self, arguments: &[Self]) -> Self {
        self.rewritten(&|term| match term {
            Self::Argument(place) => arguments[place].clone(),
            other => other,
        })
    }
}
