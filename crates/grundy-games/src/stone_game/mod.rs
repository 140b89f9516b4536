//! The stone game: discard from a heap, then share out any of what is left of it.

mod moves;
mod pairing;
mod rules;
#[cfg(test)]
mod tests;
mod values;

use grundy_core::{
    Budget, Convention, Datum, Error, Outcome, Parameter, Quantity, Range, Reservation, Result,
    Signature, Ticker,
};
use grundy_search::{
    Erased, GameSolver, Method, Move, MoveHint, Moves, Position, Profile, RowSink, Search,
    TableQuery, Tables, Target, Theorem, Theorems, Verdict, Visit, Want, first_of, offer,
    scan_moves, tabulate_each,
};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use self::moves::{Heaps, Sharing, Sharings};
use self::rules::Rules;
use self::values::ValueTable;
use crate::Entry;
use crate::naturals::naturals;

pub(crate) const ENTRY: Entry = Entry {
    name: "stone-game",
    summary: "discard from a heap, and hand out any of the rest",
    rules: "A move discards at least one stone of a heap, then hands any of that heap's other \
        stones to other non-empty heaps. Whoever moves last wins.",
    syntax: "stone-game HEAP...\nHeaps are of any size, separated by spaces or commas.",
    method: "The player to move loses exactly when the non-empty heaps pair off into equal \
        sizes. In misère play the same holds unless every heap is 1, when an odd number of heaps \
        loses. No formula for the values is known, so they are worked out for small positions.",
    examples: &[
        "solve stone-game 1 2 3 4 5",
        "solve stone-game 10^30 7 7 --misere",
        "table stone-game 0..3:1..4 --losing",
    ],
    rule_file: include_str!("rules.py"),
    has_variants: false,
    open: |_, convention, _| Ok(Box::new(Erased(StoneGame::new(convention)))),
};

/// With this few stones, a value takes about a millisecond whatever the heaps.
const CHEAP_STONES: u32 = 20;

struct StoneGame {
    profile: Profile,
    convention: Convention,
    table: Option<ValueTable>,
    search: Search<Rules>,
}

impl StoneGame {
    fn new(convention: Convention) -> Self {
        let (parameters, example) = (vec![Parameter::bag_of("heaps", "heap")], "2 1 3".into());
        let profile =
            Profile::new(Signature { parameters, example, ..Signature::default() }, convention);
        Self { profile, convention, table: None, search: Search::new(Rules, Convention::Normal) }
    }

    /// The value of a won position under normal play, or `None` if it is more than `want` asks.
    fn value(&mut self, at: &Heaps, want: Want, budget: &Budget) -> Result<Option<BigUint>> {
        if want == Want::Outcome {
            return Ok(None);
        }
        let filled = at.iter().filter(|heap| !heap.is_zero());
        let total: BigUint = filled.clone().sum();
        if filled.clone().count() == 1 {
            // With nowhere to hand stones, it is a Nim heap.
            return Ok(Some(total));
        }
        if want == Want::CheapValue && total > CHEAP_STONES.into() {
            return Ok(None);
        }
        let total = total.to_u32().ok_or_else(|| {
            Error::input("the value of a position of 2^32 stones or more is out of reach")
                .with_help("leave out --value: the winner and a winning move need no search")
                .past_limit()
        })?;
        let mut heaps: Vec<u32> = filled.filter_map(ToPrimitive::to_u32).collect();
        heaps.sort_unstable();
        // Play from mostly single stones reaches few of the positions that a table would hold.
        if total as usize > 2 * heaps.len() {
            self.prepare_table(heaps.len(), total, budget)?;
        }
        let value = match self.table.as_ref().and_then(|table| table.get(&heaps)) {
            Some(value) => Some(value),
            None => self.search.value(&[heaps], budget)?,
        };
        Ok(value.map(|value| value.0.into()))
    }

    /// Tries every way to hand out stones; the theorem then says how many the heap must keep.
    fn winning_moves(
        &self,
        position: &Heaps,
        budget: &Budget,
        visit: &mut Visit<'_, Move<Heaps>>,
    ) -> Result<()> {
        if pairing::decide(position.iter(), self.convention, budget)?.0 == Outcome::Loss {
            return Ok(());
        }
        let bytes = position.heap_bytes();
        let _copies = Reservation::new(3 * bytes, budget)?;
        let mut ticker = Ticker::default();
        for (tried, sharing) in (0..).zip(Sharings::new(position.clone())) {
            if ticker.is_due(bytes / 8) {
                budget.report("ways to hand out stones", tried, None)?;
            }
            let kept = pairing::losing_completion(sharing.others(), self.convention, budget)?;
            if let Some(found) = kept.and_then(|kept| sharing.keeping(kept))
                && visit(found)?.is_break()
            {
                break;
            }
        }
        Ok(())
    }

    /// Has the table cover up to `heaps` heaps and `total` stones, if that fits in memory.
    fn prepare_table(&mut self, heaps: usize, total: u32, budget: &Budget) -> Result<()> {
        if !self.table.as_ref().is_some_and(|table| table.covers(heaps, total)) {
            self.table = None;
            self.table = ValueTable::new(heaps, total, budget)?;
        }
        Ok(())
    }
}

impl GameSolver for StoneGame {
    type Position = Heaps;

    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn start(&mut self, arguments: &[Datum], _: &Budget) -> Result<Heaps> {
        naturals(arguments)
    }

    fn decide(&mut self, position: &Heaps, want: Want, budget: &Budget) -> Result<Verdict> {
        let (outcome, why) = pairing::decide(position.iter(), self.convention, budget)?;
        let value = match outcome {
            _ if self.convention.is_misere() => None,
            Outcome::Loss => Some(BigUint::ZERO),
            _ => self.value(position, want, budget)?,
        };
        Ok(Verdict::new(outcome, value, Method::Theorem, why))
    }

    fn moves(&mut self, position: &Heaps, _: usize, _: &Budget) -> Result<Moves<Heaps>> {
        let sharings = Sharings::new(position.clone());
        Ok(Box::new(sharings.flat_map(Sharing::into_moves)))
    }

    fn moves_to(
        &mut self,
        position: &Heaps,
        target: Target<'_>,
        budget: &Budget,
        visit: &mut Visit<'_, Move<Heaps>>,
    ) -> Result<()> {
        let Target::Value(value) = target else {
            return self.winning_moves(position, budget, visit);
        };
        if position.iter().filter(|heap| !heap.is_zero()).count() > 1 {
            return scan_moves(self, position, target, budget, visit);
        }
        // A lone heap is a Nim heap.
        let after: Heaps = position.iter().map(|heap| heap.min(value).clone()).collect();
        offer((after != *position).then(|| moves::describe(position, after)), visit)
    }

    fn move_to(
        &mut self,
        position: &Heaps,
        target: Target<'_>,
        budget: &Budget,
    ) -> Result<Option<Move<Heaps>>> {
        if target != Target::Loss {
            return first_of(|visit| self.moves_to(position, target, budget, visit));
        }
        let after = pairing::winning_option(&Vec::from_iter(position), self.convention, budget)?;
        Ok(after.map(|after| moves::describe(position, after)))
    }

    fn moves_like(
        &mut self,
        position: &Heaps,
        hint: &MoveHint,
        _: &Budget,
    ) -> Result<Option<Vec<Move<Heaps>>>> {
        let is_legal = |heaps: &&Heaps| {
            let pairs = || position.iter().zip(*heaps);
            heaps.len() == position.len()
                && pairs().filter(|(old, new)| new < old).count() == 1
                && pairs().all(|(old, new)| old.bits() > 0 || new.bits() == 0)
                && heaps.iter().sum::<BigUint>() < position.iter().sum()
        };
        let options = hint.heaps.iter().filter(is_legal);
        Ok(Some(options.map(|heaps| moves::describe(position, heaps.clone())).collect()))
    }

    fn is_listed(&mut self, arguments: &[Datum], _: &Budget) -> Result<bool> {
        Ok(!arguments[0].naturals().any(Zero::is_zero))
    }

    fn tables(&mut self) -> Option<&mut dyn Tables> {
        Some(self)
    }

    fn theorems(&mut self) -> Option<&mut dyn Theorems> {
        Some(self)
    }
}

impl Theorems for StoneGame {
    fn theorem(&mut self, quantity: Quantity, _: &Budget) -> Result<Option<Theorem>> {
        let why = "the pairing theorem".into();
        let term = Some(pairing::law(self.convention));
        Ok((!quantity.is_value()).then_some(Theorem {
            term,
            periodicity: None,
            game: ENTRY.name.into(),
            why,
        }))
    }
}

impl Tables for StoneGame {
    fn table(
        &mut self,
        ranges: &[Range],
        query: TableQuery,
        budget: &Budget,
        sink: &mut RowSink<'_>,
    ) -> Result<()> {
        if let [Range::Lists { sizes: (_, heaps), items, .. }] = ranges
            && let Range::Integers { last: largest, .. } = &**items
            && query.quantity.is_value()
            && !self.convention.is_misere()
            && let Some(total) = (largest * heaps).to_u32()
            && total as usize > 2 * heaps
        {
            self.prepare_table(*heaps, total, budget)?;
        }
        tabulate_each(self, ranges, query, budget, sink)
    }
}
