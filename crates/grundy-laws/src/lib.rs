//! Finding, checking and exporting the laws of games.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.
//!
//! `positions` solves a table that grows in stages, `fit` proposes a term for it, and [`find`] keeps
//! a term only once the next stages bear it out (`support`), positions that are chosen to break it
//! do not (`aim`, `challenge`), and nor do the moves of positions too large to solve (`recurrence`).
//! [`check`] holds a user's formula against positions from the smallest up. `prove` turns a term, or
//! an automaton that it learns, into a proof. `spelling` writes a term as Python, C++ or Rust.

mod aim;
mod arithmetic;
mod challenge;
mod check;
mod compose;
mod evaluate;
mod find;
mod fit;
mod goal;
mod positions;
mod prove;
mod recurrence;
mod search;
mod spelling;
mod support;
mod surveyed;
mod value;

pub use check::{Checked, Counterexample, check};
pub use find::{Finding, Law, Subject, find, term_of};
pub use positions::Coverage;
pub use prove::{
    Comparison, Lesson, Measure, Proof, Provable, Theory, Unproved, WinningMove, compare_formulas,
    prove,
};
pub use spelling::{Language, emit, emit_automaton, formula};
