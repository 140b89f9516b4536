//! The library, as a program would use it.

mod budgets;
mod built_in_rules;
mod checks;
mod classic_games;
mod engines;
mod false_laws;
mod laws;
mod progress;
mod proofs;
mod proved_answers;
mod smt_proofs;
mod sums;
