//! First-order arithmetic: what a rule file is read as, and what automata or an SMT solver decide.
//!
//! Variables range over the naturals. The constructors work out what is plainly constant, and nothing
//! more: deciding the rest is the work of those.

mod ast;
mod evaluate;
mod folds;
mod linear;
mod prop;
mod rewrite;
mod rows;

pub use self::ast::{
    BitOp, Column, Counted, Fold, FoldKind, Function, Linear, Prop, Relation, Symbol, Var,
};
pub use self::evaluate::{Point, Values, With};
pub use self::folds::temporary;
pub use self::rewrite::{Filled, Rewriter};
pub use self::rows::{INDEX, Order, Row};
