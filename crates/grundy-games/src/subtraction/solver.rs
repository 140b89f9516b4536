//! Positions of any number of heaps, in normal and misère play.
//!
//! Misère play rests on Ferguson's theorem (1974): a sum of subtraction heaps has the outcome of
//! misère Nim on their values, and a heap has value 1 exactly when taking the least move leaves 0.

use std::ops::ControlFlow;
use std::rc::Rc;

use grundy_core::wording::grouped;
use grundy_core::{
    Budget, Convention, Datum, Error, Outcome, Quantity, Range, Reservation, Result, Signature,
    Ticker,
};
use grundy_search::{
    GameSolver, Method, Move, Moves, Position, RowSink, TableQuery, Tally, Theorem, Verdict, Want,
};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::heaps::Heaps;
use super::ranges::{self, Span};
use super::runs::Run;
use super::sequence::remainder;
use super::set::MoveSet;
use super::sweep::with_room;
use super::swept::Access;
use crate::heap_list;
use crate::sort::sort_by_key;
use crate::visit::Visit;

/// A subtraction game under one convention.
pub(super) struct Subtraction {
    heaps: Heaps,
    convention: Convention,
    signature: Signature,
}

/// A heap that has a move.
struct Part<'a> {
    /// Its place in the position, from 0.
    place: usize,
    heap: &'a BigUint,
    entry: u64,
}

/// The heaps of a position that have a move, with their entries.
struct Parts<'a> {
    parts: Vec<Part<'a>>,
    quantity: Quantity,
    /// The largest heap, in units of the scale.
    most: BigUint,
    /// The xor of the entries, and how many are over 1.
    xor: u64,
    large: usize,
    _held: Reservation,
}

impl Subtraction {
    pub(super) fn new(set: MoveSet, convention: Convention) -> Self {
        Self { heaps: Heaps::new(set), convention, signature: heap_list::signature() }
    }

    /// The least preperiod and the least period in normal play, if a formula gives them or a sweep
    /// proves them by heap `most` times the moves' common divisor.
    pub(super) fn period(
        &mut self,
        quantity: Quantity,
        most: u64,
        budget: &Budget,
    ) -> Result<Option<(u128, u128)>> {
        let period = self.heaps.period_by(quantity, most, budget)?;
        let scaled = |heaps: u64| u128::from(heaps) * u128::from(self.heaps.set.scale());
        Ok(period.map(|period| (scaled(period.start), scaled(period.length))))
    }

    /// How much smaller the heap is whose entry decides a heap. It is not 0 only for the outcome
    /// of a lone misère heap.
    fn shift(&self, quantity: Quantity) -> u64 {
        let is_shifted = self.convention.is_misere() && quantity == Quantity::Outcome;
        if is_shifted { self.heaps.set.least() } else { 0 }
    }

    /// Looks up each heap: its value where `want` or a sum calls for that, and else its outcome.
    fn look_up<'a>(
        &mut self,
        position: &'a Position,
        want: Want,
        budget: &Budget,
    ) -> Result<Parts<'a>> {
        let (least, scale) = (BigUint::from(self.heaps.set.least()), self.heaps.set.scale());
        let live = position.0.naturals().enumerate().filter(|(_, heap)| **heap >= least);
        let mut held = Reservation::default();
        let mut parts = with_room(live.clone().count() as u64, &mut held, budget)?;
        parts.extend(live.map(|(place, heap)| Part { place, heap, entry: 0 }));
        // In rising order, one sweep passes them all.
        sort_by_key(&mut parts, |part| part.heap, budget)?;
        let most = parts.last().map_or(BigUint::ZERO, |part| part.heap / scale);
        let needs_values = match want {
            _ if parts.len() > 1 => true,
            _ if self.convention.is_misere() => false,
            Want::Outcome => false,
            Want::CheapValue => self.heaps.is_cheap(&most, budget)?,
            Want::Value => true,
        };
        let quantity = Quantity::value_if(needs_values);
        let (shift, mut ticker) = (self.shift(quantity), Ticker::default());
        self.heaps.ask(quantity, &most, Access::Random, budget, |sequence| {
            parts.iter_mut().try_for_each(|part| {
                ticker.tick(1 + part.heap.bits() as usize / 4096, budget)?;
                let at = sequence.locate(&((part.heap - shift) / scale), budget)?;
                part.entry = sequence.entry(at, budget)?;
                Ok(())
            })
        })?;
        sort_by_key(&mut parts, |part| part.place, budget)?;
        let xor = parts.iter().fold(0, |xor, part| xor ^ part.entry);
        let large = parts.iter().filter(|part| part.entry > 1).count();
        Ok(Parts { parts, quantity, most, xor, large, _held: held })
    }

    /// The xor of a losing position in which `large` heaps have a value over 1.
    fn losing_xor(&self, quantity: Quantity, large: usize) -> u64 {
        u64::from(self.convention.is_misere() && quantity == Quantity::Value && large == 0)
    }

    /// Cites a period only where a fresh solver would know it, so that the cache never shows.
    fn reason(&mut self, parts: &Parts<'_>, budget: &Budget) -> Result<(Method, String)> {
        let most = parts.most.to_u64().unwrap_or(u64::MAX);
        let (noun, cheap) = match parts.quantity {
            Quantity::Value => ("values", self.heaps.cheap_period(budget)?),
            Quantity::Outcome => ("outcomes", None),
        };
        let most = cheap.map_or(most, |period| period.found_at);
        let (method, mut why) = match self.period(parts.quantity, most, budget)? {
            Some((start, length)) => {
                let (start, length) = (grouped(start), grouped(length));
                (
                    Method::Period,
                    format!("the {noun} have period {length} from heap {start} (proved)"),
                )
            }
            None => (Method::Sweep, format!("the {noun} were worked out from heap 0 up")),
        };
        if self.convention.is_misere() {
            why = heap_list::misere_reason(&why);
        }
        Ok((method, why))
    }

    /// Visits the amounts whose taking leaves `heap` with the entry `target`, in rising order.
    fn takes_to(
        &mut self,
        heap: &BigUint,
        target: u64,
        parts: &Parts<'_>,
        budget: &Budget,
        visit: &mut Visit<'_, BigUint>,
    ) -> Result<ControlFlow<()>> {
        let (heap, set) = (heap - self.shift(parts.quantity), self.heaps.set.clone());
        let mut ticker = Ticker::default();
        if let Some(formula) = self.heaps.formula.filter(|_| has_unlisted_moves(&set)) {
            let mut is_found = false;
            for (tried, take) in set.legal(heap.clone()).enumerate() {
                // Every later move has the effect of one of the first two.
                if tried == 2 && !is_found {
                    break;
                }
                ticker.tick(1 + heap.bits() as usize / 256, budget)?;
                let left = (&heap - &take) / set.scale();
                if formula.value(remainder(&left, formula.length())) == target {
                    is_found = true;
                    if visit(take)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
            }
            return Ok(ControlFlow::Continue(()));
        }
        self.heaps.ask(parts.quantity, &parts.most, Access::Random, budget, |sequence| {
            let at = sequence.locate(&(heap / set.scale()), budget)?;
            for i in 0..sequence.moves().partition_point(|run| run.first <= at) {
                let run = sequence.moves()[i];
                let mut takes = Run { first: run.first, last: run.last.min(at) };
                while takes.first <= takes.last {
                    ticker.tick(1, budget)?;
                    let Some(take) = sequence.move_to(at, takes, target, budget)? else { break };
                    if visit((take * set.scale()).into())?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                    takes.first = take + 1;
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    fn span(&self, ranges: &[Range], quantity: Quantity) -> Result<Span> {
        let quantity = quantity.within(!self.convention.is_misere());
        if let Some((first, last)) = heap_list::ends(ranges) {
            return Ok(Span { first, last, quantity, shift: self.shift(quantity) });
        }
        Err(Error::input("subtraction takes one range of heaps").with_help("write it as in 0..100"))
    }
}

/// Whether a formula for this set would leave out moves that do not change the values.
fn has_unlisted_moves(set: &MoveSet) -> bool {
    !matches!(set, MoveSet::Finite { runs, .. } if runs.len() == 1)
}

/// The move that takes `take` from the heap at `place`.
fn take_from(position: &Position, place: usize, heap: &BigUint, take: &BigUint) -> Move {
    heap_list::describe(position, place, heap, vec![heap - take])
}

impl GameSolver for Subtraction {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn start(&mut self, arguments: &[Datum], _: &Budget) -> Result<Position> {
        let position = Position(Datum::List(arguments.to_vec()));
        position.0.naturals().try_for_each(|heap| self.heaps.check(heap).map(drop))?;
        Ok(position)
    }

    fn decide(&mut self, position: &Position, want: Want, budget: &Budget) -> Result<Verdict> {
        let parts = self.look_up(position, want, budget)?;
        let is_misere = self.convention.is_misere();
        let is_over = parts.parts.is_empty();
        let loses = parts.xor == self.losing_xor(parts.quantity, parts.large);
        let outcome = Outcome::loss_if(loses && !(is_misere && is_over));
        // A losing position has value 0, whichever entries showed that it loses.
        let is_valued = parts.quantity == Quantity::Value || loses && want != Want::Outcome;
        let value = (is_valued && !is_misere).then(|| parts.xor.into());
        let (method, why) = self.reason(&parts, budget)?;
        Ok(Verdict { outcome, value, method, why: why.into() })
    }

    fn moves(&mut self, position: &Position, _: &Budget) -> Result<Moves> {
        let (position, set) = (Rc::new(position.clone()), self.heaps.set.clone());
        let heaps: Vec<BigUint> = position.0.naturals().cloned().collect();
        Ok(Box::new(heaps.into_iter().enumerate().flat_map(move |(place, heap)| {
            let position = Rc::clone(&position);
            set.legal(heap.clone()).map(move |take| take_from(&position, place, &heap, &take))
        })))
    }

    fn winning_moves(
        &mut self,
        position: &Position,
        budget: &Budget,
        visit: &mut Visit<'_, Move>,
    ) -> Result<()> {
        // The moves are the same by either kind of entry, so use the values if they are at hand.
        let want = match position.0.naturals().max() {
            Some(most) if self.heaps.has_values(most) => Want::Value,
            _ => Want::Outcome,
        };
        let parts = self.look_up(position, want, budget)?;
        for part in &parts.parts {
            budget.check()?;
            // Only one value of this heap makes a losing position with the others.
            let others_large = parts.large - usize::from(part.entry > 1);
            let target = parts.xor ^ part.entry ^ self.losing_xor(parts.quantity, others_large);
            if target == part.entry {
                continue;
            }
            let mut play = |take| {
                budget.check()?;
                visit(take_from(position, part.place, part.heap, &take))
            };
            if self.takes_to(part.heap, target, &parts, budget, &mut play)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn moves_to_value(
        &mut self,
        position: &Position,
        value: &BigUint,
        budget: &Budget,
        visit: &mut Visit<'_, Move>,
    ) -> Result<()> {
        let Some(value) = value.to_u64() else { return Ok(()) };
        let parts = self.look_up(position, Want::Value, budget)?;
        for part in &parts.parts {
            budget.check()?;
            let mut play = |take| {
                budget.check()?;
                visit(take_from(position, part.place, part.heap, &take))
            };
            let target = parts.xor ^ part.entry ^ value;
            if self.takes_to(part.heap, target, &parts, budget, &mut play)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn is_acyclic(&self) -> bool {
        true
    }

    fn move_to(
        &mut self,
        position: &Position,
        heaps: &[BigUint],
        budget: &Budget,
    ) -> Result<Option<Option<Move>>> {
        let changes =
            position.0.naturals().zip(heaps).enumerate().filter(|(_, (old, new))| old != new);
        let (place, heap, left) = match changes.collect::<Vec<_>>()[..] {
            [(place, (heap, left))]
                if left < heap && heaps.len() == position.0.naturals().count() =>
            {
                (place, heap, left)
            }
            _ => return Ok(Some(None)),
        };
        let take = heap - left;
        Ok(Some(
            self.heaps.set.has(&take, budget)?.then(|| take_from(position, place, heap, &take)),
        ))
    }

    fn has_values(&self) -> bool {
        !self.convention.is_misere()
    }

    fn scale(&self) -> u64 {
        self.heaps.largest_move().map_or(0, |largest| largest * self.heaps.set.scale())
    }

    fn theorem(&mut self, quantity: Quantity, budget: &Budget) -> Result<Option<Theorem>> {
        super::theorem::theorem(&mut self.heaps, quantity, self.convention, budget)
    }

    fn table(
        &mut self,
        ranges: &[Range],
        query: TableQuery,
        budget: &Budget,
        sink: &mut RowSink<'_>,
    ) -> Result<()> {
        let span = self.span(ranges, query.quantity)?;
        ranges::table(&mut self.heaps, &span, query, budget, sink)
    }

    fn count(&mut self, ranges: &[Range], quantity: Quantity, budget: &Budget) -> Result<Tally> {
        let span = self.span(ranges, quantity)?;
        ranges::count(&mut self.heaps, &span, budget)
    }
}
