//! Proofs whose claims an SMT solver decides.
//!
//! A [`SmtProof`] is text, as in a certificate. Its `claims` put the law on the `parts` that each move
//! leaves, or for a function into its `recurrence`. An [`SmtTheory`] is a proof whose claims all hold.
//! With `lengths`, they speak only of short rows, and no theory comes of that.

mod claims;
mod judge;
mod lengths;
mod names;
mod parts;
mod proof;
mod recurrence;
mod theory;

pub use self::claims::{Claim, Demand, Stated, law_after, needs_values};
pub use self::judge::{Flaw, Judge, Script};
pub use self::lengths::AtLengths;
pub use self::proof::{SmtProof, Witness};
pub use self::recurrence::{has_calls, with_law};
pub use self::theory::SmtTheory;
