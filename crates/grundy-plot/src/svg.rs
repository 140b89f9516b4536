//! An SVG document, written one shape at a time, in points from its top left corner.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use grundy_core::wording;

use crate::colours::{Colour, INK};
use crate::pixels::Pixels;

/// The width of a character.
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

/// Text that stays text, whatever is in it.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '<' | '>' | '&' | '"' | '\'' => format!("&#{};", c as u32),
        _ if matches!(c, '\u{fffe}' | '\u{ffff}') => '\u{fffd}'.into(),
        _ => c.into(),
    };
    wording::escaped(text, &[]).chars().map(escape).collect()
}

fn fill([red, green, blue]: Colour) -> String {
    format!(r##"fill="#{red:02x}{green:02x}{blue:02x}""##)
}

fn place([x, y, width, height]: [f64; 4]) -> String {
    format!(r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#)
}

/// The elements so far.
#[derive(Default)]
pub(crate) struct Svg(String);

impl Svg {
    pub(crate) fn fill(&mut self, area: [f64; 4], colour: Colour) {
        let _ = writeln!(self.0, "<rect {} {}/>", place(area), fill(colour));
    }

    /// The data, as an image that is as small for a million positions as for a thousand.
    pub(crate) fn image(&mut self, Area { x, y, width, height }: Area, pixels: &Pixels) {
        let _ = writeln!(
            self.0,
            r#"<image {} preserveAspectRatio="none" xlink:href="data:image/png;base64,{}"/>"#,
            place([x, y, width, height]),
            BASE64_STANDARD.encode(pixels.png())
        );
    }

    /// `at` is in the middle of the line's height.
    pub(crate) fn text(&mut self, at: [f64; 2], anchor: Anchor, colour: Colour, text: &str) {
        self.styled_text(at, anchor, &fill(colour), text);
    }

    pub(crate) fn heading(&mut self, at: [f64; 2], anchor: Anchor, text: &str) {
        self.styled_text(at, anchor, &format!(r#"font-weight="bold" {}"#, fill(INK)), text);
    }

    fn styled_text(&mut self, [x, y]: [f64; 2], anchor: Anchor, style: &str, text: &str) {
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        let (baseline, text) = (y + 4.5, escaped(text));
        let _ = writeln!(
            self.0,
            r#"<text x="{x:.1}" y="{baseline:.1}" text-anchor="{anchor}" {style}>{text}</text>"#
        );
    }

    pub(crate) fn finish(self, title: &str, [width, height]: [f64; 2]) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" role=\"img\" \
            width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
            font-family=\"'DejaVu Sans Mono', 'Noto Sans Mono', Menlo, Consolas, monospace\" font-size=\"12.5\">\n\
            <title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
            escaped(title),
            self.0
        )
    }
}
