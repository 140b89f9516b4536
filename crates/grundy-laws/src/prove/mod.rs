//! Proposes proofs for all sizes. Nothing here is trusted: `grundy-proofs` checks each one.

mod describe;
mod groundwork;
mod learning;
mod prover;
mod ranking;
mod reasons;
mod smt;

pub use self::describe::describe;
pub(crate) use self::prover::{Judgement, Prover};
pub use self::prover::{Lesson, Provable};
pub(crate) use self::smt::SmtProver;
