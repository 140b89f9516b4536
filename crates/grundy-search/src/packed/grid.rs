//! A flat table over a box of positions.

use grundy_core::{Budget, Reservation, Result, Ticker};

/// The most numbers that a position in a grid has.
pub const MAX_DIMENSIONS: usize = 8;
/// A cell below this holds no result. From here up it is this plus a value, or plus 0 for a loss,
/// 1 for a win and 2 for a draw.
pub const FIRST_RESULT: u16 = 4;

/// What a scan is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScanGoal {
    /// To stamp `seen[FIRST_RESULT + v]` for the value `v` of each move.
    Values,
    /// To find the first move that does not lead to a win for the other player.
    Outcomes,
}

/// What a scan reads and writes. A position's cell is at its offsets from `origin`, row by row.
pub struct GridView<'a> {
    /// What the scan is for.
    pub goal: ScanGoal,
    /// The least position.
    pub origin: &'a [i64],
    /// How many numbers the box spans in each dimension. Their product is the number of cells.
    pub extent: &'a [i64],
    /// The results.
    pub cells: &'a [u16],
    /// An entry for the xor of any cells' values.
    pub seen: &'a mut [u32; (1 << 16) + 64],
    /// What to write into `seen`.
    pub stamp: u32,
}

/// How a scan ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    /// It went through every move, of which there were some or none.
    Finished {
        /// Whether there was a move.
        has_moves: bool,
    },
    /// It stopped at a move to this cell.
    StoppedAt(usize),
    /// It stopped at a move that wins by a verdict.
    Won,
    /// It met something else, such as a position outside the box.
    GaveUp,
}

/// The least and the greatest number in each dimension.
pub(super) type Bounds = Vec<(i64, i64)>;

pub(super) fn cells_in(bounds: &Bounds) -> u128 {
    let span = |&(low, high): &(i64, i64)| u128::from(high.abs_diff(low)) + 1;
    bounds.iter().map(span).fold(1, u128::saturating_mul)
}

#[derive(Default)]
pub(super) struct Grid {
    pub(super) origin: Vec<i64>,
    pub(super) extent: Vec<i64>,
    pub(super) cells: Vec<u16>,
    _held: Reservation,
}

impl Grid {
    #[inline]
    pub(super) fn index(&self, key: &[i64]) -> Option<usize> {
        if self.cells.is_empty() {
            return None;
        }
        key.iter().zip(&self.origin).zip(&self.extent).try_fold(
            0,
            |index, ((x, origin), &extent)| {
                let offset = x.wrapping_sub(*origin) as u64;
                (offset < extent as u64).then(|| index * extent as usize + offset as usize)
            },
        )
    }

    /// Appends the position of a cell.
    pub(super) fn key_at(&self, mut index: usize, key: &mut Vec<i64>) {
        let start = key.len();
        key.extend(&self.origin);
        for (x, &extent) in key[start..].iter_mut().zip(&self.extent).rev() {
            *x += (index % extent as usize) as i64;
            index /= extent as usize;
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.origin
            .iter()
            .zip(&self.extent)
            .map(|(&low, extent)| (low, low + (extent - 1)))
            .collect()
    }

    /// The same results in a box that holds this one, or `None` if that would take more than a
    /// third of the free memory.
    pub(super) fn enlarged(&self, bounds: &Bounds, budget: &Budget) -> Result<Option<Self>> {
        let size = cells_in(bounds);
        if size.saturating_mul(6) > budget.free_memory() as u128 {
            return Ok(None);
        }
        let _held = Reservation::new(2 * size as usize, budget)?;
        let Ok(cells) = bytemuck::try_zeroed_vec(size as usize) else { return Ok(None) };
        let (origin, extent) = bounds.iter().map(|&(low, high)| (low, high - low + 1)).unzip();
        let mut larger = Self { origin, extent, cells, _held };
        let row_length = self.extent.last().map_or(1, |&extent| extent as usize);
        let (mut key, mut ticker) = (Vec::new(), Ticker::default());
        for (row, cells) in self.cells.chunks(row_length).enumerate() {
            key.clear();
            self.key_at(row * row_length, &mut key);
            let Some(start) = larger.index(&key) else { return Ok(None) };
            for (to, from) in larger.cells[start..].chunks_mut(1 << 16).zip(cells.chunks(1 << 16)) {
                ticker.tick(1 + from.len() / 64, budget)?;
                to[..from.len()].copy_from_slice(from);
            }
        }
        Ok(Some(larger))
    }
}
