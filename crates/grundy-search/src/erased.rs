//! The one adapter that hides the type of a game's positions, so that each verb is compiled once.

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy_core::{Budget, Datum, Error, ErrorKind, Outcome, Quantity, Range, Result, Signature};

use crate::checkpoint::Resumable;
use crate::labels::{Label, Theorem, Theorems};
use crate::notation::Notation;
use crate::position::{Move, Moves, Position};
use crate::program::Program;
use crate::solver::{
    GameSolver, MoveHint, Profile, tabulate_each, tabulate_in_batches, tabulate_one,
};
use crate::table::{RowSink, TableQuery, Tables, Tally};
use crate::user_rules::UserRules;
use crate::verdict::{Target, Verdict, Want};
use crate::visit::Visit;

/// A position of any game. Clones share it.
#[derive(Clone)]
pub struct AnyPosition(Arc<dyn ErasedPosition>);

/// A move in any game.
pub type AnyMove = Move<AnyPosition>;

/// What a trait object can do of [`Position`].
trait ErasedPosition: Any + Send + Sync {
    fn equals(&self, other: &AnyPosition) -> bool;
    fn hash_into(&self, state: &mut dyn Hasher);
    fn as_datum(&self) -> Datum;
    fn as_caption(&self) -> String;
    fn as_picture(&self, after: &AnyPosition) -> Option<String>;
    fn as_pieces(&self) -> Vec<AnyPosition>;
    fn bytes(&self) -> usize;
}

impl<P: Position> ErasedPosition for P {
    fn equals(&self, other: &AnyPosition) -> bool {
        other.downcast() == Some(self)
    }

    fn hash_into(&self, mut state: &mut dyn Hasher) {
        self.hash(&mut state);
    }

    fn as_datum(&self) -> Datum {
        self.datum()
    }

    fn as_caption(&self) -> String {
        self.caption()
    }

    fn as_picture(&self, after: &AnyPosition) -> Option<String> {
        self.picture(after.downcast()?)
    }

    fn as_pieces(&self) -> Vec<AnyPosition> {
        self.pieces().into_iter().map(AnyPosition::new).collect()
    }

    fn bytes(&self) -> usize {
        32 + size_of::<P>() + self.heap_bytes()
    }
}

impl AnyPosition {
    /// Hides a position's type.
    pub fn new(position: impl Position) -> Self {
        Self(Arc::new(position))
    }

    /// The position, if it has this type.
    pub fn downcast<P: Position>(&self) -> Option<&P> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// The same where no other type will do.
    pub fn typed<P: Position>(&self) -> Result<&P> {
        self.downcast().ok_or_else(|| Error::input("the position belongs to another game"))
    }
}

impl PartialEq for AnyPosition {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(other)
    }
}

impl Eq for AnyPosition {}

impl Hash for AnyPosition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash_into(state);
    }
}

impl fmt::Debug for AnyPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.caption())
    }
}

impl Position for AnyPosition {
    fn datum(&self) -> Datum {
        self.0.as_datum()
    }

    fn caption(&self) -> String {
        self.0.as_caption()
    }

    fn picture(&self, after: &Self) -> Option<String> {
        self.0.as_picture(after)
    }

    fn pieces(&self) -> Vec<Self> {
        self.0.as_pieces()
    }

    fn heap_bytes(&self) -> usize {
        self.0.bytes()
    }
}

impl<P: Position> Move<P> {
    /// Hides the type of what it leaves.
    pub fn erased(self) -> AnyMove {
        Move { text: self.text, to: AnyPosition::new(self.to) }
    }
}

/// A solver of any game, as the verbs see it. [`Erased`] makes one.
pub trait AnySolver: GameSolver<Position = AnyPosition> {}

/// Makes an [`AnySolver`] of a solver. Its list of moves ends after `most`.
pub struct Erased<S>(pub S);

impl<S: GameSolver> AnySolver for Erased<S> {}

impl<S: GameSolver> GameSolver for Erased<S> {
    type Position = AnyPosition;

    fn profile(&self) -> &Profile {
        self.0.profile()
    }

    fn start(&mut self, arguments: &[Datum], budget: &Budget) -> Result<AnyPosition> {
        self.0.start(arguments, budget).map(AnyPosition::new)
    }

    fn decide(&mut self, at: &AnyPosition, want: Want, budget: &Budget) -> Result<Verdict> {
        self.0.decide(at.typed()?, want, budget)
    }

    fn moves(
        &mut self,
        at: &AnyPosition,
        most: usize,
        budget: &Budget,
    ) -> Result<Moves<AnyPosition>> {
        Ok(Box::new(self.0.moves(at.typed()?, most, budget)?.take(most).map(Move::erased)))
    }

    fn moves_to(
        &mut self,
        at: &AnyPosition,
        target: Target<'_>,
        budget: &Budget,
        visit: &mut Visit<'_, AnyMove>,
    ) -> Result<()> {
        self.0.moves_to(at.typed()?, target, budget, &mut |found| visit(found.erased()))
    }

    fn move_to(
        &mut self,
        at: &AnyPosition,
        target: Target<'_>,
        budget: &Budget,
    ) -> Result<Option<AnyMove>> {
        Ok(self.0.move_to(at.typed()?, target, budget)?.map(Move::erased))
    }

    fn moves_like(
        &mut self,
        at: &AnyPosition,
        hint: &MoveHint,
        budget: &Budget,
    ) -> Result<Option<Vec<AnyMove>>> {
        let found = self.0.moves_like(at.typed()?, hint, budget)?;
        Ok(found.map(|moves| moves.into_iter().map(Move::erased).collect()))
    }

    fn ending(&mut self, at: &AnyPosition, budget: &Budget) -> Result<Option<Outcome>> {
        self.0.ending(at.typed()?, budget)
    }

    fn is_listed(&mut self, arguments: &[Datum], budget: &Budget) -> Result<bool> {
        self.0.is_listed(arguments, budget)
    }

    fn samples(&mut self, most: usize, budget: &Budget) -> Result<Option<Vec<Vec<Datum>>>> {
        self.0.samples(most, budget)
    }

    fn notation(&mut self) -> Option<&mut dyn Notation> {
        self.0.notation()
    }

    fn tables(&mut self) -> Option<&mut dyn Tables> {
        self.0.tables()
    }

    fn theorems(&mut self) -> Option<&mut dyn Theorems> {
        self.0.theorems()
    }

    fn resumable(&mut self) -> Option<&mut dyn Resumable> {
        self.0.resumable()
    }

    fn user_rules(&mut self) -> Option<&mut dyn UserRules> {
        self.0.user_rules()
    }

    fn program(&mut self) -> Option<&mut dyn Program> {
        self.0.program()
    }
}

/// Each of these asks one of the smaller traits, or does without it.
impl dyn AnySolver + '_ {
    /// That of its [`Profile`].
    pub fn signature(&self) -> &Signature {
        &self.profile().signature
    }

    /// As [`Tables::table`].
    pub fn table(
        &mut self,
        ranges: &[Range],
        query: TableQuery,
        budget: &Budget,
        sink: &mut RowSink<'_>,
    ) -> Result<()> {
        if self.program().is_some() {
            return tabulate_in_batches(self, ranges, query, budget, sink);
        }
        match self.tables() {
            Some(tables) => tables.table(ranges, query, budget, sink),
            None => tabulate_each(self, ranges, query, budget, sink),
        }
    }

    /// As [`Tables::count`].
    pub fn count(
        &mut self,
        ranges: &[Range],
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<Tally> {
        match self.tables() {
            Some(tables) => tables.count(ranges, quantity, budget),
            None => Tally::of(|sink| self.table(ranges, quantity.into(), budget, sink)),
        }
    }

    /// As [`Theorems::theorem`].
    pub fn theorem(&mut self, quantity: Quantity, budget: &Budget) -> Result<Option<Theorem>> {
        self.theorems().map_or(Ok(None), |theorems| theorems.theorem(quantity, budget))
    }

    /// As [`UserRules::label`].
    pub fn label(
        &mut self,
        at: &[Datum],
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<Option<Label>> {
        if let Some(rules) = self.user_rules() {
            return rules.label(at, quantity, budget);
        }
        let mut label = None;
        tabulate_one(self, at, quantity.into(), budget, &mut |row| {
            label = Some(row.into());
            Ok(())
        })?;
        Ok(label)
    }

    /// Forgets an error from a position that the rules need not cover, so that other questions can
    /// follow. Says whether it did: an interrupt is never forgotten.
    pub fn dismiss(&mut self, error: &Error) -> bool {
        error.kind() != ErrorKind::Interrupted
            || self.user_rules().is_some_and(|rules| rules.dismiss_exception())
    }
}
