//! The checker of proofs for all sizes. It searches for nothing: `grundy-laws` proposes the proofs.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.
//!
//! A [`Proof`] is a domain, a law on it and a ranking. [`claims`] decides whether it holds of the
//! rules, and a [`Theory`] is one that has passed. Those are for automata, and [`smt`] has the same for
//! an SMT solver. [`Proved`] is a law that either has shown to hold.

pub mod claims;
mod measure;
mod proved;
pub mod smt;
mod strategy;
mod theory;

pub use claims::Proof;
pub use measure::Measure;
pub use proved::Proved;
pub use strategy::{PartMove, VisitMove};
pub use theory::{Comparison, Theory, claim_of, compare_formulas, values_for};
