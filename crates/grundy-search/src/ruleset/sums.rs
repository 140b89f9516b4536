//! The options of a position side by side, as the pruned search reads them.

/// Efforts that differ by this much differ twofold in the work that they predict.
pub const DOUBLING: u32 = 256;

/// One independent piece of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece<P> {
    /// All that its moves depend on. Pieces that play alike should have one key where they can.
    pub key: P,
    /// The place, among some [`Sums`], of the one that it is in.
    pub sum: u32,
    /// The logarithm of how hard it is, by [`DOUBLING`]. It orders the search, and changes no result.
    pub effort: u32,
}

/// Some positions, such as the options of a piece. Each is a Nim heap beside any number of pieces.
#[derive(Clone, Debug)]
pub struct Sums<P> {
    /// The heap of each.
    pub nimbers: Vec<u32>,
    /// The pieces of them all, in any order.
    pub pieces: Vec<Piece<P>>,
}

impl<P> Default for Sums<P> {
    fn default() -> Self {
        Self { nimbers: Vec::new(), pieces: Vec::new() }
    }
}

impl<P: Clone> Sums<P> {
    /// Adds the sum of these pieces, which have no effort.
    pub fn push(&mut self, keys: &[P]) {
        let sum = self.nimbers.len() as u32;
        self.pieces.extend(keys.iter().map(|key| Piece { key: key.clone(), sum, effort: 0 }));
        self.nimbers.push(0);
    }

    /// Forgets them all.
    pub fn clear(&mut self) {
        self.nimbers.clear();
        self.pieces.clear();
    }

    /// The pieces of one of them.
    pub fn pieces_of(&self, sum: usize) -> impl Iterator<Item = Piece<P>> {
        self.pieces.iter().filter(move |piece| piece.sum as usize == sum).cloned()
    }
}
