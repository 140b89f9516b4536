//! Laws as trees of operations, and their values at small positions.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.

mod arithmetic;
pub mod compose;
mod evaluate;
mod term;
mod value;

pub use arithmetic::{binary, unary};
pub use evaluate::{Interpreter, MOST_ITEMS};
pub use term::{Binding, Each, Op, Term};
pub use value::{Extent, Value, is_number, is_plain, kind_at};
