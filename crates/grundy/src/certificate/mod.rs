//! Proofs as files: `format` writes and parses one, and `verify` checks it again from the rules.
//! `automata` and `smt` are the parts that hold a proof, and `function` the one that names a brute force.
//! `smt_claims` makes the claims for Z3 anew, and `export` gives claims to other solvers or to `check.py`.

mod automata;
mod damage;
mod export;
mod format;
mod function;
mod smt;
mod smt_claims;
mod verify;

pub use self::export::export_and_verify;
pub(crate) use self::format::{Grounds, write};
pub use self::verify::{Verification, open_certificate, verify};
