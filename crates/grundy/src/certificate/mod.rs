//! Proofs as files: `format` writes and parses one, and `verify` checks it again from the rules.
//! `smt` is the part that holds a proof by Z3, `smt_claims` makes its claims anew, and `export` gives
//! them to other solvers.

mod damage;
mod export;
mod format;
mod smt;
mod smt_claims;
mod verify;

pub use self::export::export_and_verify;
pub(crate) use self::format::{Grounds, write};
pub use self::verify::{Verification, open_certificate, verify};
