//! Whether a term that agrees with a table deserves to be called a law.

use std::collections::BTreeMap;

use grundy_core::{Budget, Result};
use grundy_terms::compose::nodes;
use grundy_terms::{Interpreter, Op, Term, Value, is_number};

use crate::aim::subterms;
use crate::fit::{Data, surprise};
use crate::positions::Table;

/// The evidence that each node of a term needs, in bits. With less than twice that, it is thin.
const BITS_PER_NODE: f64 = 3.0;
/// With so many times that, the few rows that a slow brute force gives are as good as many.
const OVERWHELMING: f64 = 20.0;
/// The table must reach this many times as far as a constant of the term or of the rules.
const BEYOND_CONSTANTS: u64 = 4;
/// It must be complete this many times as far as the last entry of a finite list, and as the last
/// exception to any other law. With one number, see [`gap_for_one_number`].
const BEYOND_LISTS: u64 = 8;
const BEYOND_EXCEPTIONS: u64 = 4;
/// It must have so many rows of each result that are this much longer than a special case.
const MIN_LONG_ROWS: usize = 8;
const BEYOND_SHORT_ROWS: usize = 3;
/// Where a heap can be split, solving this far still fits the default time.
const MAX_SQUARE_GAP: u64 = 1 << 15;
/// An exception up to this size is a base case, which most laws have.
const MAX_BASE_CASE: u64 = 8;
/// Each argument must reach this, unless `valid` stops it sooner.
const MIN_REACH: u64 = 12;
/// A table with fewer rows is thin, unless the law also agrees with the moves of so many far positions.
const MIN_ROWS: usize = 1 << 13;
const MIN_FAR_POSITIONS: u64 = 32;
/// Thin evidence counts only once the table has grown by so many whole stages.
const MIN_STAGES_IF_THIN: u32 = 4;
/// A problem's law is thin for one more stage with so many more nodes.
const NODES_PER_STAGE: usize = 16;

/// How well a table bears a term out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Support {
    Lacking,
    /// Enough for a conjecture, but of a kind that often fails later, so it is worth all the budget.
    Thin,
    Strong,
}

/// How far the results of one number must be known, if the last exception is at `last`. The longer
/// exceptions go on, the likelier they are to come back after a pause, so this is its square, within
/// limits.
pub(crate) fn gap_for_one_number(last: u64) -> u64 {
    last.saturating_mul(last).min(MAX_SQUARE_GAP).max(last.saturating_mul(BEYOND_LISTS))
}

/// The largest number that the table reaches. One number must reach it without a gap.
fn reach(table: &Table<'_>) -> u64 {
    match table.is_of_one_number() && table.listed.is_none() && table.has_shells() {
        true => table.coverage.complete_below,
        false => table.coverage.reach(),
    }
}

fn largest_constant(term: &Term) -> u64 {
    let own = if let Term::Int(number) = term { number.unsigned_abs() } else { 0 };
    term.inner().map(largest_constant).fold(own, u64::max)
}

/// Whether the table reaches far enough to trust a pattern in it, which also agrees with the moves of
/// `far` positions.
pub(crate) fn is_wide(table: &mut Table<'_>, far: u64, budget: &Budget) -> Result<bool> {
    if table.is_whole {
        return Ok(true);
    }
    let complete = table.samples.iter().filter(|sample| table.is_in_a_complete_shell(sample));
    // A sampler grows all the arguments together, as far as they can be solved.
    if !table.is_barren()
        && table.sampler.is_none()
        && !table.coverage.is_deep(table.kinds(), complete.count() as u64, far >= MIN_FAR_POSITIONS)
    {
        return Ok(false);
    }
    let scale = table.oracle.game.profile().scale;
    // The numbers in a brute force are mostly the sizes of its own tables, or of an alphabet.
    let due = match table.sampler {
        Some(_) if reach(table) == 0 => 0,
        Some(_) => scale / 2,
        None => scale.saturating_mul(BEYOND_CONSTANTS),
    };
    if scale > MIN_REACH && reach(table) < due {
        return Ok(false);
    }
    for place in 0..table.kinds().len() {
        let reach = table.coverage.extents[place].number;
        if !is_number(&table.kinds()[place]) || reach >= MIN_REACH {
            continue;
        }
        let at_reach = table
            .samples
            .iter()
            .map(|sample| sample.position.items())
            .filter(|at| at[place].int() == reach as i64);
        for mut next in at_reach.take(64).map(<[Value]>::to_vec).collect::<Vec<_>>() {
            next[place] = Value::Int(reach as i64 + 1);
            if table.oracle.is_valid(&Value::List(next), budget)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// How well the points after the first `fitted`, which the term never saw, bear it out. It also agrees
/// with the moves of `far` positions.
pub(crate) fn support(
    term: &Term,
    data: &Data<'_>,
    fitted: usize,
    far: u64,
    table: &Table<'_>,
) -> Support {
    let (all, unusual) = (data.points.len(), data.unusual());
    let needed = BITS_PER_NODE * nodes(term) as f64;
    if table.is_whole {
        let is_enough = unusual.is_empty() || surprise(unusual.len(), all) >= needed;
        return if is_enough { Support::Strong } else { Support::Lacking };
    }
    let constant = largest_constant(term);
    if constant > MIN_REACH && reach(table) < constant.saturating_mul(BEYOND_CONSTANTS) {
        return Support::Lacking;
    }
    if !outgrows_its_cases(term, data) {
        return Support::Lacking;
    }
    let has_gap_after = |last: u64, factor: u64| {
        let due = if table.is_of_one_number() {
            gap_for_one_number(last)
        } else {
            last.saturating_mul(factor)
        };
        table.coverage.complete_below >= due
    };
    // A slow brute force may never double its table, but the drawn positions are of every kind alike.
    let is_drawn = table.sampler.is_some();
    let has_doubled = all >= fitted + if is_drawn { fitted / 4 } else { fitted };
    let fresh = unusual.len() - unusual.partition_point(|&point| point < fitted);
    let (is_enough, is_thin) = if fresh > 0 {
        let evidence = surprise(fresh, all - fitted);
        let exception = last_exception(term, data, fitted).filter(|&last| last > MAX_BASE_CASE);
        let has_gap = exception.is_none_or(|last| has_gap_after(last, BEYOND_EXCEPTIONS));
        let is_small = match is_drawn {
            true => {
                table.finished_stages
                    < MIN_STAGES_IF_THIN + (nodes(term) / NODES_PER_STAGE).min(2) as u32
                        - u32::from(all >= MIN_ROWS || evidence >= OVERWHELMING * needed)
            }
            false => all < MIN_ROWS && far < MIN_FAR_POSITIONS,
        };
        (
            has_doubled && evidence >= needed && has_gap,
            exception.is_some() || is_small || evidence < 2.0 * needed,
        )
    } else {
        match unusual.iter().map(|&point| size(data, point)).max() {
            // What speaks for a finite list is the gap after it, whenever that was seen.
            Some(last) => (2 * all >= 3 * fitted && has_gap_after(last.max(2), BEYOND_LISTS), true),
            None => (has_doubled && all >= 32, true),
        }
    };
    match (is_enough, is_thin) {
        (true, false) => Support::Strong,
        (true, true) if table.finished_stages >= MIN_STAGES_IF_THIN => Support::Thin,
        _ => Support::Lacking,
    }
}

/// Whether the table goes well past each length at which the term changes its form. A case for short
/// rows may otherwise be the first of many, of which the table shows only one.
fn outgrows_its_cases(term: &Term, data: &Data<'_>) -> bool {
    let (mut interpreter, lengths) = (
        Interpreter::default(),
        Vec::from_iter((0..data.points.len()).map(|point| data.extent(point).length)),
    );
    let is_periodic =
        |condition: &Term| condition.contains(&|inner| matches!(inner, Term::Apply(Op::Modulo, _)));
    let mut last_change = |condition: &Term| {
        let mut results = BTreeMap::new();
        for (point, &length) in data.points.iter().zip(&lengths) {
            let own = interpreter.at(condition, point);
            (*results.entry(length).or_insert(own) == own).then_some(())?;
        }
        results
            .iter()
            .rfind(|(_, own)| Some(*own) != results.values().next_back())
            .map(|(&length, _)| length)
    };
    let conditions =
        subterms(term).into_iter().filter(|inner| inner.is_truth() && !is_periodic(inner));
    let Some(last) = conditions.filter_map(&mut last_change).max().filter(|&last| last > 1) else {
        return true;
    };
    let is_long = |point: &usize| lengths[*point] >= last + BEYOND_SHORT_ROWS;
    let unusual = data.unusual().into_iter().filter(is_long).count();
    let all = (0..lengths.len()).filter(is_long).count();
    all >= 2 * MIN_LONG_ROWS && (unusual >= MIN_LONG_ROWS || all >= MIN_ROWS / 8)
}

fn size(data: &Data<'_>, point: usize) -> u64 {
    let sizes = data.points[point].iter().zip(data.kinds).map(|(value, kind)| value.size(kind));
    sizes.fold(0, u64::saturating_add)
}

/// The size of the largest exception: a point at which a condition in the term has a result that it
/// has at none of the unseen points.
fn last_exception(term: &Term, data: &Data<'_>, fitted: usize) -> Option<u64> {
    let mut interpreter = Interpreter::default();
    let last_of = |condition: &Term| {
        let mut at = |point: usize| interpreter.at(condition, data.points[point]);
        let usual = at(data.points.len() - 1);
        if (fitted..data.points.len()).any(|point| at(point) != usual) {
            return None;
        }
        (0..fitted).filter(|&point| at(point) != usual).map(|point| size(data, point)).max()
    };
    subterms(term).into_iter().filter(|inner| inner.is_truth()).filter_map(last_of).max()
}
