//! The law of one heap where a period is proved.

use grundy_core::{Budget, Result};
use grundy_search::{Periodicity, Theorem};

use super::period::Period;
use super::sequence::Sequence;
use super::tape::Tape;

/// Works for as long as the budget allows. `losing` is the value of a losing heap, if the law is to
/// be of the outcomes.
pub(super) fn theorem(
    sequence: &mut Sequence,
    losing: Option<u32>,
    budget: &Budget,
) -> Result<Option<Theorem>> {
    if sequence.code().is_unequal {
        return Ok(None);
    }
    sequence.grow(usize::MAX, budget)?;
    let (code, Some(period)) = (sequence.code(), sequence.period()) else { return Ok(None) };
    let why = match (code.takes_any(), code.most_parts()) {
        (true, 1) if code.reach() == 0 => "a heap of Nim is its own value",
        (true, 1) => {
            "a window as long as the largest barred move comes again, raised by the saltus"
        }
        (true, _) => "Sprague's formula for the values",
        (_, 1) => "a window as long as the largest move comes again, so all that follows repeats",
        (_, 2) => "the values repeat for long enough for the theorem of Guy and Smith",
        _ => "the values repeat for long enough for the theorem of Guy and Smith, for three parts",
    };
    let periodicity = Some(asked(sequence.tape(), period, losing, budget)?);
    Ok(Some(Theorem { term: None, periodicity, game: code.name(), why: why.into() }))
}

/// How the values, or the outcomes, repeat if the values have this period.
pub(super) fn asked(
    tape: &Tape,
    period: Period,
    losing: Option<u32>,
    budget: &Budget,
) -> Result<Periodicity> {
    let Some(losing) = losing else { return Ok(widened(period)) };
    let Period { start, length, saltus } = period;
    if saltus > 0 {
        // After two laps, every value is above that of a losing heap.
        let loses = |heap: &usize| match heap.checked_sub(start) {
            Some(past) => {
                u64::from(tape.get(start + past % length))
                    + (past / length) as u64 * u64::from(saltus)
                    == losing.into()
            }
            None => tape.get(*heap) == losing,
        };
        let start = (0..start + 2 * length).rfind(loses).map_or(0, |last| last + 1);
        return Ok(widened(Period { start, length: 1, saltus: 0 }));
    }
    let loses =
        |heap: usize| tape.get(if heap < period.end() { heap } else { heap - length }) == losing;
    let mut least = length;
    for divisor in (1..length).filter(|divisor| length.is_multiple_of(*divisor)) {
        budget.check()?;
        if (start..period.end()).all(|heap| loses(heap) == loses(heap + divisor)) {
            least = divisor;
            break;
        }
    }
    let start =
        (0..start).rfind(|&heap| loses(heap) != loses(heap + least)).map_or(0, |last| last + 1);
    Ok(widened(Period { start, length: least, saltus: 0 }))
}

pub(super) fn widened(Period { start, length, saltus }: Period) -> Periodicity {
    Periodicity { preperiod: start as u128, period: length as u128, saltus: saltus.into() }
}
