//! A term's results at the points that the general search works on.

use grundy_terms::{Op, binary};

use super::bits::POINTS;
use super::threads::vectorised;

/// A result at each point. Where there are fewer points, they repeat.
pub(super) type Column = [i32; POINTS];

/// A result that fits a column, with room to add two.
#[inline]
pub(super) fn narrowed(result: i64) -> Option<i32> {
    (result.unsigned_abs() < 1 << 30).then_some(result as i32)
}

/// Gathers results, unless one is missing.
#[inline]
pub(super) fn column(results: impl Iterator<Item = Option<i32>>) -> Option<Column> {
    let (mut column, mut count) = ([0; POINTS], 0);
    for result in results {
        column[count] = result?;
        count += 1;
    }
    (count..POINTS).for_each(|point| column[point] = column[point - count]);
    Some(column)
}

pub(super) fn fingerprint(column: &Column) -> u64 {
    let mut lanes = [0u64; 4];
    for eight in column.as_chunks::<8>().0 {
        for (lane, pair) in lanes.iter_mut().zip(eight.as_chunks::<2>().0) {
            let word = u64::from(pair[0] as u32) << 32 | u64::from(pair[1] as u32);
            *lane = (*lane ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        }
    }
    std::hash::BuildHasher::hash_one(&foldhash::quality::FixedState::default(), lanes)
}

/// `a // b` for a positive `b`, by a division that vectorises. A double holds it exactly enough.
#[inline(always)]
pub(super) fn floor_quotient(a: i32, b: i32) -> i32 {
    // Adding this leaves a whole number in the low bits of a double.
    const SHIFT: f64 = 6_755_399_441_055_744.0;
    ((f64::from(a) / f64::from(b)).floor() + SHIFT).to_bits() as i32
}

/// Applies an operation at each point. The match outside the loop lets each be compiled alone.
pub(super) fn combined(op: Op, a: &Column, b: &Column) -> Option<Column> {
    #[inline(always)]
    fn zipped(a: &Column, b: &Column, op: impl Fn(i32, i32) -> i32) -> Option<Column> {
        let (mut out, mut fits) = ([0; POINTS], true);
        for point in 0..POINTS {
            out[point] = op(a[point], b[point]);
            fits &= out[point].unsigned_abs() < 1 << 30;
        }
        fits.then_some(out)
    }
    const NONE: i32 = i32::MAX;
    vectorised(
        #[inline(always)]
        || match op {
            Op::Add => zipped(a, b, i32::wrapping_add),
            Op::Subtract => zipped(a, b, i32::wrapping_sub),
            Op::Multiply => zipped(a, b, |a, b| {
                (i64::from(a) * i64::from(b)).clamp(-i64::from(NONE), NONE.into()) as i32
            }),
            Op::Divide => zipped(a, b, |a, b| if b > 0 { floor_quotient(a, b) } else { NONE }),
            Op::Modulo => zipped(a, b, |a, b| {
                if b > 0 { a.wrapping_sub(floor_quotient(a, b).wrapping_mul(b)) } else { NONE }
            }),
            Op::BitXor => zipped(a, b, |a, b| a ^ b),
            Op::Min => zipped(a, b, i32::min),
            Op::Max => zipped(a, b, i32::max),
            _ => zipped(a, b, |a, b| {
                binary(op, a.into(), b.into()).and_then(narrowed).unwrap_or(NONE)
            }),
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_combine_as_numbers_do() {
        use Op::*;
        let mut random = fastrand::Rng::with_seed(1);
        for (bits, least) in (1..=30).flat_map(|bits| [(bits, -1), (bits, 1)]) {
            let a: Column = std::array::from_fn(|_| random.i32(1 - (1 << bits)..1 << bits));
            let b: Column =
                std::array::from_fn(|_| random.i32(least..1 << random.clone().u32(1..=bits)));
            for op in [Add, Subtract, Multiply, Divide, Modulo, BitXor, Min, Max, Gcd] {
                let due =
                    column((0..POINTS).map(|i| narrowed(binary(op, a[i].into(), b[i].into())?)));
                assert_eq!(combined(op, &a, &b), due, "{op:?} on {bits} bits");
            }
        }
    }
}
