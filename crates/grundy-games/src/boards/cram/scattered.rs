//! Cram on up to 128 cells that no rectangle of that size holds. It has the reductions of a `rectangle`,
//! but pieces stay where they are.

use grundy_search::{Piece, Sums};

use super::framed::Word;
use crate::arena::{Field, members, neighbourhood, pieces_of};

/// The effort of a cell, and what a mark adds: about as in a frame.
const PER_CELL: u32 = 130;
const PER_MARK: u32 = 40;

#[derive(Clone)]
pub(super) struct Scattered {
    neighbours: Vec<u128>,
}

impl Scattered {
    pub(super) fn new(cells: &[[u16; 2]]) -> Self {
        let beside = |&[row, column]: &[u16; 2]| {
            let touches = |&(_, other): &(usize, &[u16; 2])| {
                u32::from(other[0].abs_diff(row)) + u32::from(other[1].abs_diff(column)) == 1
            };
            cells.iter().enumerate().filter(touches).fold(0, |all, (place, _)| all | 1 << place)
        };
        Self { neighbours: cells.iter().map(beside).collect() }
    }

    fn take_apart(&self, cells: u128, mut marked: u128, sums: &mut Sums<[u64; 4]>) {
        for cell in members(cells & !marked) {
            let beside = self.neighbours[cell] & cells;
            if beside.is_power_of_two() && marked >> cell & 1 == 0 {
                marked |= beside;
            }
        }
        let (cells, mut nimber) =
            (marked | cells & neighbourhood(&self.neighbours, cells & !marked), 0);
        for piece in pieces_of(&self.neighbours, cells) {
            if piece.is_power_of_two() {
                nimber ^= 1;
            } else {
                let effort =
                    PER_CELL * piece.count_ones() + PER_MARK * (piece & marked).count_ones();
                sums.pieces.push(Piece {
                    key: u128::key(piece, piece & marked),
                    sum: sums.nimbers.len() as u32,
                    effort,
                });
            }
        }
        sums.nimbers.push(nimber);
    }
}

impl Field<4> for Scattered {
    fn split_options(&mut self, key: [u64; 4], options: &mut Sums<[u64; 4]>) {
        let [cells, marked] = u128::of_key(key);
        for cell in members(cells) {
            // A marked cell may be its own partner.
            let partners = (self.neighbours[cell] & cells | marked & 1 << cell) >> cell << cell;
            for left in members(partners).map(|partner| !(1 << cell | 1 << partner)) {
                self.take_apart(cells & left, marked & left, options);
            }
        }
    }

    fn split(&mut self, free: u128, sums: &mut Sums<[u64; 4]>) {
        self.take_apart(free, 0, sums);
    }
}
