//! Images, a scene drawn as one, and PNG.

use grundy_core::{Error, ErrorKind, Result};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use crate::colours::{Colour, PAPER};
use crate::scene::{Anchor, Area, CHARACTER, Item, SCALE, Scene};

pub(crate) struct Pixels {
    pub(crate) width: usize,
    pub(crate) height: usize,
    colours: Vec<Colour>,
}

fn in_pixels(points: f64) -> usize {
    (points * SCALE).round() as usize
}

impl Pixels {
    /// A blank image for an area of this size. That is bounded whatever the table, so no budget counts it.
    pub(crate) fn new(width: f64, height: f64) -> Result<Self> {
        let [width, height] = [width, height].map(|points| in_pixels(points).max(1));
        let mut colours = Vec::new();
        colours.try_reserve_exact(width * height).map_err(|_| {
            Error::new(ErrorKind::Memory, "there is no memory left to draw the picture")
                .with_help("raise the limit on the process's memory")
        })?;
        colours.resize(width * height, PAPER);
        Ok(Self { width, height, colours })
    }

    /// Colours a pixel, if there is one.
    pub(crate) fn set(&mut self, at: [usize; 2], colour: Colour) {
        self.paint(at, colour, u8::MAX);
    }

    /// Lays a colour over a pixel, if there is one, with an opacity up to 255.
    fn paint(&mut self, [x, y]: [usize; 2], colour: Colour, opacity: u8) {
        if x < self.width && y < self.height {
            let (old, opacity) = (&mut self.colours[y * self.width + x], u32::from(opacity));
            *old = std::array::from_fn(|i| {
                ((u32::from(colour[i]) * opacity + u32::from(old[i]) * (255 - opacity)) / 255) as u8
            });
        }
    }

    pub(crate) fn of(scene: &Scene) -> Result<Self> {
        let mut all = Self::new(scene.width, scene.height)?;
        for item in &scene.items {
            match *item {
                Item::Fill(area, colour) => all.cover(area, |_, _| colour),
                Item::Image(area, ref own) => all.cover(area, |x, y| {
                    own.colours[y.min(own.height - 1) * own.width + x.min(own.width - 1)]
                }),
                Item::Text { x, y, anchor, colour, is_bold, ref text } => {
                    let share = match anchor {
                        Anchor::Start => 0.0,
                        Anchor::Middle => 0.5,
                        Anchor::End => 1.0,
                    };
                    all.write(
                        [x - share * CHARACTER * text.chars().count() as f64, y],
                        text,
                        is_bold,
                        colour,
                    );
                }
            }
        }
        Ok(all)
    }

    fn cover(&mut self, area: Area, colour: impl Fn(usize, usize) -> Colour) {
        for (x, y) in (0..in_pixels(area.height).max(1))
            .flat_map(|y| (0..in_pixels(area.width).max(1)).map(move |x| (x, y)))
        {
            self.set([in_pixels(area.x) + x, in_pixels(area.y) + y], colour(x, y));
        }
    }

    fn write(&mut self, [x, y]: [f64; 2], text: &str, is_bold: bool, colour: Colour) {
        let raster = |c| {
            get_raster(
                c,
                if is_bold { FontWeight::Bold } else { FontWeight::Regular },
                RasterHeight::Size32,
            )
        };
        for (place, glyph) in
            text.chars().filter_map(|c| raster(c).or_else(|| raster('?'))).enumerate()
        {
            let left = in_pixels(x + CHARACTER * place as f64);
            for (row, opacities) in (in_pixels(y - 8.0)..).zip(glyph.rows()) {
                (left..)
                    .zip(opacities)
                    .for_each(|(column, &opacity)| self.paint([column, row], colour, opacity));
            }
        }
    }

    pub(crate) fn png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_filter(png::Filter::NoFilter);
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.colours.as_flattened()));
        debug_assert!(written.is_ok(), "an image that is not empty can be written to memory");
        bytes
    }
}
