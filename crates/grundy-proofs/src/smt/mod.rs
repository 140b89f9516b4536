//! Proofs whose claims an SMT solver decides.
//!
//! A [`SmtProof`] is text, in the `syntax` of a certificate. Its `claims` put the law on the `parts`
//! that each move leaves, and an [`SmtTheory`] is a proof whose claims all hold.

mod claims;
mod parts;
mod python;
mod syntax;
mod theory;

pub use self::claims::{Claim, Demand, SmtProof, Witness, needs_values};
pub use self::python::in_python;
pub use self::syntax::{Expression, TARGET};
pub use self::theory::{Flaw, Judge, Script, SmtTheory};
