//! Choosing the positions to learn from and to test on, and solving them.
//!
//! A position here is one [`Value`](grundy_terms::Value): the record of the game's arguments.

mod alphabet;
mod coverage;
mod drawing;
mod growth;
mod oracle;
mod probes;
mod sampler;
mod shells;
mod table;
mod variants;
mod walks;

pub use self::coverage::Coverage;
pub(crate) use self::oracle::{Oracle, Reply, no_values, time_for};
pub(crate) use self::probes::{Probes, landmarks};
pub use self::sampler::{Draw, Drawn, Sampler};
pub(crate) use self::shells::{BARREN, Shells};
pub(crate) use self::table::{Sample, Table};
pub(crate) use self::variants::Variants;
pub(crate) use self::walks::volume;
