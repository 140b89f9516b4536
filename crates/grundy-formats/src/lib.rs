//! The pieces that every reader of text shares: decoding, comments, CSV and lists.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.
//!
//! A reader chooses one grammar for a whole file. What that grammar leaves over is an error with
//! its line, and so is text that has two readings: nothing is skipped or guessed at.

pub mod comments;
mod file_name;
mod lines;
pub mod numbers;
pub mod sheet;
pub mod thousands;
mod tokens;

pub use file_name::FileName;
pub use lines::{Lines, MAX_BYTES, too_large, unreadable};
pub use tokens::{Token, Tokens, closing, is_bracket, separates};
