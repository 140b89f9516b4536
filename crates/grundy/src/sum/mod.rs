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
use grundy_search::{GameSolver, Position};

use self::game::Sum;
pub(crate) use self::game::narrow;
use self::parts::{Parts, place};
pub(crate) use self::summands::Summands;
use crate::open_game::OpenGame;
use crate::portfolio::Portfolio;
use crate::solve::solution;
use crate::{Solution, SolveOptions, input};

/// The most games in one sum.
const MAX_PARTS: usize = 1_000;

/// Takes a sum, its starting position, and what is held for that.
type Work<'a, T> = dyn FnMut(&mut dyn GameSolver, &Position, &mut Reservation) -> Result<T> + 'a;

/// Does some work on a position of the first game beside the games in `others`, which is what follows a
/// `+`.
pub(crate) fn with_sum<T>(
    first: &mut Portfolio,
    summands: &mut Summands,
    (position, others): (&str, &str),
    budget: &Budget,
    work: &mut Work<'_, T>,
) -> Result<T> {
    let mut attempt = |summands: &mut Summands| {
        let mut typed = Typed::read(&mut first.opened, summands, position, others, budget)?;
        let members = std::iter::once(&mut *first).chain(summands.members()).collect();
        let mut sum = Sum::new(Parts::new(members, typed.games)?, budget);
        with_stack(|| {
            let start = sum.start(&std::mem::take(&mut typed.arguments), budget)?;
            work(&mut sum, &start, &mut typed.held)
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

/// Solves such a sum.
pub(crate) fn solve(
    first: &mut Portfolio,
    summands: &mut Summands,
    texts: (&str, &str),
    options: SolveOptions,
    budget: &Budget,
) -> Result<Solution> {
    let mut solution = with_sum(first, summands, texts, budget, &mut |sum, start, held| {
        solution(sum, start, options, held, budget)
    })?;
    solution.moves.iter_mut().for_each(narrow);
    if let Some(explanation) = &mut solution.explanation {
        explanation.line.iter_mut().for_each(narrow);
        for refutation in &mut explanation.refutations {
            narrow(&mut refutation.r#move);
            refutation.reply.iter_mut().for_each(narrow);
        }
    }
    Ok(solution)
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
        position: &str,
        others: &str,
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
        position: &str,
        budget: &Budget,
    ) -> Result<()> {
        let input::Read { items, held } =
            input::position(position.trim(), &mut *opened.game, budget)?;
        let bytes = held.bytes();
        drop(held);
        self.held.grow(bytes, budget)?;
        self.games.push(game);
        self.arguments.push(Datum::List(items));
        Ok(())
    }
}
