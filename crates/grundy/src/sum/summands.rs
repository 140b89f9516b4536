//! The games that positions name after a `+`, kept open from one question to the next.

use grundy_core::wording::abridged;
use grundy_core::{Budget, Convention, Error, Result};

use crate::catalogue;
use crate::input::{self, Heading};
use crate::open_game::OpenGame;
use crate::portfolio::Portfolio;

/// The most games in one sum.
pub(super) const MAX_PARTS: usize = 1_000;
/// How many games are kept for later questions.
const MAX_KEPT: usize = 64;

#[derive(Default)]
pub(crate) struct Summands {
    games: Vec<Summand>,
    /// The number of the question at hand.
    question: u64,
}

struct Summand {
    game: String,
    constants: Vec<(String, String)>,
    portfolio: Portfolio,
    /// The last question that named it.
    question: u64,
}

impl Summands {
    /// Closes all but the games that were named last.
    pub(super) fn begin_question(&mut self) {
        self.question += 1;
        if self.games.len() > MAX_KEPT {
            self.games.sort_by_key(|summand| std::cmp::Reverse(summand.question));
            self.games.truncate(MAX_KEPT);
        }
    }

    /// Closes the games that this question does not name, and says whether there were any.
    pub(super) fn close_idle(&mut self) -> bool {
        let before = self.games.len();
        self.games.retain(|summand| summand.question == self.question);
        self.games.len() < before
    }

    /// The game that `heading` names, and its place among the [`members`](Self::members). This is the
    /// one place where a position has a game opened, which may read a file.
    pub(super) fn open(
        &mut self,
        heading: &Heading<'_>,
        convention: Convention,
        budget: &Budget,
    ) -> Result<(usize, &mut OpenGame)> {
        let constants: Vec<(String, String)> =
            heading.constants.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let is_same =
            |summand: &Summand| summand.game == heading.game && summand.constants == constants;
        let place = self.games.iter().position(is_same).unwrap_or(self.games.len());
        if place == self.games.len() {
            require_game(heading, budget)?;
            let portfolio =
                Portfolio::new(OpenGame::named(heading.game, &constants, convention, budget)?);
            let game = heading.game.into();
            self.games.push(Summand { game, constants, portfolio, question: 0 });
        }
        let summand = &mut self.games[place];
        summand.question = self.question;
        Ok((place, &mut summand.portfolio.opened))
    }

    pub(super) fn members(&mut self) -> impl Iterator<Item = &mut Portfolio> {
        self.games.iter_mut().map(|summand| &mut summand.portfolio)
    }

    /// The position on a line of a batch, or `None` for a blank line or a comment. Whether a `#`
    /// starts a comment depends on the game in whose position it stands.
    pub(crate) fn without_comment<'a>(
        &mut self,
        line: &'a str,
        first: &OpenGame,
        budget: &Budget,
    ) -> Option<&'a str> {
        let (line, mut signature) = (line.trim(), first.game.signature());
        let (mut start, mut kept) = (0, input::without_comment(line, signature)?);
        for _ in 0..if line.contains('#') { MAX_PARTS } else { 0 } {
            // Whatever goes wrong here is met again, and reported, when the line is solved.
            let Ok((_, Some(others))) = input::cut_at_plus(kept.into(), signature, budget) else {
                break;
            };
            let others = &line[start + kept.len() - others.head.len()..];
            let Ok(heading) = input::heading(others.into(), budget) else { break };
            let Ok((_, opened)) = self.open(&heading, first.convention, budget) else { break };
            (start, signature) = (line.len() - heading.rest.head.len(), opened.game.signature());
            kept = input::without_comment(heading.rest.head, signature).unwrap_or_default();
        }
        Some(line[..start + kept.len()].trim_end())
    }
}

/// Refuses a position where a game's name is due.
fn require_game(heading: &Heading<'_>, budget: &Budget) -> Result<()> {
    let Heading { game, rest, .. } = heading;
    let data = rest.words().next().filter(|_| game.is_empty());
    if data.is_some()
        || game.starts_with(|c: char| c.is_ascii_digit() || c == '[')
            && !catalogue::is_path(game, budget)
    {
        let found = abridged(data.unwrap_or((*game).into()));
        return Err(Error::input(format!("a game is due after `+`, not `{found}`")).with_help(
            "heaps of one game need no `+` between them, and a number has no blanks, as in 2^61+1",
        ));
    }
    Ok(())
}
