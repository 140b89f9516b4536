//! Proposes proofs for all sizes. Nothing here is trusted: `grundy-proofs` checks each one.

mod describe;
mod groundwork;
mod learning;
mod prover;
mod ranking;
mod reasons;
mod smt;
mod terms;

pub use self::describe::describe;
pub(crate) use self::prover::{Judgement, Prover};
pub use self::prover::{Lesson, Provable};
pub use self::smt::explain::{Reasoning, explain};
pub(crate) use self::smt::{SmtProver, proved_up_to};
