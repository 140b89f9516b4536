//! A game's own source of positions, where few arguments are valid: a problem's trees or grids.

use grundy_core::{Budget, Datum, Error, Result};
use grundy_search::{AnySolver, Label};

/// Which positions a [`Sampler`] is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Draw {
    /// The next in the order of size.
    Smallest,
    /// Any, as large as can be solved.
    Random,
}

/// Some arguments, each with its result unless the game must be asked for that.
pub type Drawn = Vec<(Vec<Datum>, Option<Label>)>;

/// Makes up valid positions of a game.
pub trait Sampler {
    /// A few new ones, perhaps none. `None` once there are no more of this kind.
    fn draw(
        &mut self,
        which: Draw,
        game: &mut dyn AnySolver,
        budget: &Budget,
    ) -> Result<Option<Drawn>>;

    /// Valid arguments that are not solved: a small change from some, or else any of a size that can be.
    fn propose(&mut self, near: Option<&[Datum]>, budget: &Budget) -> Result<Option<Vec<Datum>>>;

    /// Whether counting up from 0 finds valid positions too.
    fn is_dense(&self) -> bool;

    /// Whether it has given every position that there is.
    fn is_complete(&self) -> bool;

    /// Why it has given none.
    fn why_nothing(&mut self) -> Error;
}
