//! Puts the parts of a [`PackedGame`] to the pruned search, each under a number of its own.

use std::ops::ControlFlow;

use grundy_core::{Budget, ErrorKind, Reservation, Result};

use super::game::{PackedGame, packed_moves, packed_parts};
use super::hashed::Hashed;
use super::store::{Entry, Store};
use crate::pruned::{Decomposing, Piece, Pruned, Sums};

/// The effort of the first part that is asked about, for each of its moves. That is about right for Cram.
const EFFORT_PER_MOVE: u64 = 80;

#[derive(Default)]
pub(super) struct Pruning {
    pruned: Pruned<2>,
    parts: Parts,
    /// Whether it has been the first to answer some question.
    pub(super) has_paid: bool,
}

#[derive(Default)]
struct Parts {
    /// Each part's place in `words`, plus 1.
    places: Hashed,
    /// The parts, each after its length.
    words: Vec<i64>,
    /// An effort, and the size that has it.
    scale: Option<(u64, u64)>,
    held: Reservation,
}

/// What sets, rows and text all have more of as they grow.
fn size(part: &[i64]) -> u64 {
    part.iter().map(|word| u64::from(word.count_ones())).sum()
}

struct Numbered<'a, G> {
    game: &'a mut G,
    /// What the full search has settled.
    store: &'a mut Store,
    parts: &'a mut Parts,
    budget: &'a Budget,
}

impl Parts {
    fn add_sum(
        &mut self,
        parts: &[i64],
        store: &mut Store,
        sums: &mut Sums<2>,
        budget: &Budget,
    ) -> Result<()> {
        let (mut nimber, (effort, of_size)) = (0, self.scale.unwrap_or((0, 1)));
        for part in packed_parts(parts) {
            if let Entry::Settled(value) = store.get(part) {
                nimber ^= value;
                continue;
            }
            let mut number = self.places.get(part);
            if number == 0 {
                number =
                    u32::try_from(self.words.len() + 1).map_err(|_| budget.out_of_memory(0))?;
                self.held.make_room(&mut self.words, 1 + part.len(), budget)?;
                self.places.set(part, number, budget)?;
                self.words.extend([part.len() as i64].iter().chain(part));
            }
            let effort = (size(part) * effort / of_size).min(u16::MAX.into()) as u32;
            sums.pieces.push(Piece {
                key: [number.into(), 0],
                sum: sums.nimbers.len() as u32,
                effort,
            });
        }
        sums.nimbers.push(nimber);
        Ok(())
    }
}

impl<G: PackedGame> Decomposing<2> for Numbered<'_, G> {
    fn options(&mut self, [number, _]: [u64; 2], options: &mut Sums<2>) -> Result<()> {
        let Self { game, store, parts, budget } = self;
        let part =
            packed_parts(&parts.words[number as usize - 1..]).next().unwrap_or_default().to_vec();
        game.moves(&part, budget, &mut |moves| {
            packed_moves(moves)
                .try_for_each(|option| parts.add_sum(option.parts, store, options, budget))?;
            match options.nimbers.len() {
                ..=super::MAX_MOVES_TO_PRUNE => Ok(ControlFlow::Continue(())),
                more => Err(budget.out_of_memory(more as u128)),
            }
        })
    }
}

/// How an attempt ended.
pub(super) enum Attempt {
    /// The value; or if the question was whether it is 0, some number that is 0 exactly if so.
    Answer(u32),
    Unfinished,
    /// Play is too long, or the memory too small.
    Hopeless,
}

impl Pruning {
    /// Lists about so many more moves, in search of the value or only of whether it is 0.
    pub(super) fn attempt(
        &mut self,
        (game, store): (&mut impl PackedGame, &mut Store),
        (position, is_value_asked): (&[i64], bool),
        moves: u64,
        budget: &Budget,
    ) -> Result<Attempt> {
        let mut search = || {
            if self.parts.scale.is_none() {
                let (largest, mut count) =
                    (packed_parts(position).max_by_key(|part| size(part)).unwrap_or_default(), 0);
                game.moves(largest, budget, &mut |moves| {
                    count += packed_moves(moves).count();
                    Ok(if count > super::MAX_MOVES_TO_PRUNE {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    })
                })?;
                self.parts.scale = Some((EFFORT_PER_MOVE * count as u64, size(largest).max(1)));
            }
            let mut sums = Sums::default();
            self.parts.add_sum(position, store, &mut sums, budget)?;
            let game = &mut Numbered { game, store, parts: &mut self.parts, budget };
            self.pruned.ask_within(game, (&sums, 0), (!is_value_asked).then_some(0), moves, budget)
        };
        match search() {
            Ok(None) => Ok(Attempt::Unfinished),
            Ok(Some(answer)) => {
                self.has_paid = true;
                Ok(Attempt::Answer(answer))
            }
            Err(error) if error.is_out_of_reach() && error.kind() != ErrorKind::Time => {
                Ok(Attempt::Hopeless)
            }
            Err(error) => Err(error),
        }
    }
}
