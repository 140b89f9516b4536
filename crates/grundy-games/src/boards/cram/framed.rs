//! Cram in a rectangle of up to 128 cells. All the options of a piece are taken apart side by side.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};
use grundy_search::{Piece, Sums};
use num_traits::PrimInt;

use super::lanes::Bits;
use super::rectangle::{Board, Rectangle};
use crate::arena::Field;

/// The most boards in a vector.
const LANES: usize = 8;

/// One board, of which two make a key of `N` words.
pub(crate) trait Word<const N: usize>: PrimInt + Send + Into<u128> + 'static {
    fn key(cells: Self, marked: Self) -> [u64; N];
    fn of_key(key: [u64; N]) -> [Self; 2];
    /// Has [`Framed::take_apart`] run on the best lanes for this width.
    fn take_apart(framed: &mut Framed<Self>, list: List<Self>, sums: &mut Sums<[u64; N]>);
}

/// The positions to take apart.
#[derive(Clone, Copy)]
pub(crate) enum List<W> {
    Only(W),
    OptionsOf([W; 2]),
}

#[derive(Clone)]
pub(super) struct Framed<W> {
    frame: Rectangle<W>,
    level: Level,
    /// Whether a piece that the second player wins by mirror play is left out.
    mirrors: bool,
    /// The boards in hand, each with the place of its sum, and room for all the pieces that they have.
    cells: Vec<W>,
    marked: Vec<W>,
    sums: Vec<u32>,
}

impl<W: PrimInt> Framed<W> {
    pub(super) fn fits((rows, columns): (u32, u32)) -> bool {
        let bits = 8 * size_of::<W>() as u32;
        rows * columns <= bits && columns < bits
    }

    pub(super) fn new(size: (u32, u32), mirrors: bool, level: Level) -> Self {
        let area = (size.0 * size.1) as usize;
        let room = (3 * area + 1) * (area / 2 + 1) + 2 * LANES;
        let frame = Rectangle::new(size, |cells| W::from(cells).unwrap_or_else(W::zero));
        Self {
            frame,
            level,
            mirrors,
            cells: vec![W::zero(); room],
            marked: vec![W::zero(); room],
            sums: vec![0; room],
        }
    }

    /// The cells that have another to their right, and those that have one below.
    #[inline(always)]
    fn pairs(&self, cells: W) -> [W; 2] {
        // A frame of one row may fill the word, and then a shift by a row would overflow.
        let below = cells >> 1 >> (self.frame.columns as usize - 1);
        [cells & cells >> 1 & self.frame.has_right, cells & below]
    }

    /// Takes the positions in hand, and gives how many they are.
    #[inline(always)]
    fn take_up(&mut self, list: List<W>) -> usize {
        let [cells, marked] = match list {
            List::Only(cells) => {
                (self.cells[0], self.marked[0]) = (cells, W::zero());
                return 1;
            }
            List::OptionsOf(piece) => piece,
        };
        let ([across, down], mut count) = (self.pairs(cells), 0);
        for (mut firsts, distance) in
            [(marked, 0), (across, 1), (down, self.frame.columns as usize)]
        {
            while !firsts.is_zero() {
                let later = firsts & (firsts - W::one());
                let left = !((firsts ^ later) | (firsts ^ later) << distance);
                (self.cells[count], self.marked[count]) = (cells & left, marked & left);
                (firsts, count) = (later, count + 1);
            }
        }
        count
    }

    #[inline(always)]
    fn load<B: Bits<Word = W>>(&self, lanes: B, at: usize) -> Board<B> {
        Board { cells: lanes.load(&self.cells[at..]), marked: lanes.load(&self.marked[at..]) }
    }

    /// Adds each of some positions to `sums`, as its pieces. `lanes` is any value of its type.
    #[inline(always)]
    fn take_apart<B: Bits<Word = W>, const N: usize>(
        &mut self,
        lanes: B,
        list: List<W>,
        sums: &mut Sums<[u64; N]>,
    ) where
        W: Word<N>,
    {
        let (count, [mut one, mut two, mut three, mut four]) =
            (self.take_up(list), [[W::zero(); LANES]; 4]);
        for at in (0..count).step_by(B::LANES) {
            let (board, alone) = self.frame.reduce(self.load(lanes, at));
            board.cells.store(&mut self.cells[at..]);
            board.marked.store(&mut self.marked[at..]);
            alone.store(&mut one);
            for (sum, alone) in self.sums[at..count].iter_mut().zip(&one[..B::LANES]) {
                *sum = sums.nimbers.len() as u32;
                sums.nimbers.push(alone.count_ones() % 2);
            }
        }
        // Each board gives up one piece, and what is left of it joins the end of the queue.
        let (mut at, mut end) = (0, count);
        while at < end {
            let (Board { cells, marked }, width) = (self.load(lanes, at), B::LANES.min(end - at));
            let piece = self.frame.first_piece(cells);
            (cells ^ piece).store(&mut one);
            (marked & !piece).store(&mut two);
            for lane in 0..width {
                (self.cells[end], self.marked[end], self.sums[end]) =
                    (one[lane], two[lane], self.sums[at + lane]);
                end += usize::from(!one[lane].is_zero());
            }
            let (image, asymmetry) =
                self.frame.least_image(Board { cells: piece, marked: marked & piece });
            image.cells.store(&mut one);
            image.marked.store(&mut two);
            asymmetry.store(&mut three);
            self.frame.effort(Board { cells: piece, marked: marked & piece }).store(&mut four);
            for lane in 0..width {
                let (cells, marked) = (one[lane], two[lane]);
                if !three[lane].is_zero() || !(cells.is_zero() || self.is_mirrored(cells)) {
                    let effort = (four[lane].into() as i32).max(0) as u32;
                    sums.pieces.push(Piece {
                        key: W::key(cells, marked),
                        sum: self.sums[at + lane],
                        effort,
                    });
                }
            }
            at += width;
        }
    }

    /// Whether each move in a piece that is its own half turn can be answered by its image: no cell
    /// is its own image, or next to it.
    #[inline(always)]
    fn is_mirrored(&self, cells: W) -> bool {
        // The places of a cell and of its image always have this sum.
        let sum = cells.trailing_zeros() + (8 * size_of::<W>() as u32 - 1 - cells.leading_zeros());
        let [across, down] = self.pairs(cells);
        let meets = |(firsts, distance): (W, u32)| {
            sum.checked_sub(distance).is_some_and(|twice| {
                twice % 2 == 0 && !(firsts >> (twice as usize / 2) & W::one()).is_zero()
            })
        };
        self.mirrors
            && ![(cells, 0), (across, 1), (down, self.frame.columns)].into_iter().any(meets)
    }
}

impl Word<2> for u64 {
    #[inline(always)]
    fn key(cells: Self, marked: Self) -> [u64; 2] {
        [cells, marked]
    }

    fn of_key(key: [u64; 2]) -> [Self; 2] {
        key
    }

    fn take_apart(framed: &mut Framed<Self>, list: List<Self>, sums: &mut Sums<[u64; 2]>) {
        dispatch!(framed.level, simd => framed.take_apart(u64x8::splat(simd, 0), list, sums));
    }
}

impl Word<4> for u128 {
    #[inline(always)]
    fn key(cells: Self, marked: Self) -> [u64; 4] {
        [cells, cells >> 64, marked, marked >> 64].map(|word| word as u64)
    }

    fn of_key(key: [u64; 4]) -> [Self; 2] {
        let [a, b, c, d] = key.map(Self::from);
        [a | b << 64, c | d << 64]
    }

    fn take_apart(framed: &mut Framed<Self>, list: List<Self>, sums: &mut Sums<[u64; 4]>) {
        // No vectors are used, but this also chooses the instructions that count bits.
        dispatch!(framed.level, _ => framed.take_apart(0u128, list, sums));
    }
}

impl<W: Word<N>, const N: usize> Field<N> for Framed<W> {
    fn split_options(&mut self, key: [u64; N], options: &mut Sums<[u64; N]>) {
        W::take_apart(self, List::OptionsOf(W::of_key(key)), options);
    }

    fn split(&mut self, free: u128, sums: &mut Sums<[u64; N]>) {
        W::take_apart(self, List::Only(W::from(free).unwrap_or_else(W::zero)), sums);
    }
}
