//! The geometry of boards in a rectangle: reductions, pieces, and the least of their mirror images.
//!
//! A board is its `cells`, some of which are `marked`. A marked cell has a neighbour of its own that is
//! not drawn, so it may be taken alone. That forgets on which side the neighbour lies.

use super::lanes::Bits;

/// Some cells, and how far they move.
type Step<W> = (W, u32);

#[derive(Clone, Copy)]
pub(super) struct Board<B> {
    pub(super) cells: B,
    pub(super) marked: B,
}

/// A rectangle with no more rows than columns, with a bit for each cell, row by row.
#[derive(Clone)]
pub(super) struct Rectangle<W> {
    pub(super) columns: u32,
    pub(super) has_left: W,
    pub(super) has_right: W,
    black: W,
    /// The cells to the right of the largest square.
    past_square: W,
    /// Swaps that reverse the rows, reverse the columns, and transpose the square.
    row_swaps: Vec<Step<W>>,
    column_swaps: Vec<Step<W>>,
    diagonal_swaps: Vec<Step<W>>,
    /// Margins at the top and at the left, of falling widths, with the shift that removes each.
    top_margins: Vec<Step<W>>,
    left_margins: Vec<Step<W>>,
}

/// The swaps that reverse a line: the lower places of each, as bits, and its distance.
fn reversal(length: u32) -> Vec<(u128, u32)> {
    let (mut swaps, mut starts, mut size) = (Vec::new(), 1u128, length);
    while size > 1 {
        let (half, distance) = (size / 2, size.div_ceil(2));
        swaps.push((starts * ((1 << half) - 1), distance));
        (starts, size) = (starts | starts << distance, half);
    }
    swaps
}

impl<W: Copy> Rectangle<W> {
    pub(super) fn new((rows, columns): (u32, u32), narrow: fn(u128) -> W) -> Self {
        let mask = |has: &dyn Fn(u32, u32) -> bool| {
            let cells = (0..rows * columns).filter(|cell| has(cell / columns, cell % columns));
            narrow(cells.fold(0, |all, cell| all | 1 << cell))
        };
        let widths =
            |length: u32| (0..7).rev().map(|bit| 1 << bit).filter(move |&width| width < length);
        let row_swap = |(low, distance): (u128, u32)| {
            (mask(&|row, _| low >> row & 1 == 1), distance * columns)
        };
        let column_swap =
            |(low, distance): (u128, u32)| (mask(&|_, column| low >> column & 1 == 1), distance);
        let diagonal_swap = |off: u32| {
            (mask(&|row, column| column == row + off && column < rows), off * (columns - 1))
        };
        Self {
            columns,
            has_left: mask(&|_, column| column > 0),
            has_right: mask(&|_, column| column + 1 < columns),
            black: mask(&|row, column| (row + column) % 2 == 0),
            past_square: mask(&|_, column| column >= rows),
            row_swaps: reversal(rows).into_iter().map(row_swap).collect(),
            column_swaps: reversal(columns).into_iter().map(column_swap).collect(),
            diagonal_swaps: (1..rows).map(diagonal_swap).collect(),
            top_margins: widths(rows)
                .map(|width| (mask(&|row, _| row < width), width * columns))
                .collect(),
            left_margins: widths(columns)
                .map(|width| (mask(&|_, column| column < width), width))
                .collect(),
        }
    }

    /// The places with one of these cells above, below, to the left and to the right. Some may be
    /// outside the frame.
    #[inline(always)]
    fn sides<B: Bits<Word = W>>(&self, cells: B) -> [B; 4] {
        let (left, right) =
            (cells.on(1) & cells.all(self.has_left), cells.back(1) & cells.all(self.has_right));
        [cells.on(self.columns), cells.back(self.columns), left, right]
    }

    #[inline(always)]
    fn beside<B: Bits<Word = W>>(&self, cells: B) -> B {
        let [a, b, c, d] = self.sides(cells);
        a | b | c | d
    }

    /// A board with the same moves, and apart from it the marked cells that stand alone.
    ///
    /// A plain cell with one neighbour becomes a mark on that neighbour. A plain cell with only marked
    /// neighbours goes, since a move that covers it does what a mark can do.
    #[inline(always)]
    pub(super) fn reduce<B: Bits<Word = W>>(
        &self,
        Board { cells, marked }: Board<B>,
    ) -> (Board<B>, B) {
        let [a, b, c, d] = self.sides(cells);
        let leaves = cells & !(marked | a & b | c & d | (a | b) & (c | d));
        // Black goes first, so that of two cells alone only one is marked.
        let black = cells.all(self.black);
        let marked = marked | self.beside(leaves & black) & cells;
        let marked = marked | self.beside(leaves & !(black | marked)) & cells;
        let cells = marked | cells & self.beside(cells & !marked);
        let alone = cells & !self.beside(cells);
        (Board { cells: cells ^ alone, marked: marked ^ alone }, alone)
    }

    /// The piece that holds the first cell.
    #[inline(always)]
    pub(super) fn first_piece<B: Bits<Word = W>>(&self, cells: B) -> B {
        let mut piece = cells.first();
        for _ in 0..4 {
            piece = piece | self.beside(piece) & cells;
        }
        loop {
            let before = piece | self.beside(piece) & cells;
            piece = before | self.beside(before) & cells;
            if (piece ^ before).are_all_empty() {
                return piece;
            }
        }
    }

    /// How hard a piece is. The weights are those that made the searches of many small boards shortest.
    #[inline(always)]
    pub(super) fn effort<B: Bits<Word = W>>(&self, Board { cells, marked }: Board<B>) -> B {
        let ([up, down, left, right], [below_marked, _, beside_marked, _]) =
            (self.sides(cells), self.sides(marked));
        let (column, row, pairs) = (up & down, left & right, cells & left);
        // The places with at least so many neighbours.
        let two = column | row | (up | down) & (left | right);
        let (three, four) = (column & (left | right) | row & (up | down), column & row);
        cells
            .none()
            .plus(-19, cells)
            .plus(-61, cells & !(marked | three))
            .plus(79, cells & (column | row) & !three)
            .plus(33, cells & four)
            .plus(115, pairs)
            .plus(115, cells & up)
            .plus(-60, pairs & pairs.on(self.columns))
            .plus(58, marked)
            .plus(-47, marked & two)
            .plus(-63, marked & three)
            .plus(-27, marked & four)
            .plus(42, marked & beside_marked)
            .plus(42, marked & below_marked)
    }

    /// The least image of a piece in the top left corner, and how the piece differs from its half turn.
    #[inline(always)]
    pub(super) fn least_image<B: Bits<Word = W>>(&self, piece: Board<B>) -> (Board<B>, B) {
        let (least, asymmetry) = self.least_mirror_image(piece);
        let outside = least.cells & least.cells.all(self.past_square);
        if outside.if_empty(least.cells, outside.none()).are_all_empty() {
            return (least, asymmetry);
        }
        let other = lesser(least, self.least_mirror_image(swapped(least, &self.diagonal_swaps)).0);
        let (cells, marked) = (
            outside.if_empty(other.cells, least.cells),
            outside.if_empty(other.marked, least.marked),
        );
        (Board { cells, marked }, asymmetry)
    }

    #[inline(always)]
    fn least_mirror_image<B: Bits<Word = W>>(&self, piece: Board<B>) -> (Board<B>, B) {
        let upright = slid(slid(piece, &self.top_margins), &self.left_margins);
        let upturned = slid(swapped(upright, &self.row_swaps), &self.top_margins);
        let reversed = slid(swapped(upright, &self.column_swaps), &self.left_margins);
        let turned = slid(swapped(upturned, &self.column_swaps), &self.left_margins);
        let asymmetry = (upright.cells ^ turned.cells) | (upright.marked ^ turned.marked);
        (lesser(lesser(upright, upturned), lesser(reversed, turned)), asymmetry)
    }
}

#[inline(always)]
fn swapped<B: Bits>(
    Board { mut cells, mut marked }: Board<B>,
    swaps: &[Step<B::Word>],
) -> Board<B> {
    for &(low, distance) in swaps {
        let low = cells.all(low);
        let (of_cells, of_marked) =
            ((cells ^ cells.back(distance)) & low, (marked ^ marked.back(distance)) & low);
        cells = cells ^ of_cells ^ of_cells.on(distance);
        marked = marked ^ of_marked ^ of_marked.on(distance);
    }
    Board { cells, marked }
}

#[inline(always)]
fn slid<B: Bits>(Board { mut cells, mut marked }: Board<B>, margins: &[Step<B::Word>]) -> Board<B> {
    for &(margin, shift) in margins {
        let in_margin = cells & cells.all(margin);
        cells = in_margin.if_empty(cells.back(shift), cells);
        marked = in_margin.if_empty(marked.back(shift), marked);
    }
    Board { cells, marked }
}

#[inline(always)]
fn lesser<B: Bits>(one: Board<B>, other: Board<B>) -> Board<B> {
    let change = one.cells ^ other.cells;
    let (own, others) =
        (change.if_empty(one.marked, one.cells), change.if_empty(other.marked, other.cells));
    Board {
        cells: own.if_less(others, one.cells, other.cells),
        marked: own.if_less(others, one.marked, other.marked),
    }
}
