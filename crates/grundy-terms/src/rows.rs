//! The longer operations on rows. One that makes a row writes it over the start of its operand, and
//! gives its length.

pub(crate) fn sorted(row: &mut [i64]) -> usize {
    row.sort_unstable();
    row.len()
}

pub(crate) fn distinct(row: &mut [i64]) -> usize {
    row.sort_unstable();
    let mut kept = 0;
    for i in 0..row.len() {
        row[kept] = row[i];
        kept += usize::from(kept == 0 || row[kept - 1] != row[kept]);
    }
    kept
}

pub(crate) fn gaps(row: &mut [i64]) -> Option<usize> {
    for i in (1..row.len()).rev() {
        row[i] = row[i].checked_sub(row[i - 1])?;
    }
    Some(row.len())
}

pub(crate) fn spaces(row: &mut [i64]) -> Option<usize> {
    gaps(row)?;
    for gap in row.iter_mut().skip(1) {
        *gap = gap.checked_sub(1)?;
    }
    Some(row.len())
}

pub(crate) fn stride(row: &mut [i64], skip: u8, step: i8) -> usize {
    if step < 0 {
        row.reverse();
    }
    let mut kept = 0;
    for i in (skip.into()..row.len()).step_by(step.unsigned_abs().into()) {
        row[kept] = row[i];
        kept += 1;
    }
    kept
}

pub(crate) fn runs(row: &mut [i64], wanted: i64) -> usize {
    let (mut kept, mut run) = (0, 0);
    for i in 0..=row.len() {
        if row.get(i) == Some(&wanted) {
            run += 1;
        } else if run > 0 {
            row[kept] = run;
            (kept, run) = (kept + 1, 0);
        }
    }
    kept
}

pub(crate) fn run_lengths(row: &mut [i64]) -> usize {
    let (mut kept, mut start) = (0, 0);
    for end in 1..=row.len() {
        if row.get(end) != Some(&row[end - 1]) {
            row[kept] = (end - start) as i64;
            (kept, start) = (kept + 1, end);
        }
    }
    kept
}

/// Where Python ends or starts a slice.
pub(crate) fn place(row: &[i64], index: i64) -> usize {
    (if index < 0 { index + row.len() as i64 } else { index }).clamp(0, row.len() as i64) as usize
}

pub(crate) fn tail(row: &mut [i64], index: i64) -> usize {
    let first = place(row, index);
    row.copy_within(first.., 0);
    row.len() - first
}

pub(crate) fn nth(row: &[i64], index: i8) -> i64 {
    let item =
        if index < 0 { row.iter().rev().nth(!index as usize) } else { row.get(index as usize) };
    item.copied().unwrap_or(0)
}

pub(crate) fn inversions(row: &[i64]) -> usize {
    (0..row.len()).map(|i| row[i..].iter().filter(|&&later| later < row[i]).count()).sum()
}
