//! First-order arithmetic: what a rule file is read as, and what automata decide.
//!
//! Variables range over the naturals. The constructors fold what is plainly constant, and nothing
//! more: deciding the rest is the work of automata.

mod ast;
mod evaluate;
mod linear;
mod prop;

pub use self::ast::{BitOp, Counted, Function, Linear, Prop, Relation, Symbol, Var};
