//! Sums of different games, joined by `+`.
//!
//! `summands` opens the games, and `parts` puts questions to each. `game` makes one game of them all,
//! which it solves by their `values`, or else by a search of the `graph` of their positions.

mod game;
mod graph;
mod parts;
mod summands;
mod values;

use grundy_core::wording::grouped;
use grundy_core::{Budget, Datum, Error, ErrorKind, Reservation, Result};
use grundy_rules::with_stack;
use grundy_search::{AnyPosition, Erased, GameSolver};

use self::game::Sum;
use self::parts::Parts;
use self::summands::MAX_PARTS;
pub(crate) use self::summands::Summands;
use crate::input::{self, Given};
use crate::open_game::OpenGame;
use crate::portfolio::Portfolio;
use crate::sum_position::place;

/// Takes a sum and its starting position.
pub(crate) type Work<'a, T> = dyn FnMut(&mut Erased<Sum<'_>>, &AnyPosition) -> Result<T> + 'a;

/// Does some work on a position of the first game beside the games in `others`, which is what follows a
/// `+`.
pub(crate) fn with_sum<T>(
    first: &mut Portfolio,
    summands: &mut Summands,
    (position, others): (Given<'_>, Given<'_>),
    budget: &Budget,
    work: &mut Work<'_, T>,
) -> Result<T> {
    let mut attempt = |summands: &mut Summands| {
        let mut typed = Typed::read(&mut first.opened, summands, position, others, budget)?;
        let members = std::iter::once(&mut *first).chain(summands.members()).collect();
        let mut sum = Erased(Sum::new(Parts::new(members, typed.games)?));
        with_stack(|| {
            let start = sum.start(&std::mem::take(&mut typed.arguments), budget)?;
            work(&mut sum, &start)
        })
    };
    summands.begin_question();
    match attempt(summands) {
        Err(error) if error.kind() == ErrorKind::Memory && summands.close_idle() => {
            attempt(summands)
        }
        other => other,
    }
}

/// A typed sum, read.
#[derive(Default)]
struct Typed {
    /// Each part's game: 0 for the first game, and from 1 up for the summands.
    games: Vec<usize>,
    /// The list of each part's arguments.
    arguments: Vec<Datum>,
    held: Reservation,
}

impl Typed {
    fn read(
        first: &mut OpenGame,
        summands: &mut Summands,
        position: Given<'_>,
        others: Given<'_>,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut typed, mut others) = (Self::default(), Some(others));
        typed.add(0, first, position, budget).map_err(|error| error.at(place(0, &first.name)))?;
        while let Some(text) = others {
            let part = typed.games.len();
            if part == MAX_PARTS {
                let cause = format!("a sum has at most {} games", grouped(MAX_PARTS));
                return Err(Error::input(cause)
                    .with_help("write the heaps of one game together, without `+`"));
            }
            let heading = input::heading(text, budget)?;
            let (summand, opened) = summands
                .open(&heading, first.convention, budget)
                .map_err(|error| error.at(format_args!("game {}", part + 1)))?;
            others = input::cut_at_plus(heading.rest, opened.game.signature(), budget)
                .and_then(|(position, others)| {
                    typed.add(1 + summand, opened, position, budget).map(|()| others)
                })
                .map_err(|error| error.at(place(part, &opened.name)))?;
        }
        Ok(typed)
    }

    fn add(
        &mut self,
        game: usize,
        opened: &mut OpenGame,
        position: Given<'_>,
        budget: &Budget,
    ) -> Result<()> {
        let input::Read { items, held } = input::position(position, &mut *opened.game, budget)?;
        let bytes = held.bytes();
        drop(held);
        self.held.grow(bytes, budget)?;
        self.games.push(game);
        self.arguments.push(Datum::List(items));
        Ok(())
    }
}
