//! What a picture consists of, in points from its top left corner.

use crate::colours::{Colour, INK};
use crate::pixels::Pixels;

/// The pixels in a point, and the width of a character.
pub(crate) const SCALE: f64 = 2.0;
pub(crate) const CHARACTER: f64 = 7.5;

#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) width: f64,
    pub(crate) height: f64,
}

/// Which part of a text is at its point.
#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

pub(crate) enum Item {
    Fill(Area, Colour),
    /// The data, as an image that is as small for a million positions as for a thousand.
    Image(Area, Pixels),
    /// `y` is the middle of the line.
    Text {
        x: f64,
        y: f64,
        anchor: Anchor,
        colour: Colour,
        is_bold: bool,
        text: String,
    },
}

pub(crate) struct Scene {
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(crate) title: String,
    pub(crate) items: Vec<Item>,
}

impl Scene {
    pub(crate) fn fill(&mut self, [x, y, width, height]: [f64; 4], colour: Colour) {
        self.items.push(Item::Fill(Area { x, y, width, height }, colour));
    }

    pub(crate) fn text(
        &mut self,
        [x, y]: [f64; 2],
        anchor: Anchor,
        colour: Colour,
        text: impl Into<String>,
    ) {
        self.items.push(Item::Text { x, y, anchor, colour, is_bold: false, text: text.into() });
    }

    pub(crate) fn heading(&mut self, [x, y]: [f64; 2], anchor: Anchor, text: String) {
        self.items.push(Item::Text { x, y, anchor, colour: INK, is_bold: true, text });
    }
}
