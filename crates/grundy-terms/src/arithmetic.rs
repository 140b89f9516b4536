//! The operations on numbers, in 64 bits. `None` is an overflow, or an error in Python.

use std::sync::LazyLock;

use num_integer::Integer;

use crate::term::Op;

/// Numbers are factored only below this, by one sieve.
const SIEVED: usize = 1 << 21;

struct Sieve {
    /// The least prime factor of each composite number, and 0 for the others.
    factors: Vec<u16>,
    primes: Vec<u32>,
}

static SIEVE: LazyLock<Sieve> = LazyLock::new(|| {
    let (mut factors, mut primes) = (vec![0u16; SIEVED], Vec::new());
    for number in 2..SIEVED {
        if factors[number] == 0 {
            primes.push(number as u32);
        }
        for &prime in primes.iter().take_while(|&&prime| prime as usize * number < SIEVED) {
            factors[prime as usize * number] = prime as u16;
            if prime == u32::from(factors[number]) {
                break;
            }
        }
    }
    Sieve { factors, primes }
});

/// Each prime factor with its exponent, rising. Numbers below 2 have none.
fn factored(number: i64) -> Option<impl Iterator<Item = (i64, i64)>> {
    let mut rest = usize::try_from(number.max(1)).ok().filter(|&rest| rest < SIEVED)?;
    Some(std::iter::from_fn(move || {
        let least = usize::from(SIEVE.factors[rest]);
        let (prime, mut exponent) = (if least == 0 { rest } else { least }, 0);
        while rest > 1 && rest % prime == 0 {
            (rest, exponent) = (rest / prime, exponent + 1);
        }
        (exponent > 0).then_some((prime as i64, exponent))
    }))
}

fn is_square(number: i64) -> bool {
    number >= 0 && number.isqrt().pow(2) == number
}

fn valuation(mut number: i64, base: i64) -> Option<i64> {
    let mut times = (base > 1).then_some(0)?;
    while number != 0 && number % base == 0 {
        (number, times) = (number / base, times + 1);
    }
    Some(times)
}

fn digits(number: i64) -> Option<impl Iterator<Item = i64>> {
    let rests = std::iter::successors(Some(number), |&rest| (rest > 9).then_some(rest / 10));
    (number >= 0).then(|| rests.map(|rest| rest % 10))
}

/// An operation on one number.
#[inline]
pub fn unary(op: Op, a: i64) -> Option<i64> {
    let bit_length = || 64 - a.unsigned_abs().leading_zeros();
    Some(match op {
        Op::Square => a.checked_mul(a)?,
        Op::Abs => a.checked_abs()?,
        Op::Not => (a == 0).into(),
        Op::BitLength => bit_length().into(),
        Op::BitCount => a.unsigned_abs().count_ones().into(),
        Op::LowestBit => a & a.checked_neg()?,
        Op::PowerAbove => 2i64.checked_pow(bit_length())?,
        Op::Isqrt => a.checked_isqrt()?,
        Op::TriangularRoot => (a.checked_mul(8)?.checked_add(1)?.checked_isqrt()? - 1) / 2,
        Op::DigitSum => digits(a)?.sum(),
        Op::DigitCount => digits(a)?.count() as i64,
        Op::FactorCount => factored(a)?.map(|(_, exponent)| exponent).sum(),
        Op::DistinctFactorCount => factored(a)?.count() as i64,
        Op::DivisorCount if a < 1 => (a == 0).then_some(0)?,
        Op::DivisorCount => factored(a)?.map(|(_, exponent)| exponent + 1).product(),
        Op::LeastFactor => factored(a)?.next().map_or(1, |(prime, _)| prime),
        Op::PrimesUpTo if a < SIEVED as i64 => {
            SIEVE.primes.partition_point(|&prime| i64::from(prime) <= a) as i64
        }
        Op::IsPrime => (factored(a)?.next() == Some((a, 1))).into(),
        Op::IsSquare => (a.checked_isqrt()?.pow(2) == a).into(),
        Op::IsFibonacci => {
            let five = a.checked_mul(a)?.checked_mul(5)?;
            (is_square(five.checked_add(4)?) || is_square(five - 4)).into()
        }
        _ => return None,
    })
}

/// An operation on two numbers.
#[inline]
pub fn binary(op: Op, a: i64, b: i64) -> Option<i64> {
    Some(match op {
        Op::Add => a.checked_add(b)?,
        Op::Subtract => a.checked_sub(b)?,
        Op::Multiply => a.checked_mul(b)?,
        // No law divides by a negative number, so the exported code need not either.
        Op::Divide if b > 0 => a.div_euclid(b),
        Op::Modulo if b > 0 => a.rem_euclid(b),
        Op::BitAnd => a & b,
        Op::BitOr => a | b,
        Op::BitXor => a ^ b,
        Op::Bit if b >= 0 => a >> b.min(63) & 1,
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Gcd => a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok()?,
        Op::Equal => (a == b).into(),
        Op::NotEqual => (a != b).into(),
        Op::Less => (a < b).into(),
        Op::LessOrEqual => (a <= b).into(),
        Op::Greater => (a > b).into(),
        Op::GreaterOrEqual => (a >= b).into(),
        Op::Valuation => valuation(a, b)?,
        Op::IsPower => (b.checked_pow(valuation(a, b)? as u32)? == a).into(),
        Op::Root => i128::from(b).pow(2).checked_mul(a.into())?.checked_isqrt()?.try_into().ok()?,
        _ => return None,
    })
}
