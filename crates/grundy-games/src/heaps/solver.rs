//! Positions of any number of heaps, in normal and misère play.
//!
//! By Ferguson's theorem (1974), a misère sum of subtraction heaps has the outcome of misère Nim on
//! their values. Misère play of any other game here takes a search.

use std::rc::Rc;

use grundy_core::wording::grouped;
use grundy_core::{
    Budget, Convention, Datum, Error, Outcome, Quantity, Range, Result, Signature, Ticker,
};
use grundy_search::{
    GameSolver, Method, Move, Moves, Position, Resumable, RowSink, Survey, TableQuery, Tally,
    Theorem, Verdict, Want, count_rows, scan_winning_moves, tabulate_each,
};
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive, Zero};

use super::code::Code;
use super::law;
use super::leaves::{self, Parts};
use super::misere::Misere;
use super::period::Period;
use super::ranges::{self, Span};
use super::sequence::Sequence;
use super::survey::survey;
use crate::heap_list::{self, describe};
use crate::visit::Visit;

/// A position is the list of heaps in the user's order, empty ones included.
pub(super) struct HeapGame {
    sequence: Sequence,
    convention: Convention,
    /// There is one exactly where the values do not decide who wins.
    search: Option<Misere>,
    signature: Signature,
}

/// The values of a position's heaps, taken together.
#[derive(Default)]
struct Sum {
    xor: BigUint,
    /// How many are over 1.
    large: usize,
}

impl HeapGame {
    pub(super) fn new(code: Code, convention: Convention) -> Self {
        let search = (convention.is_misere() && !code.is_subtraction()).then(|| Misere::new(&code));
        Self {
            sequence: Sequence::new(code),
            convention,
            search,
            signature: heap_list::signature(),
        }
    }

    /// The xor of a losing position in which `large` heaps have a value over 1.
    fn losing_xor(&self, large: usize) -> u32 {
        u32::from(self.convention.is_misere() && large == 0)
    }

    fn sum(&mut self, position: &Position, budget: &Budget) -> Result<Sum> {
        self.sequence.reach(largest(position), budget)?;
        let (mut sum, mut ticker) = (Sum::default(), Ticker::default());
        for heap in position.0.naturals() {
            ticker.tick(1 + heap.bits() as usize / 256, budget)?;
            let value = self.sequence.value(heap);
            sum.large += usize::from(value.bits() > 1);
            sum.xor ^= value;
        }
        Ok(sum)
    }

    /// Visits the moves that make the xor what `wanted` asks, given how many other heaps are large.
    fn moves_to(
        &mut self,
        position: &Position,
        wanted: impl Fn(&Self, usize) -> BigUint,
        budget: &Budget,
        visit: &mut Visit<'_, Move>,
    ) -> Result<()> {
        let (sum, mut ticker) = (self.sum(position, budget)?, Ticker::default());
        for (place, heap) in position.0.naturals().enumerate() {
            ticker.tick(1 + heap.bits() as usize / 256, budget)?;
            let value = self.sequence.value(heap);
            let target =
                &sum.xor ^ &value ^ wanted(self, sum.large - usize::from(value.bits() > 1));
            let mut play = |parts| {
                budget.check()?;
                visit(describe(position, place, heap, parts))
            };
            if target != value
                && leaves::with_value(&self.sequence, heap, &target, budget, &mut play)?.is_break()
            {
                break;
            }
        }
        Ok(())
    }

    fn reason(&self, position: &Position) -> (Method, String) {
        let code = self.sequence.code();
        if code.takes_any() && code.reach() == 0 && code.is_subtraction() {
            let rule =
                if self.convention.is_misere() { ", or to 1 if no heap is over 1" } else { "" };
            return (
                Method::Theorem,
                format!(
                    "by Bouton's theorem, the mover loses exactly when the heaps xor to 0{rule}"
                ),
            );
        }
        let (method, why) = match self.sequence.period_by(largest(position)) {
            Some(Period { start, length, saltus }) => {
                let saltus = if saltus == 0 {
                    String::new()
                } else {
                    format!(" and saltus {}", grouped(saltus))
                };
                (
                    Method::Period,
                    format!(
                        "the values have period {}{saltus} from heap {} (proved)",
                        grouped(length),
                        grouped(start)
                    ),
                )
            }
            None => (Method::Sweep, "the values were worked out from heap 0 up".into()),
        };
        match self.convention.is_misere() {
            true => (method, heap_list::misere_reason(&why)),
            false => (method, why),
        }
    }

    fn span(&self, ranges: &[Range]) -> Result<Span> {
        if let Some((first, last)) = heap_list::ends(ranges) {
            return Ok(Span { first, last, losing: self.losing_xor(0) });
        }
        Err(Error::input("this game takes one range of heaps").with_help("write it as in 0..100"))
    }

    /// What a law or a survey is about, if the values can tell.
    fn subject(&self, quantity: Quantity) -> Option<Option<u32>> {
        let can_tell = self.search.is_none() && (self.has_values() || !quantity.is_value());
        can_tell.then(|| (!quantity.is_value()).then(|| self.losing_xor(0)))
    }
}

fn largest(position: &Position) -> &BigUint {
    static NONE: BigUint = BigUint::ZERO;
    position.0.naturals().max().unwrap_or(&NONE)
}

impl GameSolver for HeapGame {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn start(&mut self, arguments: &[Datum], _: &Budget) -> Result<Position> {
        Ok(Position(Datum::List(arguments.to_vec())))
    }

    fn decide(&mut self, position: &Position, _: Want, budget: &Budget) -> Result<Verdict> {
        if let Some(search) = &mut self.search {
            let (outcome, why) = (
                search.outcome(position.0.naturals(), budget)?,
                "a search of all the heaps together",
            );
            return Ok(Verdict { outcome, value: None, method: Method::Search, why: why.into() });
        }
        let Sum { xor, large } = self.sum(position, budget)?;
        let (outcome, (method, why)) =
            (Outcome::loss_if(xor == self.losing_xor(large).into()), self.reason(position));
        Ok(Verdict { outcome, value: self.has_values().then_some(xor), method, why: why.into() })
    }

    fn moves(&mut self, position: &Position, _: &Budget) -> Result<Moves> {
        let (position, code) = (Rc::new(position.clone()), Rc::new(self.sequence.code().clone()));
        let heaps: Vec<BigUint> = position.0.naturals().cloned().collect();
        Ok(Box::new(heaps.into_iter().enumerate().flat_map(move |(place, heap)| {
            let position = Rc::clone(&position);
            leaves::all(Rc::clone(&code), heap.clone())
                .map(move |parts| describe(&position, place, &heap, parts))
        })))
    }

    fn winning_moves(
        &mut self,
        position: &Position,
        budget: &Budget,
        visit: &mut Visit<'_, Move>,
    ) -> Result<()> {
        if self.search.is_some() {
            return scan_winning_moves(self, position, budget, visit);
        }
        self.moves_to(position, |game, large| game.losing_xor(large).into(), budget, visit)
    }

    fn moves_to_value(
        &mut self,
        position: &Position,
        value: &BigUint,
        budget: &Budget,
        visit: &mut Visit<'_, Move>,
    ) -> Result<()> {
        self.moves_to(position, |_, _| value.clone(), budget, visit)
    }

    fn move_to(
        &mut self,
        position: &Position,
        heaps: &[BigUint],
        _: &Budget,
    ) -> Result<Option<Option<Move>>> {
        let (before, code): (Vec<&BigUint>, _) =
            (position.0.naturals().collect(), self.sequence.code());
        let Some(more) = heaps.len().checked_sub(before.len()).filter(|&more| more < 3) else {
            return Ok(Some(None));
        };
        let at = |place: usize| {
            let others = heaps[..place].iter().chain(&heaps[place + more + 1..]);
            let mut parts: Parts = heaps[place..=place + more]
                .iter()
                .filter(|part| !part.is_zero())
                .cloned()
                .collect();
            parts.sort_unstable();
            let take =
                before[place].checked_sub(&parts.iter().sum())?.to_usize().unwrap_or(usize::MAX);
            let is_legal = others.eq(before[..place].iter().chain(&before[place + 1..]).copied())
                && code.allows(take, parts.len())
                && !(code.is_unequal && parts.first() == parts.last());
            is_legal.then(|| describe(position, place, before[place], parts))
        };
        Ok(Some((0..before.len()).find_map(at)))
    }

    fn has_values(&self) -> bool {
        !self.convention.is_misere()
    }

    fn is_acyclic(&self) -> bool {
        true
    }

    fn scale(&self) -> u64 {
        self.sequence.code().reach() as u64
    }

    fn theorem(&mut self, quantity: Quantity, budget: &Budget) -> Result<Option<Theorem>> {
        self.subject(quantity)
            .map_or(Ok(None), |losing| law::theorem(&mut self.sequence, losing, budget))
    }

    fn survey(&mut self, quantity: Quantity, budget: &Budget) -> Result<Option<Survey>> {
        self.subject(quantity).map_or(Ok(None), |losing| survey(&mut self.sequence, losing, budget))
    }

    fn table(
        &mut self,
        ranges: &[Range],
        query: TableQuery,
        budget: &Budget,
        sink: &mut RowSink<'_>,
    ) -> Result<()> {
        match (self.span(ranges)?, &self.search) {
            (span, None) => ranges::table(&mut self.sequence, &span, query, budget, sink),
            _ => tabulate_each(self, ranges, query, budget, sink),
        }
    }

    fn count(&mut self, ranges: &[Range], quantity: Quantity, budget: &Budget) -> Result<Tally> {
        match (self.span(ranges)?, &self.search) {
            (span, None) => ranges::count(&mut self.sequence, &span, quantity, budget),
            _ => count_rows(self, ranges, quantity, budget),
        }
    }

    fn resumable(&mut self) -> Option<&mut dyn Resumable> {
        self.search.is_none().then_some(&mut self.sequence)
    }
}
