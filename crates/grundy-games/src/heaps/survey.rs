//! What the values so far show, where no period is proved.

use grundy_core::{Budget, Reservation, Result};
use grundy_search::{RareValues, Survey};

use super::law::{asked, widened};
use super::period::{self, Period};
use super::ranges::Totals;
use super::sequence::{FIRST_LOOK, Sequence};
use super::splits::Census;
use super::tape::{Cell, Tape, with_cells};

/// A pattern that is not proved must end within this share of the heaps: one in so many.
const SUPPORT: usize = 8;
/// A saltus needs no more work once it has held for so many heaps, and so many times its own extent.
const MIN_HEAPS_FOR_SALTUS: usize = 4096;
const MIN_PERIODS_FOR_SALTUS: usize = 32;
/// The most heaps in which a pattern that is not proved is looked for. It is checked on all.
const MAX_LOOKED_AT: usize = 1 << 22;
const FIRST_LOSSES: usize = 20;

/// Works for most of the time that is left. There is no survey if that proves a period.
pub(super) fn survey(
    sequence: &mut Sequence,
    losing: Option<u32>,
    budget: &Budget,
) -> Result<Option<Survey>> {
    let stop = match explore(sequence, &budget.portion(u64::MAX, budget.share_of_time(0.85))) {
        Err(error) if error.is_out_of_reach() && sequence.tape().len() > 0 => Some(error.kind()),
        other => other.map(|()| None)?,
    };
    if sequence.period().is_some() {
        return Ok(None);
    }
    let (tape, code) = (sequence.tape(), sequence.code());
    let pattern = match (saltus(sequence, budget), losing) {
        (Ok(Some(period)), _) => asked(tape, period, losing, budget).map(Some),
        (Ok(None), Some(losing)) => outcomes(tape, losing, budget).map(|found| found.map(widened)),
        (none, _) => none.map(|_| None),
    };
    let periodicity =
        pattern.or_else(|error| if error.is_over_budget() { Ok(None) } else { Err(error) })?;
    let splits = if code.most_parts() == 2 { code.takes(2) } else { Vec::new() };
    let rare =
        Census::default().best_mask(tape, &splits, budget).ok().flatten().map(|(mask, count)| {
            RareValues {
                mask: mask.bits,
                with_parity: mask.extra != [0, 0],
                count: count as u64,
                last: with_cells!(tape.cells(), cells => mask.rare_heaps(cells).next_back())
                    .map(|heap| heap as u64),
            }
        });
    let losing = losing.unwrap_or(0);
    let losses = Totals::of(tape, 0..tape.len(), losing, budget)?.losing;
    let with_value = |value: u32, most: usize| -> Vec<u64> {
        with_cells!(tape.cells(), cells => places(cells, value).take(most).collect())
    };
    Ok(Some(Survey {
        heaps: tape.len() as u64,
        max_value: tape.largest().into(),
        max_at: with_value(tape.largest(), 1).first().copied().unwrap_or(0),
        rare,
        losing: losses,
        first_losing: with_value(losing, FIRST_LOSSES),
        periodicity,
        lacked_memory: stop == Some(grundy_core::ErrorKind::Memory),
    }))
}

fn places<T: Cell>(cells: &[T], value: u32) -> impl Iterator<Item = u64> {
    const PIECE: usize = 4096;
    let is_it = move |cell: &T| cell.index() as u32 == value;
    let pieces = (0u64..).step_by(PIECE).zip(cells.chunks(PIECE));
    let holding =
        pieces.filter(move |(_, piece)| piece.iter().fold(false, |any, cell| any | is_it(cell)));
    holding.flat_map(move |(first, piece)| {
        (first..).zip(piece).filter(move |(_, cell)| is_it(cell)).map(|(heap, _)| heap)
    })
}

/// Grows until there is a period, or a saltus that is well supported.
fn explore(sequence: &mut Sequence, budget: &Budget) -> Result<()> {
    let mut size = FIRST_LOOK;
    while sequence.period().is_none() {
        sequence.grow(size, budget)?;
        let is_enough =
            |period: Period| period.saltus > 0 && size >= MIN_PERIODS_FOR_SALTUS * period.end();
        if size >= MIN_HEAPS_FOR_SALTUS && saltus(sequence, budget)?.is_some_and(is_enough) {
            break;
        }
        size = size.saturating_mul(2);
    }
    Ok(())
}

/// The period that the values seem to have, where no theorem may ever prove one.
fn saltus(sequence: &Sequence, budget: &Budget) -> Result<Option<Period>> {
    let (tape, code) = (sequence.tape(), sequence.code());
    if code.most_parts() < 3 {
        return Ok(None);
    }
    period::with_saltus(tape, tape.len(), tape.len() / SUPPORT, budget)
}

/// The period that the outcomes seem to have, although the values have none.
fn outcomes(tape: &Tape, losing: u32, budget: &Budget) -> Result<Option<Period>> {
    let size = tape.len().min(MAX_LOOKED_AT).min(budget.free_memory());
    let _held = Reservation::new(size, budget)?;
    let loses: Vec<u8> = (0..size).map(|heap| u8::from(tape.get(heap) == losing)).collect();
    let holds = |period: &Period| {
        with_cells!(tape.cells(), cells => {
            let pairs = cells[size..].iter().zip(&cells[size - period.length..]);
            pairs.fold(true, |all, (a, b)| all & ((a.index() as u32 == losing) == (b.index() as u32 == losing)))
        })
    };
    Ok(period::repeat(&loses, size / SUPPORT, budget)?.filter(holds))
}
