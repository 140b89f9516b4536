//! The checker of proofs for all sizes. It searches for nothing: `grundy-laws` proposes the proofs.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.
//!
//! A [`Proof`] is a domain, a law on it and a ranking. [`claims`] decides whether it holds of the
//! rules, and a [`Theory`] is one that has passed.

pub mod claims;
mod measure;
mod strategy;
mod theory;

pub use claims::Proof;
pub use measure::Measure;
pub use strategy::PartMove;
pub use theory::{Comparison, Theory, claim_of, compare_formulas, values_for};
