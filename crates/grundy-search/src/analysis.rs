//! Quantities that follow for a position from those of its options.

use std::ops::ControlFlow;

use grundy_core::{Convention, Nimber, Outcome, ValueSet};

/// How the values of options combine, and those of parts, in a game whose parts are `P`.
///
/// It knows nothing of how options are listed or remembered. [`Analyser`](crate::Analyser) does that.
pub trait Analysis<P> {
    /// What a position has.
    type Value: Copy;
    /// What the options so far have shown.
    type Summary: Default;

    /// Whether two Nim heaps of 1 beside a position never change its value.
    const IGNORES_STAR_PAIRS: bool = false;

    /// Takes in one option, and breaks if no other matters. Options come in any order, and one that
    /// several moves lead to comes once or more.
    fn include(&self, summary: &mut Self::Summary, option: Self::Value) -> ControlFlow<()>;

    /// The value of the position that has these parts and these options.
    fn conclude(&self, parts: &[P], summary: Self::Summary) -> Self::Value;

    /// The value of a sum, if those of its parts decide it. Where that of no parts is `None`, each
    /// sum is searched whole.
    fn add(&self, _parts: &[Self::Value]) -> Option<Self::Value> {
        None
    }

    /// The value of a game that is over with this outcome for the player to move, if it has one.
    fn at_end(&self, _verdict: Outcome) -> Option<Self::Value> {
        None
    }

    /// The bytes that a summary owns on the heap.
    fn heap_bytes(_summary: &Self::Summary) -> usize {
        0
    }
}

/// The least number that no option has. That of a sum is the xor of its parts'.
#[derive(Clone, Copy, Debug)]
pub struct GrundyValue;

impl<P> Analysis<P> for GrundyValue {
    type Value = Nimber;
    type Summary = ValueSet;

    fn include(&self, seen: &mut ValueSet, option: Nimber) -> ControlFlow<()> {
        seen.insert(option);
        ControlFlow::Continue(())
    }

    fn conclude(&self, _: &[P], seen: ValueSet) -> Nimber {
        seen.mex()
    }

    fn add(&self, parts: &[Nimber]) -> Option<Nimber> {
        Some(parts.iter().fold(Nimber(0), |total, &part| total ^ part))
    }

    fn heap_bytes(seen: &ValueSet) -> usize {
        seen.heap_bytes()
    }
}

/// Who wins. The first option that is lost settles it.
#[derive(Clone, Copy, Debug)]
pub struct Winner(pub Convention);

impl<P> Analysis<P> for Winner {
    type Value = Outcome;
    /// The best that the mover can do so far.
    type Summary = Option<Outcome>;

    const IGNORES_STAR_PAIRS: bool = true;

    fn include(&self, best: &mut Option<Outcome>, option: Outcome) -> ControlFlow<()> {
        if option != Outcome::Win || best.is_none() {
            *best = Some(option.opposite());
        }
        if option == Outcome::Loss { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn conclude(&self, _: &[P], best: Option<Outcome>) -> Outcome {
        best.unwrap_or(Outcome::loss_if(!self.0.is_misere()))
    }

    fn at_end(&self, verdict: Outcome) -> Option<Outcome> {
        Some(verdict)
    }
}

/// An outcome, and the number of moves that best play takes to end. That is 0 for a draw.
pub type Ruling = (Outcome, u32);

/// Who wins, and the length of best play: the winner hurries, and the loser stalls.
#[derive(Clone, Copy, Debug)]
pub struct Remoteness(pub Convention);

impl<P> Analysis<P> for Remoteness {
    type Value = Ruling;
    /// The best that the mover can do so far.
    type Summary = Option<Ruling>;

    fn include(&self, best: &mut Option<Ruling>, (theirs, length): Ruling) -> ControlFlow<()> {
        let merit = |(outcome, length): Ruling| match outcome {
            Outcome::Loss => (0, length),
            Outcome::Draw => (1, 0),
            Outcome::Win => (2, !length),
        };
        let own = (theirs.opposite(), if theirs == Outcome::Draw { 0 } else { length + 1 });
        if best.is_none_or(|best| merit(own) > merit(best)) {
            *best = Some(own);
        }
        ControlFlow::Continue(())
    }

    fn conclude(&self, _: &[P], best: Option<Ruling>) -> Ruling {
        best.unwrap_or((Outcome::loss_if(!self.0.is_misere()), 0))
    }

    fn at_end(&self, verdict: Outcome) -> Option<Ruling> {
        Some((verdict, 0))
    }
}
