//! Engines that solve any game, and the interface through which every verb reaches a game.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.

mod checkpoint;
mod erased;
mod labels;
mod memo;
mod notation;
mod packed;
mod position;
mod pruned;
mod questions;
mod retrograde;
mod search;
mod solver;
mod table;
mod user_rules;
mod verdict;
mod visit;
mod walk;

pub use checkpoint::{Checkpoint, Resumable};
pub use erased::{AnyMove, AnyPosition, AnySolver, Erased};
pub use labels::{Label, Periodicity, RareValues, Survey, Theorem, Theorems};
pub use notation::{Files, Notation};
pub use packed::{
    FIRST_RESULT, Features, GridView, MAX_DIMENSIONS, MoveSink, PackedGame, PackedMove,
    PackedSearch, Scan, ScanGoal, Wanted, packed_moves, packed_parts,
};
pub use position::{Move, Moves, Position, Uncompared};
pub use pruned::{DOUBLING, Decomposing, Piece, Pruned, Sums};
pub use retrograde::MoveGraph;
pub use search::Search;
pub use solver::{GameSolver, MoveHint, Profile, scan_moves, tabulate_each, tabulate_one};
pub use table::{Row, RowSink, TableQuery, Tables, Tally, count_rows};
pub use user_rules::{Sequel, UserRules};
pub use verdict::{Method, Target, Verdict, Want};
pub use visit::{Visit, first_of, offer};
