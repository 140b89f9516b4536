//! The syntax of the subset: its tree, its parser, and one rewriting of it.

mod nesting;
mod ruff;
mod streams;
mod tree;

pub(crate) use self::ruff::{parse, parse_lambda};
pub(crate) use self::streams::streamed;
pub(crate) use self::tree::*;
