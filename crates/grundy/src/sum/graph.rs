//! The positions of a sum's games as one [`Ruleset`], for a search where values do not add.
//!
//! Each independent piece of a position gets a number when it is first met, and its game is asked
//! for its moves once. The search then works on numbers alone.

use std::collections::HashMap;
use std::ops::ControlFlow;

use grundy_core::{Budget, Outcome, Reservation, Result};
use grundy_search::{Analyser, AnyPosition, Child, GrundyValue, Position, Ruleset};

use super::parts::Parts;

/// What a piece takes beside the heap bytes of its position, as the tables grow.
const BYTES_PER_PIECE: usize = 256;

pub(super) struct Graph<'a> {
    pub(super) parts: Parts<'a>,
    /// `None` for a piece that has no move and does not end the game, and so changes nothing.
    numbers: HashMap<(usize, AnyPosition), Option<u32>>,
    pieces: Vec<Piece>,
    held: Reservation,
}

struct Piece {
    /// The first part that has its game.
    part: usize,
    position: AnyPosition,
    ending: Option<Outcome>,
    /// For each move, how many pieces it leaves and then their numbers.
    options: Option<Box<[u32]>>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(parts: Parts<'a>) -> Self {
        Self { parts, numbers: HashMap::new(), pieces: Vec::new(), held: Reservation::default() }
    }

    /// The pieces of the parts' positions, in order.
    pub(super) fn pieces(
        &mut self,
        positions: &[AnyPosition],
        budget: &Budget,
    ) -> Result<Vec<u32>> {
        let mut pieces = Vec::new();
        for (part, position) in positions.iter().enumerate() {
            self.add_pieces(self.parts.first_like(part), position, &mut pieces, budget)?;
        }
        Ok(pieces)
    }

    /// The verdict of the first piece that ends the game.
    pub(super) fn ending(&self, pieces: &[u32]) -> Option<Outcome> {
        pieces.iter().find_map(|&piece| self.pieces[piece as usize].ending)
    }

    /// Whether play from these positions can come back to one.
    pub(super) fn can_cycle(&mut self, positions: &[AnyPosition], budget: &Budget) -> Result<bool> {
        let mut pieces = self.pieces(positions, budget)?;
        pieces.retain(|&piece| {
            self.parts.opened(self.pieces[piece as usize].part).game.profile().may_cycle
        });
        Ok(Analyser::new(GrundyValue).value(&mut MovesOnly(self), &pieces, budget)?.is_none())
    }

    fn add_pieces(
        &mut self,
        part: usize,
        position: &AnyPosition,
        to: &mut Vec<u32>,
        budget: &Budget,
    ) -> Result<()> {
        for piece in position.pieces() {
            budget.check()?;
            to.extend(self.number(part, piece, budget)?);
        }
        Ok(())
    }

    fn number(
        &mut self,
        part: usize,
        position: AnyPosition,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        let key = (part, position.clone());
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

    /// Asks a piece's game for its moves, unless they are known or the game is over there.
    fn explore(&mut self, piece: usize, budget: &Budget) -> Result<()> {
        let Piece { part, ref position, ending: None, options: None } = self.pieces[piece] else {
            return Ok(());
        };
        let (mut words, mut left, mut listed) = (Vec::new(), Vec::new(), Reservation::default());
        for found in self.parts.ask_game(part, |game| game.moves(position, usize::MAX, budget))? {
            budget.check()?;
            left.clear();
            self.add_pieces(part, &found.to, &mut left, budget)?;
            listed.make_room(&mut words, 1 + left.len(), budget)?;
            words.push(left.len() as u32);
            words.extend(&left);
        }
        self.held.grow(size_of_val(&words[..]), budget)?;
        self.pieces[piece].options = Some(words.into());
        Ok(())
    }
}

impl Ruleset for Graph<'_> {
    type Position = u32;

    fn options(
        &mut self,
        &from: &u32,
        budget: &Budget,
        mut visit: impl FnMut(Child<'_, u32>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.explore(from as usize, budget)?;
        let mut words = self.pieces[from as usize].options.as_deref().unwrap_or_default();
        while let Some((&length, rest)) = words.split_first() {
            let parts;
            (parts, words) = rest.split_at(length as usize);
            if visit(Child { verdict: self.ending(parts), ..Child::new(parts) })?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn has_end(&self) -> bool {
        true
    }

    fn end(&mut self, &piece: &u32, _: &Budget) -> Result<Option<Outcome>> {
        Ok(self.ending(&[piece]))
    }
}

/// The same moves with no verdicts, so that a piece has a value exactly when it reaches no cycle.
struct MovesOnly<'g, 'a>(&'g mut Graph<'a>);

impl Ruleset for MovesOnly<'_, '_> {
    type Position = u32;

    fn options(
        &mut self,
        from: &u32,
        budget: &Budget,
        mut visit: impl FnMut(Child<'_, u32>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.0.options(from, budget, |option| visit(Child::new(option.parts)))
    }
}
