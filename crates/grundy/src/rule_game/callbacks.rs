//! Runs rules that stay in another language, which numbers the parts as it meets them.
//!
//! A part is one word, its number, and a position shows it as a list of that number.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::wording::escaped;
use grundy_core::{Budget, Datum, Error, Outcome, Reservation, Result};
use grundy_search::{
    Child, Features, MoveSink, Ruleset, allocated_bytes, packed_moves, unpack_options,
};

use super::position::PartFormat;
use super::runner::{Runner, Tracer, Words};
use super::wording::Label;

/// Takes one move, and what `say` calls it.
pub type NamedMoveSink<'a> = dyn FnMut(&[i64], Option<&str>) -> Result<ControlFlow<()>> + 'a;

/// The functions of a game. Moves are words, as [`Ruleset::options_as_words`] lists them.
pub trait Callbacks: Send + Sync {
    /// Whether the arguments are a real start.
    fn is_valid(&self, arguments: &[Datum]) -> Result<bool>;

    /// The error for arguments that are not.
    fn invalid(&self, arguments: &[Datum]) -> Error;

    /// The move to the position that valid arguments start.
    fn start(&self, arguments: &[Datum]) -> Result<Vec<i64>>;

    /// What `end` says of a part.
    fn verdict(&self, part: i64) -> Result<Option<Outcome>>;

    /// Hands over the moves from a part, a few at a time, until `sink` breaks.
    fn moves(&self, part: i64, sink: &mut MoveSink<'_>) -> Result<()>;

    /// Hands them over one at a time, with their names.
    fn named_moves(&self, part: i64, sink: &mut NamedMoveSink<'_>) -> Result<()>;

    /// The first `most` arguments that laws should learn from, if there is a list of them.
    fn samples(&self, most: usize) -> Result<Option<Vec<Vec<Datum>>>>;

    /// Forgets the exception that stopped the last call, if it was an ordinary one, and says so.
    fn dismiss_exception(&self) -> bool;

    /// A part for people: the value of a lone parameter, or each of several as `a = 1`.
    fn fields(&self, part: i64) -> Vec<String>;

    /// The value of each of a part's parameters, for people.
    fn values(&self, part: i64) -> Vec<String>;

    /// Whether each parameter is 0, false or an empty collection.
    fn is_blank(&self, part: i64) -> bool;

    /// The memory that the parts so far take up.
    fn bytes(&self) -> usize;
}

struct Numbered(Arc<dyn Callbacks>);

fn number_of(part: &Datum) -> i64 {
    part.as_list().and_then(|only| only.first()?.as_u64()).unwrap_or_default() as i64
}

impl PartFormat for Numbered {
    fn unpack(&self, part: &[i64]) -> Datum {
        part.iter().copied().collect()
    }

    fn fields(&self, part: &Datum) -> Vec<String> {
        self.0.fields(number_of(part))
    }

    fn values(&self, part: &Datum) -> Vec<String> {
        self.0.values(number_of(part))
    }

    fn is_blank(&self, part: &Datum) -> bool {
        self.0.is_blank(number_of(part))
    }
}

pub(crate) struct Caller {
    callbacks: Arc<dyn Callbacks>,
    features: Features,
    held: Reservation,
}

impl Caller {
    pub(crate) fn new(callbacks: Arc<dyn Callbacks>, features: Features) -> Self {
        Self { callbacks, features, held: Reservation::default() }
    }
}

impl Ruleset for Caller {
    type Position = Vec<i64>;

    fn options(
        &mut self,
        from: &Vec<i64>,
        budget: &Budget,
        visit: impl FnMut(Child<'_, Vec<i64>>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        unpack_options(self, from, budget, visit)
    }

    fn has_end(&self) -> bool {
        self.features.has_end
    }

    fn end(&mut self, part: &Vec<i64>, budget: &Budget) -> Result<Option<Outcome>> {
        self.verdict(part, budget)
    }

    fn heap_bytes(&self, part: &Vec<i64>) -> usize {
        allocated_bytes(part)
    }

    fn options_as_words(
        &mut self,
        part: &[i64],
        budget: &Budget,
        sink: &mut MoveSink<'_>,
    ) -> Result<()> {
        self.callbacks.moves(part[0], &mut |moves| {
            budget.check()?;
            self.held.resize(self.callbacks.bytes(), budget)?;
            if moves.is_empty() { Ok(ControlFlow::Continue(())) } else { sink(moves) }
        })
    }
}

impl Runner for Caller {
    const SEARCH: &'static str = "a search of the moves that the function gives";

    fn part_format(&self) -> Arc<dyn PartFormat> {
        Arc::new(Numbered(self.callbacks.clone()))
    }

    fn pack(&self, parts: &[Datum]) -> Result<Vec<i64>> {
        Ok(parts.iter().flat_map(|part| [1, number_of(part)]).collect())
    }

    fn begin(&mut self, arguments: &[Datum], words: &mut Words, budget: &Budget) -> Result<bool> {
        let is_valid = self.is_valid(arguments, words, budget)?;
        if is_valid {
            words[1] = self.callbacks.start(arguments)?;
        }
        Ok(is_valid)
    }

    fn is_valid(&mut self, arguments: &[Datum], _: &mut Words, budget: &Budget) -> Result<bool> {
        budget.check()?;
        self.callbacks.is_valid(arguments)
    }

    fn invalid(&self, arguments: &[Datum]) -> Error {
        self.callbacks.invalid(arguments)
    }

    fn verdict(&mut self, part: &[i64], _: &Budget) -> Result<Option<Outcome>> {
        self.callbacks.verdict(part[0])
    }

    fn trace_moves(&mut self, part: &[i64], budget: &Budget, visit: &mut Tracer<'_>) -> Result<()> {
        self.callbacks.named_moves(part[0], &mut |option, words| {
            budget.check()?;
            self.held.resize(self.callbacks.bytes(), budget)?;
            let words = words.map(|words| escaped(words.trim(), &[]));
            let label = || match words.as_deref() {
                None | Some("") => Label::Variables(Vec::new()),
                Some(words) => Label::Words(words.into()),
            };
            let option = packed_moves(option).next();
            option.map_or(Ok(ControlFlow::Continue(())), |option| visit(option, &label))
        })
    }

    fn samples(&mut self, most: usize, _: &Budget) -> Result<Option<Vec<Vec<Datum>>>> {
        self.callbacks.samples(most)
    }

    fn dismiss_exception(&self) -> bool {
        self.callbacks.dismiss_exception()
    }
}
