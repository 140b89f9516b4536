//! A picture as the contents of a file.

use std::path::Path;

use grundy_core::{Error, Result};

use crate::pixels::Pixels;
use crate::{Grid, figure, svg};

/// A format of picture.
#[derive(Clone, Copy, Debug)]
pub enum ImageFormat {
    /// Pixels.
    Png,
    /// Shapes and text, around an image of the data.
    Svg,
}

impl ImageFormat {
    /// The one that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().map(|end| end.to_string_lossy().to_lowercase()).as_deref() {
            Some("png") => Ok(Self::Png),
            Some("svg") => Ok(Self::Svg),
            _ => Err(Error::input("the name does not say what kind of picture to make")
                .at(path.display())
                .with_help("end it in .svg or .png")),
        }
    }
}

impl Grid {
    /// The picture: of the values if `values` is set and there are any.
    pub fn image(&self, format: ImageFormat, game: &str, values: bool) -> Result<Vec<u8>> {
        let scene = figure::draw(self, game, values)?;
        Ok(match format {
            ImageFormat::Png => Pixels::of(&scene)?.png(),
            ImageFormat::Svg => svg::write(&scene).into(),
        })
    }
}
