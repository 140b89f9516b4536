//! The evaluator's values: integers of any size, buffers and generators.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::HashMap;
use std::rc::Rc;

use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;

use crate::fault::Cause;
use crate::ir::{Checked, FunctionId, Sign as KeySign, Total};

/// A part of a key.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Letter {
    Sign(KeySign),
    Word(BigInt),
}

#[derive(Default)]
pub(super) struct Table {
    pub(super) slots: HashMap<Vec<Letter>, usize>,
    pub(super) values: Vec<Option<Vec<Value>>>,
}

#[derive(Clone)]
pub(crate) enum Value {
    Small(i64),
    Big(Rc<BigInt>),
    Buffer(Rc<RefCell<Buffer>>),
    Generator(Rc<RefCell<Frame>>),
}

/// Bytes that count as in use until this is dropped.
pub(crate) struct Charge {
    bytes: usize,
    total: Rc<Cell<usize>>,
}

impl Charge {
    pub(super) fn new(bytes: usize, total: &Rc<Cell<usize>>) -> Self {
        let mut charge = Self { bytes: 0, total: total.clone() };
        charge.add(bytes);
        charge
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn add(&mut self, bytes: usize) {
        self.bytes += bytes;
        self.total.set(self.total.get() + bytes);
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.total.set(self.total.get() - self.bytes);
    }
}

pub(crate) struct Buffer {
    pub(super) words: Vec<Value>,
    pub(super) length: usize,
    pub(super) bits: i64,
    pub(super) is_constant: bool,
    pub(super) table: Option<Box<Table>>,
    pub(super) charge: Charge,
}

/// The variables of one call.
pub(crate) struct Frame {
    pub(super) function: FunctionId,
    pub(super) vars: Vec<Value>,
    /// Where a generator stopped: the index of a statement in each block, outermost last.
    pub(super) path: Vec<usize>,
    /// A generator that has finished, or is running, gives no more.
    pub(super) is_spent: bool,
    pub(super) bits: i64,
    pub(super) _charge: Charge,
}

impl Drop for Frame {
    fn drop(&mut self) {
        // Generators can hold one another in a chain of any length.
        stacker::maybe_grow(32 << 10, 1 << 20, || self.vars.clear());
    }
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        number.to_i64().map_or_else(|| Self::Big(Rc::new(number)), Self::Small)
    }
}

impl Value {
    pub(super) fn int(&self) -> BigInt {
        match self {
            Self::Small(number) => (*number).into(),
            Self::Big(number) => (**number).clone(),
            _ => unreachable!("the types say that this is an integer"),
        }
    }

    pub(super) fn buffer(&self) -> &RefCell<Buffer> {
        match self {
            Self::Buffer(buffer) => buffer,
            _ => unreachable!("the types say that this is a buffer"),
        }
    }

    /// The word of bits of a buffer or a generator. A generator that is running has none.
    pub(super) fn bits(&self) -> Option<RefMut<'_, i64>> {
        Some(match self {
            Self::Generator(frame) => {
                RefMut::map(frame.try_borrow_mut().ok()?, |frame| &mut frame.bits)
            }
            _ => RefMut::map(self.buffer().borrow_mut(), |buffer| &mut buffer.bits),
        })
    }

    /// The integer, or the nearest that 64 bits hold.
    pub(super) fn clamped(&self) -> i64 {
        match self {
            Self::Small(number) => *number,
            _ if self.int().sign() == Sign::Minus => i64::MIN,
            _ => i64::MAX,
        }
    }

    pub(super) fn is_true(&self) -> bool {
        !matches!(self, Self::Small(0))
    }

    /// What a place in a buffer for it costs, with room to grow.
    pub(super) fn bytes(&self) -> usize {
        2 * size_of::<Self>()
            + if let Self::Big(number) = self { 64 + number.bits() as usize / 8 } else { 0 }
    }

    pub(super) fn checked(op: Checked, a: &Self, b: &Self) -> Result<Self, Cause> {
        if let (Self::Small(a), Self::Small(b)) = (a, b)
            && let Some(result) = op.on_words(*a, *b)
        {
            return Ok(Self::Small(result));
        }
        let (x, y) = (a.int(), b.int());
        match op.on_integers(&x, &y) {
            Some(result) => Ok(result.into()),
            None if op.is_undefined_for(&y) => Err(Cause::Failure([x, y])),
            None => Err(Cause::TooLarge),
        }
    }

    pub(super) fn total(op: Total, a: &Self, b: &Self) -> Self {
        if let (Self::Small(a), Self::Small(b)) = (a, b)
            && (op != Total::Add || a.checked_add(*b).is_some())
        {
            return Self::Small(op.on_words(*a, *b));
        }
        let (x, y) = (a.int(), b.int());
        match op {
            Total::And => (x & y).into(),
            Total::Or => (x | y).into(),
            Total::Xor => (x ^ y).into(),
            Total::Add => (x + y).into(),
            Total::Mix => Self::Small(
                y.iter_u64_digits().fold(a.clamped(), |code, word| op.on_words(code, word as i64)),
            ),
            _ => Self::Small(op.on_words(x.cmp(&y) as i64, 0)),
        }
    }
}
