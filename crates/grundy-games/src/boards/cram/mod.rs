//! Cram: players place dominoes on the free cells of a board.
//!
//! A position is its `drawing`. The search sees it as `framed` in a rectangle of up to 128 cells, or
//! else as `scattered` cells.

mod drawing;
mod frame;
mod framed;
mod lanes;
mod layout;
mod reading;
mod scattered;

#[cfg(test)]
mod tests;

use grundy_core::Source;
use grundy_core::{Budget, Convention, Datum, Error, Range, Result, Signature};
use grundy_formats::FileName;
use grundy_search::{
    Files, GameSolver, Move, Moves, Notation, Position, Resumable, RowSink, TableQuery, Verdict,
    Want, tabulate_each,
};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use self::drawing::{Cell, Drawing, too_large};
use self::layout::Board;
use super::size::{self, BoardNotation};
use crate::Entry;
use crate::arena::{Arena, Arenas, MAX_PLACES};
use crate::visit::Visit;

pub(crate) const ENTRY: Entry = Entry {
    name: "cram",
    summary: "place a domino on two free cells of a board",
    rules: "A move covers two free cells that share a side. A player who cannot move loses.",
    syntax: "cram BOARD where BOARD is a size (5x7), a drawing (..#/.../#..) or @FILE\n\
        In a drawing . is free and # is not. A table takes ranges of rows and of columns.",
    method: "The board is reduced and split into pieces, and a pruned search asks of each whether it \
        has one value. Misère play takes a search of all the pieces together.",
    examples: &["solve cram 4x5", "solve cram ..#/.../#.. --all", "table cram 3 1..9 --values"],
    rule_file: include_str!("rules.py"),
    has_variants: false,
    open: |_, convention, _| Ok(Box::new(Cram::new(convention))),
};

/// The most free cells at which the value is given unasked.
const CHEAP_CELLS: usize = 25;

struct Cram {
    arenas: Arenas<Board>,
    signature: Signature,
    notation: BoardNotation,
    /// During a table, the sides of its largest board, in whose frame all of them share their work.
    shared_frame: Option<[usize; 2]>,
}

/// A board as its arena sees it.
struct Placed<'a> {
    arena: &'a mut dyn Arena,
    free: u128,
    /// What each domino leaves.
    options: Vec<u128>,
}

fn drawing_of(position: &Position) -> Drawing {
    let drawn =
        if let Datum::Str(text) = &position.0 { Drawing::from_written(text).ok() } else { None };
    drawn.unwrap_or_else(|| Drawing::rectangle(0, 0))
}

fn place(drawing: &Drawing, domino: [Cell; 2]) -> Move {
    let [[row, column], [last_row, last_column]] = domino.map(|cell| cell.map(|at| at + 1));
    let text = match row == last_row {
        true => format!("cover row {row}, columns {column} and {last_column}"),
        false => format!("cover column {column}, rows {row} and {last_row}"),
    };
    Move { text, to: Position(Datum::Str(drawing.without(domino).to_string())) }
}

impl Cram {
    fn new(convention: Convention) -> Self {
        Self {
            arenas: Arenas::new(ENTRY.name, convention),
            signature: size::signature(),
            notation: BoardNotation { read_board, small_ranges: "1..4 1..7" },
            shared_frame: None,
        }
    }

    fn placed(&mut self, drawing: &Drawing) -> Result<Placed<'_>> {
        let [rows, columns] =
            self.shared_frame.unwrap_or([drawing.rows, drawing.columns]).map(|side| side.max(1));
        let holds_all = |cells: &[Cell]| drawing.free.iter().all(|cell| cells.contains(cell));
        let layout = match self.arenas.layout() {
            _ if rows * columns <= MAX_PLACES => {
                Board::Frame { rows: rows.min(columns) as u8, columns: rows.max(columns) as u8 }
            }
            Some(Board::Cells(cells)) if holds_all(cells) => Board::Cells(cells.clone()),
            _ => Board::Cells(drawing.free.clone()),
        };
        let bit = |cell: &Cell| {
            let [row, column] = cell.map(usize::from);
            1u128
                << match &layout {
                    Board::Cells(cells) => cells.iter().position(|each| each == cell).unwrap_or(0),
                    _ if rows <= columns => row * columns + column,
                    _ => column * rows + row,
                }
        };
        let free: u128 = drawing.free.iter().map(bit).sum();
        let options =
            drawing.dominoes().iter().map(|[one, other]| free ^ bit(one) ^ bit(other)).collect();
        Ok(Placed { arena: self.arenas.get(layout)?, free, options })
    }
}

/// Reads a size, a drawing, or the name of a file that holds one.
fn read_board(text: &str, files: &Files<'_>) -> Result<Vec<Datum>> {
    let drawing = match FileName::parse(grundy_core::words::unquoted(text)) {
        Some(name) => {
            name.choice::<()>(&[])?;
            reading::read(&files(name.path)?)?
        }
        None if text.starts_with(|c: char| c.is_ascii_digit() || c == '-') => {
            let sides = size::sides(text)
                .or_else(|| text.split_once([' ', ',']).map(|(a, b)| [a, b.trim()]));
            return size::read_size(sides.unwrap_or([text, ""]));
        }
        None if text.is_empty() => {
            return Err(
                Error::input("the board is missing").with_help("write it as in `4x5` or `..#/...`")
            );
        }
        None => reading::read(&Source::typed(text, text))?,
    };
    Ok(vec![Datum::Str(drawing.to_string())])
}

impl GameSolver for Cram {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn notation(&mut self) -> Option<&mut dyn Notation> {
        Some(&mut self.notation)
    }

    fn is_listed(&mut self, arguments: &[Datum], _: &Budget) -> Result<bool> {
        Ok(size::has_squares(arguments))
    }

    fn start(&mut self, arguments: &[Datum], _: &Budget) -> Result<Position> {
        let [Datum::Int(rows), Datum::Int(columns)] = arguments else {
            return Ok(Position(arguments[0].clone()));
        };
        let drawing = match (rows * columns).to_usize() {
            Some(0) => Drawing::rectangle(0, 0),
            Some(..=MAX_PLACES) => {
                Drawing::rectangle(rows.to_usize().unwrap_or(0), columns.to_usize().unwrap_or(0))
            }
            _ => return Err(too_large(rows * columns)),
        };
        Ok(Position(Datum::Str(drawing.to_string())))
    }

    fn decide(&mut self, position: &Position, want: Want, budget: &Budget) -> Result<Verdict> {
        let drawing = drawing_of(position);
        let Placed { arena, free, options } = self.placed(&drawing)?;
        arena.decide(free, &options, want.quantity(drawing.free.len() <= CHEAP_CELLS), budget)
    }

    fn moves(&mut self, position: &Position, _: &Budget) -> Result<Moves> {
        let drawing = drawing_of(position);
        Ok(Box::new(drawing.dominoes().into_iter().map(move |domino| place(&drawing, domino))))
    }

    fn winning_move(&mut self, position: &Position, budget: &Budget) -> Result<Option<Move>> {
        let drawing = drawing_of(position);
        let Placed { arena, options, .. } = self.placed(&drawing)?;
        Ok(arena.first_with(&options, 0, budget)?.map(|at| place(&drawing, drawing.dominoes()[at])))
    }

    fn moves_to_value(
        &mut self,
        position: &Position,
        value: &BigUint,
        budget: &Budget,
        visit: &mut Visit<'_, Move>,
    ) -> Result<()> {
        let drawing = drawing_of(position);
        let (Placed { arena, options, .. }, dominoes) =
            (self.placed(&drawing)?, drawing.dominoes());
        arena.each_with(&options, value, budget, &mut |at| visit(place(&drawing, dominoes[at])))
    }

    fn caption(&mut self, position: &Position, _: &Budget) -> Result<String> {
        Ok(drawing_of(position).to_string())
    }

    fn picture(
        &mut self,
        position: &Position,
        after: Option<&Position>,
        _: &Budget,
    ) -> Option<String> {
        let (before, after) = (drawing_of(position), drawing_of(after.unwrap_or(position)));
        size::picture((before.rows, before.columns), |row, column| {
            match before.is_free(row, column) {
                true if after.is_free(row, column) => '.',
                true => 'o',
                false => '#',
            }
        })
    }

    fn has_values(&self) -> bool {
        self.arenas.has_values()
    }

    fn is_acyclic(&self) -> bool {
        true
    }

    fn resumable(&mut self) -> Option<&mut dyn Resumable> {
        self.arenas.resumable()
    }

    fn table(
        &mut self,
        ranges: &[Range],
        query: TableQuery,
        budget: &Budget,
        sink: &mut RowSink<'_>,
    ) -> Result<()> {
        let side = |range: &Range| {
            if let Range::Integers { last, .. } = range { last.to_u8() } else { None }
        };
        let sides = side(&ranges[0])
            .zip(side(&ranges[1]))
            .map(|sides| <[u8; 2]>::from(sides).map(usize::from));
        self.shared_frame = sides.filter(|[rows, columns]| rows * columns <= MAX_PLACES);
        let made = tabulate_each(self, ranges, query, budget, sink);
        self.shared_frame = None;
        made
    }
}
