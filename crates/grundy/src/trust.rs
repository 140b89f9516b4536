//! Answers from a law that is only checked, for those who ask for that.

use std::time::Duration;

use grundy_core::wording::counted;
use grundy_core::{Budget, Datum, Outcome, Range, Result, box_size, for_each_in_box};
use grundy_rules::{Formula, Reading, RuleFile};
use grundy_search::{Method, Row, RowSink, TableQuery};
use num_bigint::{BigInt, BigUint};

use crate::opened::Opened;
use crate::{Move, Solution, laws};

/// The most that finding the law may take of a longer budget.
const FINDING_TIME: Duration = Duration::from_secs(10);
/// How many moves are tried for one that the law calls winning.
const MOST_MOVES: usize = 200_000;

/// A checked law, compiled.
pub(crate) struct Trusted {
    formula: Formula,
    drawn: Option<Formula>,
    is_of_values: bool,
    /// The conjecture, and what it was tested on.
    pub(crate) why: String,
}

/// One look for a law, and what it was allowed.
struct Look {
    law: Option<Trusted>,
    time: Duration,
    memory: usize,
}

/// The last looks for the laws of the outcomes and of the values.
#[derive(Default)]
pub(crate) struct Trust([Option<Look>; 2]);

impl Trust {
    /// A law that is checked. One that is proved is none, since the game answers from it by itself.
    pub(crate) fn law(
        &mut self,
        opened: &mut Opened,
        values: bool,
        budget: &Budget,
    ) -> Result<Option<&mut Trusted>> {
        let values = values && opened.game.has_values();
        let slot = &mut self.0[usize::from(values)];
        let time = budget.share_of_time(0.9).min(FINDING_TIME);
        let memory = budget.free_memory() + budget.used_memory();
        let fell_short =
            |look: &Look| look.law.is_none() && (time > look.time * 3 / 2 || memory > look.memory);
        if slot.as_ref().is_none_or(fell_short) {
            opened.forget(budget)?;
            *slot = Some(Look { law: Trusted::find(opened, values, time, budget)?, time, memory });
        }
        Ok(slot.as_mut().and_then(|look| look.law.as_mut()))
    }
}

impl Trusted {
    fn find(
        opened: &mut Opened,
        values: bool,
        time: Duration,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let found = match laws::find(opened, values, false, &budget.portion(u64::MAX, time)) {
            Err(error) if error.is_out_of_reach() => return Ok(None),
            other => other?,
        };
        let (Some(grundy_laws::Law { term: Some(term), drawn, .. }), None) =
            (&found.law, &found.theorem)
        else {
            return Ok(None);
        };
        let parameters = &opened.game.signature().parameters;
        let compile = |term, reading| {
            let text = grundy_codegen::formula(term, parameters);
            RuleFile::empty()
                .formula(&text, parameters, reading, opened.convention, budget)
                .map(|formula| (formula, text))
        };
        let (formula, text) = compile(term, if values { Reading::Value } else { Reading::Truth })?;
        let drawn = drawn.as_ref().map(|drawn| compile(drawn, Reading::Truth)).transpose()?;
        let checked = counted(found.coverage.positions, "position");
        let claim = if values { "the value is" } else { "the player to move loses exactly when" };
        let mut why = format!("a conjecture, not proved: {claim} {text}");
        why.extend(drawn.as_ref().map(|(_, text)| format!("; drawn where {text}")));
        why += &format!("; tested on {checked}: {}", found.coverage.describe(parameters));
        Ok(Some(Self { formula, drawn: drawn.map(|(drawn, _)| drawn), is_of_values: values, why }))
    }

    fn at(&mut self, arguments: &[Datum], budget: &Budget) -> Result<(Outcome, Option<BigUint>)> {
        let result = self.formula.at(arguments, budget)?;
        if self.is_of_values {
            return Ok((Outcome::loss_if(result == BigInt::ZERO), result.to_biguint()));
        }
        let drawn = self.drawn.as_mut().map(|drawn| drawn.at(arguments, budget)).transpose()?;
        let is_drawn = drawn.is_some_and(|drawn| drawn != BigInt::ZERO);
        Ok((if is_drawn { Outcome::Draw } else { Outcome::loss_if(result != BigInt::ZERO) }, None))
    }

    /// Solves one position. In a sum of heaps, the law must be of the values.
    pub(crate) fn solve(
        &mut self,
        opened: &mut Opened,
        arguments: &[Datum],
        budget: &Budget,
    ) -> Result<Solution> {
        let (mut outcome, mut value) = (Outcome::Loss, Some(BigUint::ZERO));
        if opened.game.signature().repeats && self.is_of_values {
            for heap in arguments.chunks(1) {
                value = value.zip(self.at(heap, budget)?.1).map(|(total, own)| total ^ own);
                outcome = Outcome::loss_if(value == Some(BigUint::ZERO));
            }
        } else {
            (outcome, value) = self.at(arguments, budget)?;
        }
        let mut loses =
            |to: &[Datum]| self.at(to, budget).is_ok_and(|(outcome, _)| outcome == Outcome::Loss);
        let most = if outcome == Outcome::Win { MOST_MOVES } else { 0 };
        let moment = budget.portion(u64::MAX, Duration::from_secs(1));
        let found = match opened.game.find_move(arguments, most, &mut loses, &moment) {
            Err(error) if error.is_out_of_reach() => None,
            other => other?,
        };
        Ok(Solution {
            outcome,
            value,
            moves: found.into_iter().map(Move::new).collect(),
            method: Method::CheckedLaw.name(),
            why: self.why.clone(),
            distance: None,
            picture: None,
            explanation: None,
        })
    }

    pub(crate) fn table(
        &mut self,
        opened: &mut Opened,
        ranges: &[Range],
        query: TableQuery,
        budget: &Budget,
        sink: &mut RowSink<'_>,
    ) -> Result<()> {
        let (total, mut done) = (box_size(ranges), 0);
        for_each_in_box(ranges, |arguments| {
            budget.report("rows", done, total)?;
            done += 1;
            if !opened.game.is_listed(arguments, budget)? {
                return Ok(());
            }
            let (outcome, value) = self.at(arguments, budget)?;
            if query.losing_only && outcome != Outcome::Loss {
                return Ok(());
            }
            sink(Row { arguments, outcome, value: value.as_ref() })
        })
    }
}
