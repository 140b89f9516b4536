//! The pieces of Node Kayles: connected sets of vertices, each known by the least of its images.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use grundy_search::{Piece, Sums};

use super::symmetries::automorphisms;
use crate::arena::{Field, members, pieces_of};

/// The effort of a vertex.
const PER_VERTEX: u32 = 100;

struct Symmetry {
    /// For each vertex: its image, and that of itself and its neighbours.
    images: Vec<[u128; 2]>,
    /// If it is its own inverse, the vertices that are neither their own image nor beside it. The
    /// second player wins a piece of those that it maps to itself, by answering each move with its image.
    mirrored: u128,
}

impl Symmetry {
    #[inline(always)]
    fn image(&self, set: u128) -> u128 {
        members(set).fold(0, |image, vertex| image | self.images[vertex][0])
    }
}

#[derive(Clone)]
pub(super) struct Vertices {
    level: Level,
    /// Each vertex with its neighbours.
    closed: Arc<[u128]>,
    symmetries: Arc<[Symmetry]>,
    /// Under each symmetry: the image of the set in hand, and of what a move leaves of it.
    whole: Vec<u128>,
    left: Vec<u128>,
}

impl Vertices {
    pub(super) fn new(neighbours: &[u128], mirrors: bool) -> Self {
        let closed: Arc<[u128]> =
            neighbours.iter().enumerate().map(|(vertex, others)| others | 1 << vertex).collect();
        let symmetry = |map: Vec<u8>| {
            let image = |vertex: usize| usize::from(map[vertex]);
            let is_mirrored = |&vertex: &usize| {
                mirrors
                    && image(image(vertex)) == vertex
                    && closed[vertex] >> image(vertex) & 1 == 0
            };
            Symmetry {
                images: (0..map.len())
                    .map(|vertex| [1 << image(vertex), closed[image(vertex)]])
                    .collect(),
                mirrored: (0..map.len())
                    .filter(is_mirrored)
                    .fold(0, |all, vertex| all | 1 << vertex),
            }
        };
        let symmetries: Arc<[Symmetry]> =
            automorphisms(neighbours).into_iter().map(symmetry).collect();
        let room = vec![0; symmetries.len()];
        Self { level: Level::new(), closed, symmetries, whole: room.clone(), left: room }
    }

    /// Keeps one of any vertices with the same closed neighbourhood, since they come and go together.
    #[inline(always)]
    fn without_twins(&self, mut set: u128) -> u128 {
        const SLOTS: usize = 256;
        let mut holders = [u8::MAX; SLOTS];
        for vertex in members(set) {
            let own = self.closed[vertex] & set;
            let slot = ((own as u64 ^ (own >> 63) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56)
                as usize;
            match self.closed.get(usize::from(holders[slot])) {
                Some(other) if other & set == own => set ^= 1 << vertex,
                _ => holders[slot] = vertex as u8,
            }
        }
        set
    }

    /// Adds a set, whose images are in `left`, as its pieces.
    #[inline(always)]
    fn take_apart(&mut self, mut set: u128, sums: &mut Sums<[u64; 2]>) {
        let mut nimber = 0;
        for piece in pieces_of(&self.closed, set) {
            set ^= piece;
            let (mut least, mut is_mirrored) = (piece, false);
            for (symmetry, left) in self.symmetries.iter().zip(&mut self.left) {
                let image = if piece.count_ones() < set.count_ones() {
                    symmetry.image(piece)
                } else {
                    *left ^ symmetry.image(set)
                };
                *left ^= image;
                least = least.min(image);
                is_mirrored |= image == piece && piece & !symmetry.mirrored == 0;
            }
            if piece.count_ones() <= 2 {
                nimber ^= 1;
            } else if !is_mirrored {
                let (key, effort) =
                    ([least as u64, (least >> 64) as u64], PER_VERTEX * piece.count_ones());
                sums.pieces.push(Piece { key, sum: sums.nimbers.len() as u32, effort });
            }
        }
        sums.nimbers.push(nimber);
    }

    #[inline(always)]
    fn list_options(&mut self, piece: u128, options: &mut Sums<[u64; 2]>) {
        let piece = self.without_twins(piece);
        self.symmetries
            .iter()
            .zip(&mut self.whole)
            .for_each(|(symmetry, whole)| *whole = symmetry.image(piece));
        for vertex in members(piece) {
            for ((symmetry, whole), left) in
                self.symmetries.iter().zip(&self.whole).zip(&mut self.left)
            {
                *left = whole & !symmetry.images[vertex][1];
            }
            self.take_apart(piece & !self.closed[vertex], options);
        }
    }
}

impl Field<2> for Vertices {
    fn split_options(&mut self, [low, high]: [u64; 2], options: &mut Sums<[u64; 2]>) {
        // No vectors are used, but this also chooses the instructions that count bits.
        dispatch!(self.level, _ => self.list_options(u128::from(high) << 64 | u128::from(low), options));
    }

    fn split(&mut self, free: u128, sums: &mut Sums<[u64; 2]>) {
        self.symmetries
            .iter()
            .zip(&mut self.left)
            .for_each(|(symmetry, left)| *left = symmetry.image(free));
        self.take_apart(free, sums);
    }
}
