//! What the reading of a recursive function gives, and what it keeps on the way.

use std::rc::Rc;

use grundy_core::logic::{Linear, Prop, Row, Var};

use super::state::{Buffer, Value};
use crate::ir::FunctionId;

/// What a function gives, in terms of its calls.
#[derive(Clone, Debug)]
pub struct Recurrence {
    /// What each `Function::Call` stands for.
    pub calls: Vec<Call>,
    /// What the outer function returns, with a bool as 0 or 1.
    pub answer: Linear,
    /// Where it returns `None` instead.
    pub gives_none: Prop,
    /// Whether it ever returns a bool.
    pub gives_truths: bool,
    /// What the recursive function returns.
    pub result: Linear,
    /// Whether that is a bool.
    pub is_truth: bool,
    /// Whether the ints among its own parameters may be negative.
    pub is_signed: bool,
    /// The formula for the arguments that are valid, unless all are.
    pub given: Option<String>,
}

/// The position that a call asks about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// The variables that the symbol's operands stand for.
    pub rounds: Vec<Var>,
    /// Its numbers.
    pub numbers: Vec<Linear>,
    /// Its rows.
    pub rows: Vec<Row>,
}

/// What is known of the recursive function so far.
pub(super) struct Recursion {
    pub(super) function: FunctionId,
    pub(super) is_signed: bool,
    pub(super) calls: Vec<Call>,
    /// The boxes that it gets, and all the buffers as they were at its first call.
    pub(super) captured: Option<(Vec<Value>, Vec<Rc<Buffer>>)>,
    /// Whether the position has the arguments of the outer function.
    pub(super) has_arguments: bool,
}
