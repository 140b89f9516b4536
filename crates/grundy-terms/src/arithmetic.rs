//! The longer operations on numbers, in 64 bits. `None` is an overflow, or an error in Python.

use std::sync::LazyLock;

use num_integer::Integer;

/// Numbers below this are factored by one sieve.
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

/// Miller's test to these bases is exact on 64 bits.
const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// The least prime factor of a number above 1. Past the sieve, it is by Miller's test and Pollard's rho.
fn least_factor(n: u64) -> u64 {
    if let Some(&factor) = SIEVE.factors.get(n as usize) {
        return if factor == 0 { n } else { factor.into() };
    } else if let Some(&small) = BASES.iter().find(|&&base| n.is_multiple_of(base)) {
        return small;
    }
    let (times, twos) = (
        |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(n)) as u64,
        (n - 1).trailing_zeros(),
    );
    let passes = |&base: &u64| {
        let x = (twos..64)
            .rev()
            .fold(1, |x, bit| times(times(x, x), base.pow(((n - 1) >> bit & 1) as u32)));
        x == 1
            || std::iter::successors(Some(x), |&x| Some(times(x, x)))
                .take(twos as usize)
                .any(|x| x == n - 1)
    };
    if BASES.iter().all(passes) {
        return n;
    }
    let split = |step: u64| {
        let next = |x: u64| (times(x, x) + step) % n;
        let pairs = std::iter::successors(Some((2, next(2))), |&(slow, fast)| {
            Some((next(slow), next(next(fast))))
        });
        pairs
            .map(|(slow, fast)| n.gcd(&slow.abs_diff(fast)))
            .find(|&common| common > 1)
            .filter(|&common| common < n)
    };
    (1..).find_map(split).map_or(n, |factor| least_factor(factor).min(least_factor(n / factor)))
}

/// Each prime factor with its exponent, rising. Numbers below 2 have none.
#[inline]
pub(crate) fn factored(number: i64) -> impl Iterator<Item = (i64, i64)> {
    let mut rest = number.max(1) as u64;
    std::iter::from_fn(move || {
        let (prime, mut exponent) = ((rest > 1).then(|| least_factor(rest))?, 0);
        while rest.is_multiple_of(prime) {
            (rest, exponent) = (rest / prime, exponent + 1);
        }
        Some((prime as i64, exponent))
    })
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
    Some(factored(number).map(|(_, exponent)| exponent + 1).product())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_past_the_sieve_are_factored() {
        let by_trial =
            |n: u64| (2..=n.isqrt()).find(|&factor| n.is_multiple_of(factor)).unwrap_or(n);
        for n in
            (0..400).flat_map(|i| [SIEVED as u64 - 200 + i, 10u64.pow(10) + i, (1499 + i).pow(2)])
        {
            assert_eq!(least_factor(n), by_trial(n), "{n}");
        }
        assert_eq!(
            Vec::from_iter(factored(10_670_053 * 32_010_157 * 9)),
            [(3, 2), (10_670_053, 1), (32_010_157, 1)]
        );
    }
}
