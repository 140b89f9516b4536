//! Whole numbers as people write them: `1_000_000`, `1e6`, `10^6`, `2**61-1`, `2*10^7`.

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, Pow, ToPrimitive, Zero};

use crate::wording::{abridged, grouped};
use crate::{Error, Result};

/// The most decimal digits that a number may have.
pub const MAX_DIGITS: usize = 100_000;
/// At least the bits of any number within [`MAX_DIGITS`].
pub const MAX_BITS: u64 = MAX_DIGITS as u64 * 3322 / 1000 + 1;
/// The most operators in one number, which bounds the work of reading it.
const MAX_OPERATORS: usize = 16;

enum Flaw {
    Malformed,
    Fraction,
    DottedThousands,
    TooLarge,
}

/// Reads an integer of either sign.
pub fn integer(text: &str) -> Result<BigInt> {
    if let Ok(small) = text.parse::<i64>() {
        return Ok(small.into());
    }
    expression(&text.replace("**", "^").replace('\u{2212}', "-")).map_err(|flaw| {
        let shown = abridged(text);
        match flaw {
            Flaw::Malformed if has_groups_of_digits(text) => Error::input(format!(
                "`{shown}` is not one number: it may be several, or have thousands or decimals"
            ))
            .with_help("write a whole number, with nothing between its digits"),
            Flaw::Malformed => Error::input(format!("`{shown}` is not a number"))
                .with_help("write a whole number, such as 1000000, 1_000_000, 1e6, 10^6 or 2^61-1"),
            Flaw::Fraction => Error::input(format!("{shown} is not a whole number"))
                .with_help("these games are played with whole numbers only"),
            Flaw::DottedThousands => {
                Error::input(format!("the dot in {shown} may be a decimal point or mark thousands"))
                    .with_help("write a whole number, without dots")
            }
            Flaw::TooLarge => Error::input(format!("{shown} is too large"))
                .with_help(format!("a number may have up to {} digits", grouped(MAX_DIGITS))),
        }
    })
}

fn has_groups_of_digits(text: &str) -> bool {
    let mut groups = text.split(|c: char| c.is_whitespace() || ",;'\u{2019}".contains(c));
    groups.all(|group| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Reads an integer from 0 up.
pub fn natural(text: &str) -> Result<BigUint> {
    refuse_negative(integer(text)?, text)
}

/// The number, unless it is negative. A message calls it `shown`.
pub fn refuse_negative(number: BigInt, shown: impl std::fmt::Display) -> Result<BigUint> {
    match number.into_parts() {
        (Sign::Minus, _) => Err(Error::input(format!("{} is negative", abridged(shown)))
            .with_help("use a number from 0 up")),
        (_, size) => Ok(size),
    }
}

/// Splits `A..B` (or `A..=B`) into its ends. One number is both ends.
fn ends(text: &str) -> Result<(&str, &str)> {
    let Some((first, last)) = text.split_once("..") else { return Ok((text, text)) };
    let last = last.strip_prefix(['=', '.']).unwrap_or(last);
    if first.is_empty() || last.is_empty() {
        return Err(Error::input(format!("the range `{}` lacks an end", abridged(text)))
            .with_help("write both ends, with no spaces, as in 1..100"));
    }
    Ok((first, last))
}

/// Reads `A..B`, both ends included, or one number, with `read` for each end.
pub fn span<T: Ord>(text: &str, read: impl Fn(&str) -> Result<T>) -> Result<(T, T)> {
    let (first, last) = ends(text)?;
    let (least, most) = (read(first)?, read(last)?);
    if least > most {
        return Err(Error::input(format!("the range {} is empty", abridged(text))).with_help(
            format!("put the smaller end first: {}..{}", abridged(last), abridged(first)),
        ));
    }
    Ok((least, most))
}

fn expression(text: &str) -> std::result::Result<BigInt, Flaw> {
    if text.matches(['+', '-', '*', '^']).count() > MAX_OPERATORS {
        return Err(Flaw::Malformed);
    }
    let mut terms = Vec::new();
    let mut start = 0;
    for (i, _) in text.match_indices(['+', '-']) {
        if i > 0 && !text[..i].ends_with(['e', 'E', '^']) {
            terms.push(&text[start..i]);
            start = i;
        }
    }
    terms.push(&text[start..]);
    // `10-3` and `3*4` are more likely a mistyped range or board than a sum to work out.
    if (terms.len() > 1 || text.contains('*')) && !text.contains(['^', 'e', 'E']) {
        return Err(Flaw::Malformed);
    }
    let mut total = BigInt::ZERO;
    for term in terms {
        let sign = if term.starts_with('-') { Sign::Minus } else { Sign::Plus };
        let mut product = BigUint::one();
        for factor in term.strip_prefix(['+', '-']).unwrap_or(term).split('*') {
            product = within_limit(product * power(factor)?)?;
        }
        total += BigInt::from_biguint(sign, product);
    }
    if is_too_large(&total) { Err(Flaw::TooLarge) } else { Ok(total) }
}

/// Whether it has more than [`MAX_DIGITS`].
pub fn is_too_large(number: &BigInt) -> bool {
    // Counting bits is enough except within a few bits of the limit.
    number.bits() > MAX_BITS
        || number.bits() + 16 > MAX_BITS && number.magnitude().to_string().len() > MAX_DIGITS
}

fn power(text: &str) -> std::result::Result<BigUint, Flaw> {
    match text.split_once('^') {
        None => literal(text),
        Some((base, exponent)) if exponent.starts_with('-') => {
            literal(base).and(power(&exponent[1..])).and(Err(Flaw::Fraction))
        }
        Some((base, exponent)) => raise(literal(base)?, &power(exponent)?),
    }
}

fn raise(base: BigUint, exponent: &BigUint) -> std::result::Result<BigUint, Flaw> {
    if base.bits() <= 1 {
        return Ok(if exponent.is_zero() { BigUint::one() } else { base });
    }
    match exponent.to_u64() {
        Some(exponent) if exponent.saturating_mul(base.bits() - 1) <= MAX_BITS => {
            within_limit(base.pow(exponent))
        }
        _ => Err(Flaw::TooLarge),
    }
}

fn within_limit(number: BigUint) -> std::result::Result<BigUint, Flaw> {
    if number.bits() > MAX_BITS { Err(Flaw::TooLarge) } else { Ok(number) }
}

/// Digits with an optional decimal point and exponent, whose value must be whole.
fn literal(text: &str) -> std::result::Result<BigUint, Flaw> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let is_digits = |group: &str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
    let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    if !(whole.split('_').all(is_digits) || whole.is_empty() && is_digits(decimals))
        || !(decimals.is_empty() || is_digits(decimals))
        || !is_digits(unsigned)
    {
        return Err(Flaw::Malformed);
    }
    if mantissa == text && decimals.len() == 3 {
        return Err(Flaw::DottedThousands);
    }
    let all = whole.replace('_', "") + decimals;
    let digits = all.trim_end_matches('0');
    if digits.is_empty() {
        return Ok(BigUint::ZERO);
    }
    let exponent: i32 = exponent.parse().map_err(|_| Flaw::TooLarge)?;
    let zeros = i64::from(exponent) + (all.len() - digits.len()) as i64 - decimals.len() as i64;
    let zeros = u64::try_from(zeros).map_err(|_| Flaw::Fraction)?;
    let digits = digits.trim_start_matches('0');
    if digits.len() > MAX_DIGITS {
        return Err(Flaw::TooLarge);
    }
    let digits = BigUint::parse_bytes(digits.as_bytes(), 10).ok_or(Flaw::Malformed)?;
    within_limit(digits * raise(10u32.into(), &zeros.into())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings() {
        let million = ["1000000", "1_000_000", "1e6", "1E+06", "10^6", "10**6", "+1e6", "0.1e7"];
        for text in million.into_iter().chain(["2*5*10^5", "1000000.0", "10^6+7-7", "1000^2^1"]) {
            assert_eq!(integer(text), Ok(1_000_000.into()), "{text}");
        }
        assert_eq!(integer("2^61-1"), Ok(((1u64 << 61) - 1).into()));
        assert_eq!(integer("\u{2212}2^3"), Ok((-8).into()));
        assert_eq!(natural("10^99999").unwrap().to_string().len(), MAX_DIGITS);
        assert_eq!(natural("10^100000-1").unwrap().to_string().len(), MAX_DIGITS);
    }

    #[test]
    fn flaws_are_named() {
        let cases: [(&[&str], &str); 5] = [
            (
                &["", "x", "1__0", "_1", "10-3", "3*4", "1e", "^2", "2^", "--1", "1/2"],
                "not a number",
            ),
            (&["2.5", ".5", "1e-3", "2^-1", "1.25e1"], "not a whole number"),
            (&["1.000"], "mark thousands"),
            (&["10^10^10", "1e100000", "10^100000", "1e99999999999", "9^9^9^9"], "too large"),
            (&["-3", "3-2^5"], "negative"),
        ];
        for (texts, cause) in cases {
            for text in texts {
                let message = natural(text).unwrap_err().to_string();
                assert!(message.contains(cause), "{text}: {message}");
            }
        }
    }

    #[test]
    fn spans() {
        assert_eq!(span("1..2^3", integer), Ok((1.into(), 8.into())));
        assert_eq!(span("7", integer), Ok((7.into(), 7.into())));
        assert_eq!(span("5..1", integer).unwrap_err().to_string(), "the range 5..1 is empty");
        assert!(span("5..", integer).is_err());
    }
}
