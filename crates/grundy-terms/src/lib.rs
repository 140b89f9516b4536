//! Laws as trees of operations, and their values at small positions.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.

mod arithmetic;
pub mod bound;
pub mod compose;
mod definition;
mod evaluate;
mod operations;
mod rows;
pub mod syntax;
mod term;
mod tree;
mod value;

pub use definition::{Definition, ResultKind};
pub use evaluate::{Interpreter, MAX_ITEMS};
pub use operations::{Op, binary, unary};
pub use term::{Binding, Each, Term};
pub use tree::Tree;
pub use value::{Extent, Value, is_number, is_plain, kind_at};
