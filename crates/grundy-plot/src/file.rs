//! A picture as the contents of a file.

use std::path::Path;
use std::sync::Arc;

use grundy_core::{Error, Result};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, fontdb};

use crate::pixels::{Pixels, SCALE, no_memory};
use crate::{Grid, figure};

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
        let svg = figure::draw(self, game, values)?;
        Ok(match format {
            ImageFormat::Png => rendered(&svg)?.png(),
            ImageFormat::Svg => svg.into(),
        })
    }
}

fn rendered(svg: &str) -> Result<Pixels> {
    let image_rendering = usvg::ImageRendering::OptimizeSpeed;
    let options = usvg::Options { image_rendering, ..Default::default() };
    let font = &usvg::FontdbResolver::new(|| {
        let mut fonts = fontdb::Database::new();
        for font in [dejavu::sans_mono::regular(), dejavu::sans_mono::bold()] {
            fonts.load_font_source(fontdb::Source::Binary(Arc::new(font)));
        }
        fonts
    });
    let resolvers = usvg::Resolvers { font, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &options, &resolvers).expect("a figure is valid SVG");
    let mut pixels = Pixels::new(tree.size().width().into(), tree.size().height().into())?;
    let mut canvas =
        Pixmap::new(pixels.width as u32, pixels.height as u32).ok_or_else(no_memory)?;
    resvg::render(&tree, Transform::from_scale(SCALE as f32, SCALE as f32), &mut canvas.as_mut());
    for (colour, pixel) in pixels.colours.iter_mut().zip(canvas.pixels()) {
        *colour = [pixel.red(), pixel.green(), pixel.blue()];
    }
    Ok(pixels)
}
