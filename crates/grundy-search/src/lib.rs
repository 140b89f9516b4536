//! Engines that solve any game, and the interface through which every verb reaches a game.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.

mod checkpoint;
mod labels;
mod memo;
mod notation;
mod packed;
mod pruned;
mod questions;
mod retrograde;
mod search;
mod solver;
mod table;
mod walk;

pub use checkpoint::{Checkpoint, Resumable};
pub use labels::{Label, Periodicity, RareValues, Survey, Theorem};
pub use notation::{Files, Notation};
pub use packed::{
    FIRST_RESULT, Features, GridView, MAX_DIMENSIONS, MoveSink, PackedGame, PackedMove,
    PackedSearch, Scan, ScanGoal, Wanted, packed_moves, packed_parts,
};
pub use pruned::{DOUBLING, Decomposing, Piece, Pruned, Sums};
pub use retrograde::MoveGraph;
pub use search::Search;
pub use solver::{
    FindMove, GameSolver, Method, Move, Moves, Position, Sequel, Verdict, Want, count_rows,
    first_move, scan_moves_to_value, scan_winning_moves, tabulate_each, tabulate_one,
};
pub use table::{Row, RowSink, TableQuery, Tally};
