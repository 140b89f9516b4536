//! Pictures of tables. A `grid` collects the rows, a `figure` lays them out as a `scene`, and that is
//! written as `svg` or drawn as `pixels`.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.

mod colours;
mod figure;
mod file;
mod grid;
mod pixels;
mod scene;
mod svg;

pub use colours::{Colour, outcome_colour, value_colour};
pub use file::ImageFormat;
pub use grid::{Axis, Cell, Collector, Grid, MAX_CELLS, too_many};
