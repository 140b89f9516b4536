//! Proofs as files: `format` writes and parses one, and `verify` checks it again from the rules.

mod format;
mod verify;

pub(crate) use self::format::{Grounds, write};
pub use self::verify::{Verification, open_certificate, verify};
