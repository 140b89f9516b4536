//! Shows that a statement about integers and rows never holds, with an SMT solver.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.
//!
//! A solver knows nothing of folds, bits or remainders by a number that varies. So each is a function
//! with no meaning, and comes with `facts` that are true of it. A [`script`] asks whether the statement
//! and those facts can all hold, and has no quantifier. If [`Z3`] says no, the statement never holds.
//! Any other answer shows nothing.

mod facts;
mod script;
mod z3;

pub use facts::{Detail, SortedRow, witnesses};
pub use script::script;
pub use z3::{Example, Z3, use_z3_at};
