//! Pictures of tables. A `grid` collects the rows, and a `figure` lays them out as `svg`, around an
//! image of the data. `resvg` makes a PNG of that.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.

mod colours;
mod figure;
mod file;
mod grid;
mod pixels;
mod svg;

pub use colours::{Colour, outcome_colour, value_colour};
pub use file::ImageFormat;
pub use grid::{Axis, Cell, Collector, Grid, MAX_CELLS, Span, too_many};
