//! The two ways in which the cells of a board become places.

use std::fmt;
use std::io::Read;

use fearless_simd::Level;
use grundy_core::Convention;
use grundy_core::wording::counted;

use super::drawing::Cell;
use super::framed::Framed;
use super::scattered::Scattered;
use crate::arena::{self, Arena, Layout, MAX_PLACES, item};

const FRAME: u8 = 1;
const CELLS: u8 = 2;

#[derive(PartialEq)]
pub(super) enum Board {
    /// A rectangle, row by row, with no more rows than columns.
    Rectangle { rows: u8, columns: u8 },
    /// Some cells, in rising order.
    Cells(Vec<Cell>),
}

impl Layout for Board {
    fn open(&self, convention: Convention) -> Box<dyn Arena> {
        let (size, mirrors) = match *self {
            Self::Rectangle { rows, columns } => {
                ((rows.into(), columns.into()), arena::has_mirror_play(convention))
            }
            Self::Cells(ref cells) => return arena::open(Scattered::new(cells), convention),
        };
        match Framed::<u64>::fits(size) {
            true => arena::open(Framed::<u64>::new(size, mirrors, Level::new()), convention),
            false => arena::open(Framed::<u128>::new(size, mirrors, Level::new()), convention),
        }
    }

    fn saved(&self) -> (u8, usize, Vec<u8>) {
        match self {
            Self::Rectangle { rows, columns } => (FRAME, 2, vec![*rows, *columns]),
            Self::Cells(cells) => {
                let items = cells.iter().flatten().flat_map(|at| at.to_le_bytes());
                (CELLS, cells.len(), items.collect())
            }
        }
    }

    fn restored(kind: u8, count: usize, items: &mut dyn Read) -> Option<Self> {
        match (kind, count) {
            (FRAME, 2) => {
                let [rows, columns] = item(items)?;
                let fits = usize::from(rows) * usize::from(columns) <= MAX_PLACES;
                (fits && (1..=columns).contains(&rows)).then_some(Self::Rectangle { rows, columns })
            }
            (CELLS, _) => {
                let cell = |_| Some([item(items)?, item(items)?].map(u16::from_le_bytes));
                (0..count).map(cell).collect::<Option<_>>().map(Self::Cells)
            }
            _ => None,
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rectangle { rows, columns } => write!(f, "{rows}x{columns} boards"),
            Self::Cells(cells) => write!(f, "another board, of {}", counted(cells.len(), "cell")),
        }
    }
}
