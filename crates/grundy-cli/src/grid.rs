//! A table as a grid of characters.

use std::io::{self, IsTerminal, Write};

use anstyle::{Ansi256Color, AnsiColor, Style};
use grundy::Outcome;
use grundy_core::wording::escaped;
use grundy_plot::{Axis, Cell, Colour, Grid, outcome_colour, value_colour};

use crate::failure::Failure;
use crate::output::Output;

/// The most rows that are held back to make a grid unasked.
const MAX_ROWS: u64 = 200;

/// Whether ranges with these sides are best shown as a grid: two vary, and a terminal is wide enough.
pub fn suits_a_grid(sides: &[u64], values: bool) -> bool {
    let width =
        terminal_size::terminal_size_of(io::stdout()).map_or(80, |(width, _)| u64::from(width.0));
    let fits = |columns: u64| {
        columns.saturating_mul(if values { 4 } else { 2 }) <= width.saturating_sub(8)
    };
    io::stdout().is_terminal()
        && matches!(*sides, [rows, columns] if rows <= MAX_ROWS && fits(columns))
}

/// The nearest colour of the cube that nearly every terminal has, with text that stands out on it.
fn painted(colour: Colour) -> Style {
    let [red, green, blue] = colour.map(|level| level.saturating_sub(35) / 40);
    let is_light =
        3 * u32::from(colour[0]) + 6 * u32::from(colour[1]) + u32::from(colour[2]) > 1400;
    let text = if is_light { AnsiColor::Black } else { AnsiColor::BrightWhite };
    Style::new()
        .bg_color(Some(Ansi256Color(16 + 36 * red + 6 * green + blue).into()))
        .fg_color(Some(text.into()))
}

pub fn write_grid(grid: &Grid, values: bool, out: &mut Output) -> Result<(), Failure> {
    let (side, across) = match (&grid.axes()[..], &grid.arguments[..]) {
        (&[side, across], _) | (_, [side, across]) => (side, across),
        _ => {
            return Err(Failure::input(
                "a grid needs two arguments that vary",
                "choose another format, or draw it with --plot",
            ));
        }
    };
    let span = grid.span(values);
    let looks = |cell: Option<Cell>| match (cell, span) {
        (None, _) => (String::new(), Style::new()),
        (Some(cell), Some(_)) if cell.value.is_nan() => ("-".into(), Style::new()),
        (Some(cell), Some(_)) if cell.value.abs() >= 9e15 => {
            (format!("~{:.0e}", cell.value), Style::new())
        }
        (Some(cell), Some(span)) => {
            (cell.value.to_string(), painted(value_colour(span.share(cell.value))))
        }
        (Some(Cell { outcome: Outcome::Win, .. }), None) => (".".into(), Style::new().dimmed()),
        (Some(Cell { outcome, .. }), None) => (
            if outcome == Outcome::Loss { "L" } else { "D" }.into(),
            painted(outcome_colour(outcome)),
        ),
    };
    let width = 1 + grid.cells().map(|cell| looks(cell).0.len()).max().unwrap_or(1);
    let labels = || (0..side.size).map(|row| label(side, row));
    let margin =
        labels().chain([side.name.clone()]).map(|label| label.chars().count()).max().unwrap_or(0);
    pad(margin + 2, out)?;
    writeln!(out, "{}", across.name)?;
    write_label(&side.name, margin, out)?;
    write!(out, " ")?;
    write_header(across, width, out)?;
    let mut cells = grid.cells();
    for label in labels() {
        write_label(&label, margin, out)?;
        write!(out, " ")?;
        for (text, style) in cells.by_ref().take(across.size).map(looks) {
            out.styled(style, format_args!("{text:>width$}"))?;
        }
        writeln!(out)?;
    }
    let has_draws = grid.cells().flatten().any(|cell| cell.outcome == Outcome::Draw);
    match span {
        Some(_) => Ok(()),
        None => Ok(writeln!(
            out,
            "L: the player to move loses{}",
            if has_draws { "; D: a draw" } else { "" }
        )?),
    }
}

fn label(axis: &Axis, step: usize) -> String {
    escaped(&axis.at(step).to_string(), &[]).into()
}

/// A format's own width cannot pass 65,535, and a number can.
fn pad(blanks: usize, out: &mut Output) -> io::Result<()> {
    (0..blanks).try_for_each(|_| out.write_all(b" "))
}

/// Writes a label so that it ends after `room` characters, if it fits.
fn write_label(label: &str, room: usize, out: &mut Output) -> io::Result<()> {
    pad(room.saturating_sub(label.chars().count()), out)?;
    out.write_all(label.as_bytes())
}

/// A label ends over its own column, and is left out where the last is in its way.
fn write_header(across: &Axis, width: usize, out: &mut Output) -> io::Result<()> {
    let (mut written, longest) = (0, label(across, across.size - 1).len());
    let every = [1, 2, 5].into_iter().find(|every| every * width > longest).unwrap_or(10);
    for column in (0..across.size).step_by(every) {
        let label = label(across, column);
        let (length, room) =
            (label.chars().count(), ((column + 1) * width).saturating_sub(written));
        if room > length || column == 0 {
            write_label(&label, room, out)?;
            written += room.max(length);
        }
    }
    writeln!(out)
}
