//! Proposes proofs for all sizes. Nothing here is trusted: `grundy-proofs` checks each one.

mod describe;
mod groundwork;
mod learning;
mod prover;
mod ranking;
mod seek;

pub use self::describe::describe;
pub(crate) use self::prover::{Judgement, Prover};
pub use self::prover::{Lesson, Provable};
pub use self::seek::{Unproved, prove};
pub(crate) use self::seek::{or_out_of_time, search_for_proof};
