//! The positions of a sum's games as one [`Game`], for a search where values do not add.
//!
//! Each independent piece of a position gets a number when it is first met, and its game is asked
//! for its moves once. The search then works on numbers alone.

use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Budget, Convention, Error, Game, Outcome, Reservation, Result};
use grundy_search::{AnyPosition, Position, Search};

use super::parts::Parts;

/// What a piece takes beside the heap bytes of its position, as the tables grow.
const BYTES_PER_PIECE: usize = 256;

/// A [`Game`] cannot fail, so the first error is kept, and every piece then seems to have no move.
/// What a search finds counts only once it has been [`checked`](Self::checked).
pub(super) struct Graph<'a>(RefCell<Explored<'a>>);

struct Explored<'a> {
    parts: Parts<'a>,
    budget: Budget,
    /// `None` for a piece that has no move and does not end the game, and so changes nothing.
    numbers: HashMap<(usize, AnyPosition), Option<u32>>,
    pieces: Vec<Piece>,
    failure: Option<Error>,
    held: Reservation,
}

struct Piece {
    /// The first part that has its game.
    part: usize,
    position: AnyPosition,
    ending: Option<Outcome>,
    /// For each move, how many pieces it leaves and then their numbers.
    options: Option<Arc<[u32]>>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(parts: Parts<'a>, budget: &Budget) -> Self {
        Self(RefCell::new(Explored {
            parts,
            budget: budget.clone(),
            numbers: HashMap::new(),
            pieces: Vec::new(),
            failure: None,
            held: Reservation::default(),
        }))
    }

    pub(super) fn parts(&self) -> RefMut<'_, Parts<'a>> {
        RefMut::map(self.0.borrow_mut(), |explored| &mut explored.parts)
    }

    /// The pieces of the parts' positions, in order. A search from them spends `budget`.
    pub(super) fn pieces(&self, positions: &[AnyPosition], budget: &Budget) -> Result<Vec<u32>> {
        let (mut explored, mut pieces) = (self.0.borrow_mut(), Vec::new());
        explored.budget = budget.clone();
        for (part, position) in positions.iter().enumerate() {
            let part = explored.parts.first_like(part);
            explored.add_pieces(part, position, &mut pieces)?;
        }
        Ok(pieces)
    }

    /// The verdict of the first piece that ends the game.
    pub(super) fn ending(&self, pieces: &[u32]) -> Option<Outcome> {
        pieces.iter().find_map(|piece| self.end(piece))
    }

    /// The result of a search, unless a game failed to list its moves for it.
    pub(super) fn checked<T>(&self, result: Result<T>) -> Result<T> {
        self.0.borrow().failure.clone().map_or(result, Err)
    }

    /// Whether play from these pieces can come back to a position.
    pub(super) fn can_cycle(&self, pieces: &[u32], budget: &Budget) -> Result<bool> {
        let is_in_doubt = |&piece: &u32| {
            let explored = self.0.borrow();
            explored.parts.opened(explored.pieces[piece as usize].part).game.profile().may_cycle
        };
        let pieces: Vec<u32> = pieces.iter().copied().filter(is_in_doubt).collect();
        let value = Search::new(MovesOnly(self), Convention::Normal).value(&pieces, budget);
        Ok(self.checked(value)?.is_none())
    }
}

impl Explored<'_> {
    fn add_pieces(&mut self, part: usize, position: &AnyPosition, to: &mut Vec<u32>) -> Result<()> {
        for piece in position.pieces() {
            self.budget.check()?;
            to.extend(self.number(part, piece)?);
        }
        Ok(())
    }

    fn number(&mut self, part: usize, position: AnyPosition) -> Result<Option<u32>> {
        let (key, budget) = ((part, position.clone()), &self.budget);
        if let Some(&known) = self.numbers.get(&key) {
            return Ok(known);
        }
        let (ending, matters) = self.parts.ask_game(part, |game| {
            let ending = game.ending(&position, budget)?;
            let matters = ending.is_some() || game.moves(&position, 1, budget)?.next().is_some();
            Ok((ending, matters))
        })?;
        let number =
            u32::try_from(self.pieces.len()).map_err(|_| budget.out_of_memory(u64::MAX.into()))?;
        self.held.grow(BYTES_PER_PIECE + position.heap_bytes(), budget)?;
        if matters {
            self.held.make_room(&mut self.pieces, 1, budget)?;
            self.pieces.push(Piece { part, position, ending, options: None });
        }
        Ok(*self.numbers.entry(key).or_insert(matters.then_some(number)))
    }

    fn options(&mut self, piece: usize) -> Result<Arc<[u32]>> {
        let Piece { part, ref position, ending, ref options } = self.pieces[piece];
        if options.is_some() || ending.is_some() {
            return Ok(options.clone().unwrap_or_default());
        }
        let (mut words, mut left, mut listed) = (Vec::new(), Vec::new(), Reservation::default());
        for found in
            self.parts.ask_game(part, |game| game.moves(position, usize::MAX, &self.budget))?
        {
            self.budget.check()?;
            left.clear();
            self.add_pieces(part, &found.to, &mut left)?;
            listed.make_room(&mut words, 1 + left.len(), &self.budget)?;
            words.push(left.len() as u32);
            words.extend(&left);
        }
        self.held.grow(size_of_val(&words[..]), &self.budget)?;
        Ok(self.pieces[piece].options.insert(words.into()).clone())
    }

    fn options_unless_failed(&mut self, piece: usize) -> Option<Arc<[u32]>> {
        if self.failure.is_some() {
            return None;
        }
        self.options(piece).map_err(|error| self.failure = Some(error)).ok()
    }
}

impl Game for Graph<'_> {
    type Position = u32;

    fn for_each_option(
        &self,
        &from: &u32,
        mut visit: impl FnMut(&[u32]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let words = self.0.borrow_mut().options_unless_failed(from as usize);
        let mut words = words.as_deref().unwrap_or_default();
        while let Some((&length, rest)) = words.split_first() {
            let option;
            (option, words) = rest.split_at(length as usize);
            visit(option)?;
        }
        ControlFlow::Continue(())
    }

    fn has_end(&self) -> bool {
        true
    }

    fn end(&self, &piece: &u32) -> Option<Outcome> {
        self.0.borrow().pieces[piece as usize].ending
    }
}

/// The same moves with no verdicts, so that a piece has a value exactly when it reaches no cycle.
struct MovesOnly<'g, 'a>(&'g Graph<'a>);

impl Game for MovesOnly<'_, '_> {
    type Position = u32;

    fn for_each_option(
        &self,
        from: &u32,
        visit: impl FnMut(&[u32]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.0.for_each_option(from, visit)
    }
}
