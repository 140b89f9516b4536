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
pub use file::is_png;
pub use grid::{Axis, Cell, Collector, Grid, MOST_CELLS, too_many};

impl Grid {
    /// The picture as an SVG document: of the values if `values` is set and there are any.
    pub fn svg(&self, game: &str, values: bool) -> String {
        svg::write(&figure::draw(self, game, values))
    }

    /// The same picture as a PNG file.
    pub fn png(&self, game: &str, values: bool) -> Vec<u8> {
        pixels::Pixels::of(&figure::draw(self, game, values)).png()
    }
}
