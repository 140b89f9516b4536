//! The longer operations on numbers, in 64 bits. `None` is an overflow, or an error in Python.

use std::sync::LazyLock;

use num_integer::Integer;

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
#[inline]
pub(crate) fn factored(number: i64) -> Option<impl Iterator<Item = (i64, i64)>> {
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

#[inline]
pub(crate) fn valuation(mut number: i64, base: i64) -> Option<i64> {
    let mut times = (base > 1).then_some(0)?;
    while number != 0 && number % base == 0 {
        (number, times) = (number / base, times + 1);
    }
    Some(times)
}

#[inline]
pub(crate) fn digits(number: i64) -> Option<impl Iterator<Item = i64>> {
    let rests = std::iter::successors(Some(number), |&rest| (rest > 9).then_some(rest / 10));
    (number >= 0).then(|| rests.map(|rest| rest % 10))
}

/// The highest first.
pub(crate) fn digits_in(number: i64, base: i64) -> Option<impl Iterator<Item = i64>> {
    let highest = (number >= 0).then(|| number.max(1).ilog(base))?;
    Some((0..=highest).rev().map(move |place| number / base.pow(place) % base))
}

pub(crate) fn quotients(mut a: i64, mut b: i64) -> impl Iterator<Item = i64> {
    std::iter::from_fn(move || {
        let quotient = (b > 0).then(|| a.div_euclid(b))?;
        (a, b) = (b, a.rem_euclid(b));
        Some(quotient)
    })
}

#[inline]
pub(crate) fn bit_length(number: i64) -> u32 {
    64 - number.unsigned_abs().leading_zeros()
}

pub(crate) fn divisor_count(number: i64) -> Option<i64> {
    if number < 1 {
        return (number == 0).then_some(0);
    }
    Some(factored(number)?.map(|(_, exponent)| exponent + 1).product())
}

pub(crate) fn primes_up_to(number: i64) -> Option<i64> {
    let count = || SIEVE.primes.partition_point(|&prime| i64::from(prime) <= number) as i64;
    (number < SIEVED as i64).then(count)
}

pub(crate) fn is_fibonacci(number: i64) -> Option<bool> {
    let five = number.checked_mul(number)?.checked_mul(5)?;
    Some(is_square(five.checked_add(4)?) || is_square(five - 4))
}

#[inline]
pub(crate) fn gcd(a: i64, b: i64) -> Option<i64> {
    a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok()
}
