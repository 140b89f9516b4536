//! Games that are known only by their answers.

use grundy_core::{Answer, Budget, Datum, Kind, Quantity, Result, Source};

/// A user's brute force. It has no moves to show.
pub trait Program {
    /// Answers each list of arguments in turn, up to the first error.
    fn answer_each(
        &mut self,
        inputs: &[Vec<Datum>],
        budget: &Budget,
        sink: &mut dyn FnMut(&[Datum], Answer) -> Result<()>,
    ) -> Result<()>;

    /// Whether it gives outcomes or numbers. It may have to be called to tell.
    fn quantity(&mut self, budget: &Budget) -> Result<Quantity>;

    /// Its script and the name of its function, if that compiles.
    fn code(&mut self, budget: &Budget) -> Option<(Source, &str)>;

    /// Whether many answers at once cost far less than each alone.
    fn prefers_batches(&self) -> bool;

    /// Fits its signature to what a user has typed, where nothing else has fixed the kinds.
    fn adapt(&mut self, typed: &[Option<Kind>], budget: &Budget);

    /// Whether an exception at these arguments only shows that they were never meant.
    fn excuses(&self, arguments: &[Datum]) -> bool;
}
