//! The finding for a game that has worked out its own heaps, far past what a search for laws would.

use grundy_core::{Budget, Datum, Quantity, Result};
use grundy_search::{AnySolver, Periodicity, Survey};

use crate::finding::{FIRST_SHOWN, Finding, Law};
use crate::positions::Coverage;
use crate::support::gap_for_one_number;
use crate::theorem::periodic_term;

pub(crate) fn finding(
    survey: Survey,
    game: &mut dyn AnySolver,
    quantity: Quantity,
    budget: &Budget,
) -> Result<Finding> {
    let law = |known| {
        Ok(Law {
            term: periodic_term(known, game, quantity, budget)?,
            drawn: None,
            periodicity: Some(known),
        })
    };
    // Outcomes that stop changing are a finite list, and need the gap after them that any does.
    let has_gap = |known: &Periodicity| {
        let last = u64::try_from(known.preperiod).unwrap_or(u64::MAX);
        known.period > 1 || known.saltus != 0 || survey.heaps >= gap_for_one_number(last)
    };
    let law = survey.periodicity.filter(has_gap).map(law).transpose()?;
    let shown = if quantity.is_value() {
        (0..survey.heaps).take(FIRST_SHOWN).collect()
    } else {
        survey.first_losing.clone()
    };
    let mut first = Vec::new();
    for heap in shown {
        let arguments = vec![Datum::from(heap)];
        let label =
            if quantity.is_value() { game.label(&arguments, quantity, budget)? } else { None };
        first.push((arguments, label.and_then(|label| label.value)));
    }
    Ok(Finding {
        law,
        coverage: Coverage::of_numbers(survey.heaps),
        first,
        density: (survey.losing, survey.heaps),
        lacked_memory: survey.lacked_memory,
        survey: Some(survey),
        ..Finding::default()
    })
}
