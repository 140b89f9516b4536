//! The games of a sum, each asked about its own position. An error says which one it comes from.

use grundy_core::{Budget, Convention, Error, Kind, Parameter, Quantity, Result, Signature};
use grundy_search::{AnySolver, Position};

use crate::open_game::OpenGame;
use crate::portfolio::{Need, Portfolio, Size};
use crate::sum_position::place;

pub(super) struct Parts<'a> {
    /// Parts that name the same game share one.
    members: Vec<&'a mut Portfolio>,
    /// The place in `members` of each part's game.
    games: Vec<usize>,
}

impl<'a> Parts<'a> {
    /// Refuses games that disagree on whether a player with no move wins.
    pub(super) fn new(members: Vec<&'a mut Portfolio>, games: Vec<usize>) -> Result<Self> {
        let parts = Self { members, games };
        let first_with = |convention| {
            let part = (0..parts.len()).find(|&part| parts.convention_of(part) == convention);
            part.map(|part| parts.place(part))
        };
        match (first_with(Convention::Misere), first_with(Convention::Normal)) {
            (Some(misere), Some(normal)) => Err(Error::input(format!(
                "{misere} is in misère play, and {normal} is not"
            ))
            .with_help(
                "a sum has one last move, so its games must agree: add --misere for all of them, \
                or MISERE=False after the rule file",
            )),
            _ => Ok(parts),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.games.len()
    }

    pub(super) fn convention(&self) -> Convention {
        self.convention_of(0)
    }

    fn convention_of(&self, part: usize) -> Convention {
        let opened = self.opened(part);
        opened
            .rule_source
            .as_ref()
            .map_or(opened.convention, |file| file.rules.features().convention)
    }

    /// Whether every game has Grundy values, where play cannot cycle.
    pub(super) fn have_values(&self) -> bool {
        (0..self.len()).all(|part| self.opened(part).game.profile().has_values)
    }

    pub(super) fn opened(&self, part: usize) -> &OpenGame {
        &self.members[self.games[part]].opened
    }

    /// The first part that has the same game as this one.
    pub(super) fn first_like(&self, part: usize) -> usize {
        self.games.iter().position(|&game| game == self.games[part]).unwrap_or(part)
    }

    pub(super) fn place(&self, part: usize) -> String {
        place(part, &self.opened(part).name)
    }

    /// One parameter for each part: the list of its game's arguments.
    pub(super) fn signature(&self) -> Signature {
        let parameter = |part| {
            let own = self.opened(part).game.signature();
            let mut kinds: Vec<_> = own.parameters.iter().map(|each| each.kind.clone()).collect();
            let repeated = kinds.pop_if(|_| own.repeats);
            let kind = repeated.map_or(Kind::Record(kinds), |kind| Kind::Row(Box::new(kind)));
            Parameter::new(&format!("game_{}", part + 1), &self.place(part), kind)
        };
        let parameters = (0..self.len()).map(parameter).collect();
        Signature {
            parameters,
            optional: None,
            repeats: false,
            has_notation: false,
            ..self.opened(0).game.signature().clone()
        }
    }

    /// Asks the part's own methods, as a search of all the parts together does.
    pub(super) fn ask_game<T>(
        &mut self,
        part: usize,
        question: impl FnOnce(&mut dyn AnySolver) -> Result<T>,
    ) -> Result<T> {
        question(&mut *self.members[self.games[part]].opened.game)
            .map_err(|error| error.at(self.place(part)))
    }

    /// Asks the part's portfolio about a position, or about arguments, that have these numbers.
    pub(super) fn ask<T>(
        &mut self,
        part: usize,
        numbers: &impl Position,
        budget: &Budget,
        mut question: impl FnMut(&mut dyn AnySolver, &Budget) -> Result<T>,
    ) -> Result<T> {
        let need = Need {
            quantity: Quantity::Value,
            trusts: false,
            size: &|| Size::of_position(&[numbers.datum()]),
        };
        let portfolio = &mut self.members[self.games[part]];
        let answer =
            portfolio.ask(&need, budget, &mut |attempt| question(attempt.game, attempt.budget));
        answer.map_err(|error| error.at(self.place(part)))
    }
}
