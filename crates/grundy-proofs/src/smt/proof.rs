//! A proof for an SMT solver, as it is written and as logic.

use grundy_core::Quantity;
use grundy_core::logic::{Linear, Prop};
use grundy_rules::WideLogic;

use crate::syntax::{Expression, Reader};

/// A law and the reasons for it, which may or may not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SmtProof {
    /// What the law gives.
    pub quantity: Quantity,
    /// What holds of the positions that it speaks of.
    pub domain: Vec<Expression>,
    /// The value of a position; or 1 where it loses, and otherwise 0; or what a function returns there.
    pub law: Expression,
    /// What each move lowers: the first of these that changes. A negative one counts as 0.
    pub ranking: Vec<Expression>,
    /// For a game, moves of which one will do, wherever the law calls for a move.
    pub strategy: Vec<Witness>,
    /// For a function, the rounds that decide its outermost loops, then those that decide the loops
    /// within them, and so on. There `target` is the round of the loop around.
    pub rounds: Vec<Vec<Expression>>,
}

/// A move, in terms of the position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    /// The line of its `yield`.
    pub line: usize,
    /// Which way through the code to that it takes, from 0, unless it is meant for each.
    pub path: Option<usize>,
    /// The round, from 0, of each loop around that which has no fixed number of them.
    pub rounds: Vec<Expression>,
}

/// A proof as logic.
#[derive(Clone, Debug)]
pub(super) struct Terms {
    pub(super) quantity: Quantity,
    pub(super) domain: Vec<Prop>,
    pub(super) law: Linear,
    pub(super) ranking: Vec<Linear>,
    strategy: Vec<(usize, Option<usize>, Vec<Linear>)>,
    pub(super) rounds: Vec<Vec<Linear>>,
}

impl SmtProof {
    /// A law with no reasons yet.
    pub fn of(law: &Linear, quantity: Quantity) -> Self {
        let (domain, ranking, strategy, rounds) = Default::default();
        Self { quantity, domain, law: law.into(), ranking, strategy, rounds }
    }

    /// Its law, the conditions of its domain and its ranking, if they suit the position.
    pub fn read_for(&self, logic: &WideLogic) -> Option<(Linear, Vec<Prop>, Vec<Linear>)> {
        self.read(logic).map(|own| (own.law, own.domain, own.ranking))
    }

    /// Each move of its strategy: the place of a clause that it may be of, and its rounds.
    pub fn moves_in(&self, logic: &WideLogic) -> Vec<(usize, Vec<Linear>)> {
        let moves = |terms: Terms| {
            terms.moves(logic).map(|(place, rounds)| (place, rounds.into())).collect()
        };
        self.read(logic).map_or(Vec::new(), moves)
    }

    pub(super) fn terms(&self, logic: &WideLogic) -> Result<Terms, &'static str> {
        self.read(logic).ok_or("the proof has an expression that does not suit the position")
    }

    fn read(&self, logic: &WideLogic) -> Option<Terms> {
        let reader = |has_target| Reader::new(&logic.position, has_target);
        let numbers = |all: &[Expression], has_target| {
            all.iter().map(|own| reader(has_target).number(own)).collect::<Option<Vec<_>>>()
        };
        let witness = |own: &Witness| {
            Some((own.line, own.path, numbers(&own.rounds, self.quantity.is_value())?))
        };
        let limits = logic.longest.into_iter().flat_map(|longest| {
            logic
                .position
                .rows()
                .map(move |(length, ..)| Some(Prop::at_most(Linear::var(length), longest.into())))
        });
        Some(Terms {
            quantity: self.quantity,
            domain: self
                .domain
                .iter()
                .map(|own| reader(false).prop(own))
                .chain(limits)
                .collect::<Option<_>>()?,
            law: reader(false).number(&self.law)?,
            ranking: numbers(&self.ranking, false)?.into_iter().map(Linear::natural).collect(),
            strategy: self.strategy.iter().map(witness).collect::<Option<_>>()?,
            rounds: self.rounds.iter().map(|own| numbers(own, true)).collect::<Option<_>>()?,
        })
    }
}

impl Terms {
    /// Each move of the strategy, with the place of each clause that it may be of.
    pub(super) fn moves<'a>(
        &'a self,
        logic: &'a WideLogic,
    ) -> impl Iterator<Item = (usize, &'a [Linear])> {
        self.strategy.iter().flat_map(|(line, path, rounds)| {
            let on_line = logic
                .moves
                .iter()
                .enumerate()
                .filter(|(_, clause)| clause.line() == *line)
                .enumerate();
            on_line
                .filter(|(way, (_, clause))| {
                    path.is_none_or(|own| own == *way) && clause.counters.len() == rounds.len()
                })
                .map(|(_, (place, _))| (place, &rounds[..]))
        })
    }
}
