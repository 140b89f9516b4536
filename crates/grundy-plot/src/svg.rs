//! A scene as an SVG document.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use grundy_core::wording;

use crate::colours::Colour;
use crate::scene::{Anchor, Area, Item, Scene};

/// Text that stays text, whatever is in it.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '<' | '>' | '&' | '"' | '\'' => format!("&#{};", c as u32),
        _ if matches!(c, '\u{fffe}' | '\u{ffff}') => '\u{fffd}'.into(),
        _ => c.into(),
    };
    wording::escaped(text, &[]).chars().map(escape).collect()
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn place(Area { x, y, width, height }: Area) -> String {
    format!(r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#)
}

pub(crate) fn write(Scene { width, height, title, items }: &Scene) -> String {
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" role=\"img\" \
        width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
        font-family=\"'Noto Sans Mono', 'DejaVu Sans Mono', Menlo, Consolas, monospace\" font-size=\"12.5\">\n\
        <title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
        escaped(title)
    );
    for item in items {
        let _ = match item {
            Item::Fill(area, colour) => {
                writeln!(out, r#"<rect {} fill="{}"/>"#, place(*area), hex(*colour))
            }
            Item::Image(area, pixels) => writeln!(
                out,
                r#"<image {} preserveAspectRatio="none" xlink:href="data:image/png;base64,{}"/>"#,
                place(*area),
                BASE64_STANDARD.encode(pixels.png())
            ),
            Item::Text { x, y, anchor, colour, is_bold, text } => {
                let anchor = match anchor {
                    Anchor::Start => "start",
                    Anchor::Middle => "middle",
                    Anchor::End => "end",
                };
                let (weight, baseline) = (if *is_bold { "bold" } else { "normal" }, y + 4.5);
                writeln!(
                    out,
                    r#"<text x="{x:.1}" y="{baseline:.1}" text-anchor="{anchor}" font-weight="{weight}" fill="{}">{}</text>"#,
                    hex(*colour),
                    escaped(text)
                )
            }
        };
    }
    out + "</svg>\n"
}
