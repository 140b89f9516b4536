//! The one interface between the verbs and a game.

use std::borrow::Cow;
use std::ops::ControlFlow;

use grundy_core::{
    Budget, Datum, Error, ErrorKind, Outcome, Parameter, Quantity, Range, Result, Signature,
    box_size, for_each_in_box,
};
use num_bigint::BigUint;

use crate::checkpoint::Resumable;
use crate::labels::{Label, Survey, Theorem};
use crate::notation::Notation;
use crate::table::{Row, RowSink, TableQuery, Tally};

/// A game in progress, mostly in the form that JSON shows under `to`. Only the game that made it reads it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position(pub Datum);

/// One move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The move in the game's own terms: `take 4, leaving 5`.
    pub text: String,
    /// What it leaves.
    pub to: Position,
}

/// A position's moves, in a fixed order, each made only when asked for: there may be 10^1000.
pub type Moves = Box<dyn Iterator<Item = Move>>;

/// Chooses a move in some game.
pub type FindMove<'a> = dyn FnMut(&mut dyn GameSolver, &Position, &Budget) -> Result<Move> + 'a;

/// What a move leads to, in terms of a game's arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sequel {
    /// The game is over, with this outcome for the player to move.
    Over(Outcome),
    /// The list of the arguments of each part. They need not be valid.
    Parts(Vec<Datum>),
    /// A position that no arguments are known to start.
    Unnamed,
}

/// How much a caller needs to know about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// The outcome, by the cheapest way.
    Outcome,
    /// The outcome, and the value where it costs no time that a person would notice. Whether it
    /// is given must depend on the question alone, not on the clock or on earlier questions.
    CheapValue,
    /// The outcome and the value, whatever it costs.
    Value,
}

impl From<Quantity> for Want {
    fn from(quantity: Quantity) -> Self {
        match quantity {
            Quantity::Outcome => Self::Outcome,
            Quantity::Value => Self::Value,
        }
    }
}

impl Want {
    /// What is to be given, where the value is cheap or not.
    pub fn quantity(self, is_cheap: bool) -> Quantity {
        Quantity::value_if(self == Self::Value || self == Self::CheapValue && is_cheap)
    }
}

/// The kind of argument that decided a position. Its name is the JSON key `method`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// A theorem about the game.
    Theorem,
    /// A period that was found and proved.
    Period,
    /// A table of all positions up to this one.
    Sweep,
    /// A search of the positions that play can reach.
    Search,
    /// A law that automata have proved.
    ProvedLaw,
    /// A law that was checked on smaller positions, and is not proved.
    CheckedLaw,
}

impl Method {
    /// The name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Theorem => "theorem",
            Self::Period => "period",
            Self::Sweep => "sweep",
            Self::Search => "search",
            Self::ProvedLaw => "proved-law",
            Self::CheckedLaw => "checked-law",
        }
    }
}

/// What is known of one position, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// Who wins.
    pub outcome: Outcome,
    /// The Grundy value, if there is one and it was worked out.
    pub value: Option<BigUint>,
    /// The kind of argument.
    pub method: Method,
    /// The argument in a phrase: `the values have period 5 from heap 0 (proved)`.
    pub why: Cow<'static, str>,
}

/// A game under one convention, with its best methods and whatever they have cached.
///
/// Five methods are needed; every verb then works. Override the others where a theorem or a
/// kernel does better. An answer never depends on what is cached, and after an error the solver
/// is still good for the next question.
pub trait GameSolver: Send {
    /// The arguments that name a starting position.
    fn signature(&self) -> &Signature;

    /// How positions and ranges are read, exactly if the signature says that it has a notation.
    fn notation(&mut self) -> Option<&mut dyn Notation> {
        None
    }

    /// The position that `arguments` name. They fit the signature, but may be past a limit.
    fn start(&mut self, arguments: &[Datum], budget: &Budget) -> Result<Position>;

    /// Decides a position that [`start`](Self::start) or a move gave.
    fn decide(&mut self, position: &Position, want: Want, budget: &Budget) -> Result<Verdict>;

    /// Every move, once each.
    fn moves(&mut self, position: &Position, budget: &Budget) -> Result<Moves>;

    /// The first `most` moves. Override it where [`moves`](Self::moves) must list them all at once.
    fn first_moves(&mut self, position: &Position, most: usize, budget: &Budget) -> Result<Moves> {
        Ok(Box::new(self.moves(position, budget)?.take(most)))
    }

    /// A winning move from a won position: always the same one, and none if the game is over.
    fn winning_move(&mut self, position: &Position, budget: &Budget) -> Result<Option<Move>> {
        first_move(|visit| self.winning_moves(position, budget, visit))
    }

    /// Visits the winning moves, in a fixed order. Where play can cycle, one that makes progress comes
    /// first.
    fn winning_moves(
        &mut self,
        position: &Position,
        budget: &Budget,
        visit: &mut dyn FnMut(Move) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        scan_winning_moves(self, position, budget, visit)
    }

    /// Visits the moves that leave this value, in a fixed order. A sum with other games needs
    /// them, and asks only where the position has a value, and another one.
    fn moves_to_value(
        &mut self,
        position: &Position,
        value: &BigUint,
        budget: &Budget,
        visit: &mut dyn FnMut(Move) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        scan_moves_to_value(self, position, value, budget, visit)
    }

    /// A move to a value that is smaller than the position's own.
    fn move_to_value(
        &mut self,
        position: &Position,
        value: &BigUint,
        budget: &Budget,
    ) -> Result<Option<Move>> {
        first_move(|visit| self.moves_to_value(position, value, budget, visit))
    }

    /// For a game with too many moves to look through: some moves, among which is each whose words
    /// have only these numbers. `None` if the game cannot tell.
    fn moves_with_numbers(
        &mut self,
        _position: &Position,
        _numbers: &[BigUint],
        _budget: &Budget,
    ) -> Result<Option<Vec<Move>>> {
        Ok(None)
    }

    /// For a game with too many moves to look through: the move that leaves these heaps, or `Some(None)`
    /// if there is none. `None` if the game cannot tell.
    fn move_to(
        &mut self,
        _position: &Position,
        _heaps: &[BigUint],
        _budget: &Budget,
    ) -> Result<Option<Option<Move>>> {
        Ok(None)
    }

    /// Whether it is a sum of games.
    fn is_sum(&self) -> bool {
        false
    }

    /// In a sum of games that has this part: the move that `find` chooses in that part's own game.
    fn move_in_part(
        &mut self,
        _position: &Position,
        _part: usize,
        _budget: &Budget,
        _find: &mut FindMove<'_>,
    ) -> Result<Option<Move>> {
        Ok(None)
    }

    /// The fields of a position, where they are not the arguments.
    fn fields(&self) -> &[Parameter] {
        &self.signature().parameters
    }

    /// A position in a line, for people.
    fn caption(&mut self, position: &Position, _budget: &Budget) -> Result<String> {
        let fields = position.0.as_list().unwrap_or(std::slice::from_ref(&position.0));
        Ok(fields.iter().map(Datum::to_string).collect::<Vec<_>>().join(" "))
    }

    /// What JSON shows under `to` for a move to this position.
    fn shown(&mut self, to: Position, _budget: &Budget) -> Result<Datum> {
        Ok(to.0)
    }

    /// A small board as lines of text, with `o` where a move to `after` is made.
    fn picture(
        &mut self,
        _position: &Position,
        _after: Option<&Position>,
        _budget: &Budget,
    ) -> Option<String> {
        None
    }

    /// How many moves are left if the winner hurries and the loser stalls, where that comes free.
    fn distance(&mut self, _position: &Position, _budget: &Budget) -> Result<Option<u64>> {
        Ok(None)
    }

    /// The outcome for the player to move, if the rules stop play here whatever other games stand
    /// beside this one. Merely having no move is not that. A game with such an end has no values.
    fn ending(&mut self, _position: &Position, _budget: &Budget) -> Result<Option<Outcome>> {
        Ok(None)
    }

    /// The independent pieces of a position, each a position itself. A search of a sum with other
    /// games ignores their order. Where the signature repeats, they are the heaps.
    fn pieces(&self, position: Position) -> Vec<Position> {
        match position.0 {
            Datum::List(heaps) if self.signature().repeats => {
                heaps.into_iter().map(|heap| Position(Datum::List(vec![heap]))).collect()
            }
            _ => vec![position],
        }
    }

    /// Whether it is known that play never comes back to a position. That spares a search of a sum
    /// with other games the look for a cycle.
    fn is_acyclic(&self) -> bool {
        false
    }

    /// Whether tables list these arguments.
    fn is_listed(&mut self, _arguments: &[Datum], _budget: &Budget) -> Result<bool> {
        Ok(true)
    }

    /// The result of the position that `arguments` name, or `None` if tables do not list them.
    fn label(
        &mut self,
        arguments: &[Datum],
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<Option<Label>> {
        if !self.is_listed(arguments, budget)? {
            return Ok(None);
        }
        let position = self.start(arguments, budget)?;
        let want = quantity.into();
        let Verdict { outcome, value, .. } = self.decide(&position, want, budget)?;
        let value = value.filter(|_| quantity.is_value()).and_then(|value| value.try_into().ok());
        Ok(Some(Label { outcome, value }))
    }

    /// Whether positions that reach no cycle have Grundy values.
    fn has_values(&self) -> bool;

    /// The largest number in the rules. A pattern in smaller positions says little.
    fn scale(&self) -> u64 {
        0
    }

    /// The numbers in the rules, at which play may change.
    fn constants(&self) -> Vec<u64> {
        vec![self.scale()]
    }

    /// Forgets an error from a position that the rules need not cover, so that other questions can
    /// follow. Says whether it did: an interrupt is never forgotten.
    fn dismiss(&mut self, error: &Error) -> bool {
        error.kind() != ErrorKind::Interrupted
    }

    /// Among the first `most` moves from arguments of any size, one to arguments that `loses`
    /// accepts, if moves lead to arguments at all. Arguments that are not valid are an error.
    fn find_move(
        &mut self,
        _arguments: &[Datum],
        _most: usize,
        _loses: &mut dyn FnMut(&[Datum]) -> bool,
        _budget: &Budget,
    ) -> Result<Option<Move>> {
        Ok(None)
    }

    /// What the first `most` moves from valid arguments lead to, if the game can tell at any size.
    fn sequels(
        &mut self,
        _arguments: &[Datum],
        _most: usize,
        _budget: &Budget,
    ) -> Result<Option<Vec<Sequel>>> {
        Ok(None)
    }

    /// The first `most` arguments that laws should learn from, if the game has a list of its own.
    fn samples(&mut self, _most: usize, _budget: &Budget) -> Result<Option<Vec<Vec<Datum>>>> {
        Ok(None)
    }

    /// The law of the losing positions, or of the values, if a theorem gives it.
    fn theorem(&mut self, _quantity: Quantity, _budget: &Budget) -> Result<Option<Theorem>> {
        Ok(None)
    }

    /// What a game that sweeps its own heaps has seen after most of the time that is left, unless it
    /// has a [`theorem`](Self::theorem) by then. It takes the place of a search for laws.
    fn survey(&mut self, _quantity: Quantity, _budget: &Budget) -> Result<Option<Survey>> {
        Ok(None)
    }

    /// The work that a checkpoint can keep, if there is any.
    fn resumable(&mut self) -> Option<&mut dyn Resumable> {
        None
    }

    /// Streams the rows of a box, which has a range for each parameter, in the box's order.
    fn table(
        &mut self,
        ranges: &[Range],
        query: TableQuery,
        budget: &Budget,
        sink: &mut RowSink<'_>,
    ) -> Result<()> {
        tabulate_each(self, ranges, query, budget, sink)
    }

    /// Counts a box, with the largest value and the sum of the values if `values` is set.
    fn count(&mut self, ranges: &[Range], quantity: Quantity, budget: &Budget) -> Result<Tally> {
        count_rows(self, ranges, quantity, budget)
    }
}

/// The first of the moves that `list` visits.
pub fn first_move(
    list: impl FnOnce(&mut dyn FnMut(Move) -> Result<ControlFlow<()>>) -> Result<()>,
) -> Result<Option<Move>> {
    let mut first = None;
    list(&mut |found| {
        first = Some(found);
        Ok(ControlFlow::Break(()))
    })?;
    Ok(first)
}

/// Finds winning moves the plain way, by deciding what each move leaves.
pub fn scan_winning_moves<S: GameSolver + ?Sized>(
    solver: &mut S,
    position: &Position,
    budget: &Budget,
    visit: &mut dyn FnMut(Move) -> Result<ControlFlow<()>>,
) -> Result<()> {
    for (tried, candidate) in (0..).zip(solver.moves(position, budget)?) {
        budget.report("moves", tried, None)?;
        let outcome = solver.decide(&candidate.to, Want::Outcome, budget)?.outcome;
        if outcome == Outcome::Loss && visit(candidate)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Finds the moves to a value the plain way, by working out the value that each move leaves.
pub fn scan_moves_to_value<S: GameSolver + ?Sized>(
    solver: &mut S,
    position: &Position,
    value: &BigUint,
    budget: &Budget,
    visit: &mut dyn FnMut(Move) -> Result<ControlFlow<()>>,
) -> Result<()> {
    for (tried, candidate) in (0..).zip(solver.moves(position, budget)?) {
        budget.report("moves", tried, None)?;
        let left = solver.decide(&candidate.to, Want::Value, budget)?.value;
        if left.as_ref() == Some(value) && visit(candidate)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// Makes a table by deciding each listed position in turn.
pub fn tabulate_each<S: GameSolver + ?Sized>(
    solver: &mut S,
    ranges: &[Range],
    query: TableQuery,
    budget: &Budget,
    sink: &mut RowSink<'_>,
) -> Result<()> {
    let total = box_size(ranges);
    let mut done = 0;
    for_each_in_box(ranges, |arguments| {
        budget.report("rows", done, total)?;
        done += 1;
        tabulate_one(solver, arguments, query, budget, sink)
    })
}

/// Makes the row of these arguments, if the table has one. It reports no progress of its own.
pub fn tabulate_one<S: GameSolver + ?Sized>(
    solver: &mut S,
    arguments: &[Datum],
    query: TableQuery,
    budget: &Budget,
    sink: &mut RowSink<'_>,
) -> Result<()> {
    if !solver.is_listed(arguments, budget)? {
        return Ok(());
    }
    let position = solver.start(arguments, budget)?;
    let want = query.quantity.into();
    let verdict = solver.decide(&position, want, budget)?;
    if query.losing_only && verdict.outcome != Outcome::Loss {
        return Ok(());
    }
    let value = verdict.value.as_ref().filter(|_| query.quantity.is_value());
    sink(Row { arguments, outcome: verdict.outcome, value })
}

/// Counts a box by adding up the rows of its table.
pub fn count_rows<S: GameSolver + ?Sized>(
    solver: &mut S,
    ranges: &[Range],
    quantity: Quantity,
    budget: &Budget,
) -> Result<Tally> {
    Tally::of(|sink| {
        solver.table(ranges, TableQuery { quantity, losing_only: false }, budget, sink)
    })
}
