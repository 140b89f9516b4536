//! Lays a grid out as a picture, with a title, axes and a legend.

use grundy_core::wording::{escaped, grouped};
use grundy_core::{Outcome, Result};
use num_traits::ToPrimitive;

use crate::colours::{Colour, FAINT_INK, INK, PAPER, RULE, outcome_colour, value_colour};
use crate::grid::{Axis, Cell, Grid, Span, round_step};
use crate::pixels::{Pixels, SCALE};
use crate::svg::{Anchor, Area, CHARACTER, Svg};

const WIDTH: f64 = 900.0;
const MARGIN: f64 = 24.0;
/// Where the first panel starts, and the room under each for its axis.
const TOP: f64 = 100.0;
const BELOW: f64 = 52.0;
const MAX_HEIGHT: f64 = 620.0;
/// The largest side of a cell, and the most slices and characters of a label.
const LARGEST_CELL: f64 = 36.0;
const MAX_SLICES: usize = 12;
const LONGEST_LABEL: usize = 14;

/// Text cut to so many characters, with its end kept too.
fn shortened(text: &str, most: usize) -> String {
    let text = escaped(text, &[]);
    let characters: Vec<char> = text.chars().collect();
    let Some(extra) = characters.len().checked_sub(most + 1) else { return text.into() };
    let head = (most - 2) / 2;
    [&characters[..head], &['.'; 2], &characters[head + extra + 3..]].concat().into_iter().collect()
}

fn label(axis: &Axis, step: usize) -> String {
    let text = axis.at(step).as_int().map_or_else(|| axis.at(step).to_string(), grouped);
    shortened(&text, LONGEST_LABEL)
}

fn noun(grid: &Grid) -> &'static str {
    if grid.has_numbers { "number" } else { "value" }
}

fn value_label(value: f64) -> String {
    if value.abs() < 1e12 { grouped(value.round()) } else { format!("{value:.2e}") }
}

/// A name, and some steps among so many, each with its label.
struct Ruler<'a> {
    name: String,
    size: usize,
    label: Box<dyn Fn(usize) -> String + 'a>,
    /// The number at step 0, so that ticks fall on round numbers.
    origin: i64,
}

impl<'a> Ruler<'a> {
    fn of(axis: &'a Axis) -> Self {
        let origin = axis.first().and_then(|first| (first % 1_000_000_000i64).to_i64());
        Self {
            name: axis.name.clone(),
            size: axis.size,
            label: Box::new(move |step| label(axis, step)),
            origin: origin.unwrap_or(0),
        }
    }

    /// The width of its widest label, or nearly.
    fn room(&self) -> f64 {
        let longest =
            (0..=16).map(|i| (self.label)(i * (self.size - 1) / 16).chars().count()).max();
        CHARACTER * longest.unwrap_or(1) as f64
    }

    /// Where its ticks are along so many points, if each needs this much room.
    fn ticks(&self, length: f64, room: f64) -> impl Iterator<Item = (f64, String)> {
        let every = round_step(self.size as f64 * room / length) as usize;
        let first = Some((-self.origin).rem_euclid(every as i64) as usize)
            .filter(|&first| first < self.size);
        (first.unwrap_or(0)..self.size)
            .step_by(every)
            .map(move |step| ((step as f64 + 0.5) * length / self.size as f64, (self.label)(step)))
    }
}

/// Puts an image in an area, with a ruler along the bottom and one down the side.
fn panel(svg: &mut Svg, area: Area, pixels: Pixels, [across, side]: [&Ruler; 2], rises: bool) {
    let Area { x, y, width, height } = area;
    svg.fill([x - 1.0, y - 1.0, width + 2.0, height + 2.0], RULE);
    svg.image(area, &pixels);
    for (at, text) in across.ticks(width, across.room() + 22.0) {
        svg.fill([x + at - 0.5, y + height, 1.0, 5.0], FAINT_INK);
        let half = CHARACTER * text.chars().count() as f64 / 2.0;
        svg.text(
            [(x + at).min(WIDTH - 4.0 - half), y + height + 15.0],
            Anchor::Middle,
            FAINT_INK,
            &text,
        );
    }
    for (at, text) in side.ticks(height, 30.0) {
        let at = if rises { y + height - at } else { y + at };
        svg.fill([x - 5.0, at - 0.5, 5.0, 1.0], FAINT_INK);
        svg.text([x - 9.0, at], Anchor::End, FAINT_INK, &text);
    }
    svg.text(
        [
            (x + width / 2.0).max(MARGIN + CHARACTER * across.name.len().min(40) as f64 / 2.0),
            y + height + 35.0,
        ],
        Anchor::Middle,
        INK,
        &shortened(&across.name, 40),
    );
    svg.text([x - 9.0 - side.room(), y - 16.0], Anchor::Start, INK, &shortened(&side.name, 24));
}

/// How cells get their colours: by value within this span, or else by outcome.
#[derive(Clone, Copy)]
struct Palette(Option<Span>);

impl Palette {
    /// The colour of some cells that share a pixel. A loss shows even among many wins.
    fn of(self, cells: impl Iterator<Item = Cell>) -> Colour {
        let rank = |outcome: &Outcome| (*outcome == Outcome::Loss, *outcome == Outcome::Draw);
        let (mut outcome, mut total, mut count) = (None, 0.0, 0.0);
        for cell in cells {
            outcome = outcome.into_iter().chain([cell.outcome]).max_by_key(rank);
            if !cell.value.is_nan() {
                (total, count) = (total + cell.value, count + 1.0);
            }
        }
        match (self.0, outcome) {
            (Some(span), _) if count > 0.0 => value_colour(span.share(total / count)),
            (None, Some(outcome)) => outcome_colour(outcome),
            _ => PAPER,
        }
    }
}

/// Draws the cells from `first` on, which lie row by row. Large ones get a gap between them.
fn map(
    (grid, first): (&Grid, usize),
    [rows, columns]: [usize; 2],
    area: Area,
    palette: Palette,
    rises: bool,
) -> Result<Pixels> {
    let mut pixels = Pixels::new(area.width, area.height)?;
    let span = |at: usize, size: usize, length: usize| {
        let (first, end) = (at * size / length, (at + 1) * size / length);
        (first..end.max(first + 1), length >= 12 * size && end > first && end < size)
    };
    let width = pixels.width;
    for (x, y) in (0..pixels.height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let ((across, is_right), (down, is_last)) =
            (span(x, columns, pixels.width), span(y, rows, pixels.height));
        if !is_right && !is_last {
            let within = down.flat_map(|row| {
                across.clone().filter_map(move |column| grid.cell(first + row * columns + column))
            });
            pixels.set([x, if rises { pixels.height - 1 - y } else { y }], palette.of(within));
        }
    }
    Ok(pixels)
}

/// The size of a map within some room. Its cells are square unless that leaves a sliver.
fn fitted([rows, columns]: [usize; 2], [width, height]: [f64; 2]) -> [f64; 2] {
    let cell = (width / columns as f64).min(height / rows as f64).min(LARGEST_CELL);
    let cell = if cell >= 2.0 { (cell * SCALE).floor() / SCALE } else { cell };
    let side = |count: usize, room: f64| {
        (cell * count as f64).max((LARGEST_CELL * count as f64).min(room / 3.0)).round()
    };
    [side(columns, width), side(rows, height)]
}

fn scatter(svg: &mut Svg, grid: &Grid, axis: &Axis, Span { low, high }: Span) -> Result<f64> {
    let steps = (high - low).min(1e6) as usize + 1;
    let unit = ((high - low) / (steps - 1).max(1) as f64).max(1.0);
    let side = Ruler {
        name: noun(grid).into(),
        size: steps,
        label: Box::new(move |step| value_label(low + step as f64 * unit)),
        origin: (low / unit) as i64,
    };
    let x = MARGIN + 9.0 + side.room();
    let area = Area { x, y: TOP, width: WIDTH - MARGIN - x, height: 440.0 };
    let mut pixels = Pixels::new(area.width, area.height)?;
    let radius: isize = [300, 3_000, 30_000]
        .iter()
        .zip([6, 4, 2])
        .find(|(most, _)| axis.size <= **most)
        .map_or(1, |(_, radius)| radius);
    for (step, cell) in grid.cells().enumerate() {
        let Some(cell) = cell.filter(|cell| !cell.value.is_nan()) else { continue };
        let x = (step as f64 + 0.5) / axis.size as f64 * pixels.width as f64;
        let y = (1.0 - ((cell.value - low) / unit + 0.5) / steps as f64) * pixels.height as f64;
        for (dx, dy) in (-radius..radius).flat_map(|dx| (-radius..radius).map(move |dy| (dx, dy))) {
            if (2 * dx + 1).pow(2) + (2 * dy + 1).pow(2) <= 4 * radius * radius {
                // Dots start on whole points, which makes a dense cloud a quarter of the size.
                let at = [
                    (x as usize & !1).wrapping_add_signed(dx + 1),
                    (y as usize & !1).wrapping_add_signed(dy + 1),
                ];
                pixels.set(at, outcome_colour(Outcome::Loss));
            }
        }
    }
    panel(svg, area, pixels, [&Ruler::of(axis), &side], true);
    Ok(area.y + area.height + BELOW)
}

fn wrapped(svg: &mut Svg, grid: &Grid, axis: &Axis) -> Result<f64> {
    let columns = grid.wrap();
    let size = [axis.size.div_ceil(columns), columns];
    let side = Ruler {
        name: axis.name.clone(),
        size: size[0],
        label: Box::new(move |row| label(axis, row * columns)),
        origin: 0,
    };
    let across = Ruler {
        name: "steps from the start of the row".into(),
        size: columns,
        label: Box::new(grouped),
        origin: 0,
    };
    let x = MARGIN + 9.0 + side.room();
    let [width, height] = fitted(size, [WIDTH - MARGIN - x, MAX_HEIGHT]);
    let area = Area { x, y: TOP, width, height };
    let pixels = map((grid, 0), size, area, Palette(None), false)?;
    panel(svg, area, pixels, [&across, &side], false);
    Ok(TOP + height + BELOW)
}

/// One map, or with `sliced` one for each of some steps of that argument.
fn maps(
    svg: &mut Svg,
    grid: &Grid,
    sliced: Option<&Axis>,
    [side, across]: [&Axis; 2],
    palette: Palette,
) -> Result<f64> {
    let (size, rulers) = ([side.size, across.size], [across, side].map(Ruler::of));
    let (steps, left) = (sliced.map_or(1, |axis| axis.size), 9.0 + rulers[1].room());
    let count = steps.min(MAX_SLICES);
    let abreast = [1, 2, 2, 2].get(count - 1).copied().unwrap_or(3);
    let pitch = (WIDTH - MARGIN) / abreast as f64;
    let room = pitch - MARGIN - left;
    let [width, height] = fitted(size, [room, room.min(MAX_HEIGHT)]);
    for place in 0..count {
        let step = place * (steps - 1) / (count - 1).max(1);
        let (x, y) = (
            MARGIN + left + pitch * (place % abreast) as f64,
            TOP + (height + BELOW + 30.0) * (place / abreast) as f64,
        );
        let area = Area { x, y, width, height };
        let pixels = map((grid, step * size[0] * size[1]), size, area, palette, true)?;
        panel(svg, area, pixels, [&rulers[0], &rulers[1]], true);
        if let Some(axis) = sliced {
            let text = format!("{} = {}", shortened(&axis.name, 10), label(axis, step));
            svg.heading([x + width, y - 16.0], Anchor::End, &text);
        }
    }
    Ok(TOP + (height + BELOW + 30.0) * count.div_ceil(abreast) as f64 - 30.0)
}

fn legend(svg: &mut Svg, grid: &Grid, palette: Palette, y: f64) {
    let mut x = MARGIN;
    let mut key = |svg: &mut Svg, colours: &[Colour], text: &str| {
        let width = if colours.len() > 1 { 3.0 } else { 14.0 };
        svg.fill([x - 0.5, y - 7.5, width * colours.len() as f64 + 1.0, 15.0], RULE);
        for &colour in colours {
            svg.fill([x, y - 7.0, width, 14.0], colour);
            x += width;
        }
        svg.text([x + 8.0, y], Anchor::Start, INK, text);
        x += 32.0 + CHARACTER * text.len() as f64;
    };
    if let Some(Span { low, high }) = palette.0 {
        let scale: Vec<_> = (0..=50).map(|step| value_colour(f64::from(step) / 50.0)).collect();
        key(
            svg,
            &scale,
            &format!("{}, from {} to {}", noun(grid), value_label(low), value_label(high)),
        );
    }
    for (outcome, text) in [
        (Outcome::Loss, "the player to move loses"),
        (Outcome::Win, "wins"),
        (Outcome::Draw, "draws"),
    ] {
        if palette.0.is_none()
            && (outcome != Outcome::Draw && !grid.has_only_losses
                || grid.cells().flatten().any(|cell| cell.outcome == outcome))
        {
            key(svg, &[outcome_colour(outcome)], text);
        }
    }
    if grid.cells().any(|cell| cell.is_none_or(|cell| palette.0.is_some() && cell.value.is_nan())) {
        let text = match palette.0 {
            _ if grid.has_only_losses => "not listed",
            Some(_) => "no value",
            None => "not a position",
        };
        key(svg, &[PAPER], text);
    }
}

pub(crate) fn draw(grid: &Grid, game: &str, values: bool) -> Result<String> {
    let (palette, axes, mut notes) = (Palette(grid.span(values)), grid.axes(), grid.fixed());
    let title = format!(
        "{} of {}",
        match palette.0 {
            Some(_) if grid.has_numbers => "Numbers",
            Some(_) => "Grundy values",
            None => "Losing positions",
        },
        shortened(game, 90)
    );
    let mut svg = Svg::default();
    let losing = grid.cells().flatten().filter(|cell| cell.outcome == Outcome::Loss).count();
    let listed = grouped(grid.cells().flatten().count());
    let all = if grid.has_only_losses { String::new() } else { format!(" of {listed}") };
    notes.push(if grid.has_numbers {
        format!("{listed} positions")
    } else {
        format!("{}{all} lose", grouped(losing))
    });
    let bottom = match (&axes[..], palette.0) {
        ([axis], Some(span)) => {
            let without = grid.cells().flatten().filter(|cell| cell.value.is_nan()).count();
            notes.extend(
                (without > 0).then(|| format!("{} with no value are not drawn", grouped(without))),
            );
            scatter(&mut svg, grid, axis, span)?
        }
        ([axis], None) => {
            let period = grid
                .period()
                .map(|period| format!(", at the period of {} that shows here", grouped(period)));
            notes.push(format!("{} in a row{}", grouped(grid.wrap()), period.unwrap_or_default()));
            wrapped(&mut svg, grid, axis)?
        }
        ([side, across], _) => maps(&mut svg, grid, None, [side, across], palette)?,
        ([sliced, side, across], _) => {
            notes.extend(
                (sliced.size > MAX_SLICES)
                    .then(|| format!("{MAX_SLICES} of {} slices", grouped(sliced.size))),
            );
            maps(&mut svg, grid, Some(sliced), [side, across], palette)?
        }
        _ => TOP,
    };
    svg.heading([MARGIN, 28.0], Anchor::Start, &title);
    svg.text([MARGIN, 50.0], Anchor::Start, FAINT_INK, &shortened(&notes.join("; "), 112));
    let has_legend = axes.len() > 1 || palette.0.is_none();
    if has_legend {
        legend(&mut svg, grid, palette, bottom + 14.0);
    }
    Ok(svg.finish(&title, [WIDTH, (bottom + if has_legend { 40.0 } else { 8.0 }).ceil()]))
}
