//! Contest problems: a game under the constraints of a problem file, and the verbs that only those have.

mod built_in;
mod constrained;
mod heaps;
mod open;
mod verbs;

pub use self::built_in::Judge;
pub(crate) use self::constrained::{Challenge, Constrained, Constraints};
pub(crate) use self::open::{Programs, names_a_program};
