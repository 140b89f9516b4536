//! What one name may be, as a key of `[ranges]` says it.

use grundy_core::wording::abridged;
use grundy_core::{Budget, Datum, Error, Kind, Result};
use num_bigint::BigInt;
use num_traits::Signed;

use crate::expression::{Expression, Scope};

/// The most letters of a word's alphabet.
const MAX_LETTERS: usize = 1 << 12;
/// What is assumed of an end that depends on a row or a word.
const UNKNOWN_END: i64 = 1_000_000_000_000_000_000;

/// Both ends of a range, which belong to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bounds {
    pub(crate) low: BigInt,
    pub(crate) high: BigInt,
}

impl Bounds {
    pub(crate) fn clamp(&self, number: BigInt) -> BigInt {
        number.clamp(self.low.clone(), self.high.clone())
    }

    /// The number that is nearest to 0.
    pub(crate) fn simplest(&self) -> BigInt {
        self.clamp(BigInt::ZERO)
    }

    /// The largest number, without its sign.
    pub(crate) fn magnitude(&self) -> BigInt {
        self.low.abs().max(self.high.abs())
    }
}

/// What a row must be like as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Order {
    pub(crate) is_distinct: bool,
    pub(crate) is_sorted: bool,
}

/// The range of a number, or that of a word's length with its letters.
pub(crate) struct Domain {
    pub(crate) low: Expression,
    pub(crate) high: Expression,
    pub(crate) order: Order,
    pub(crate) letters: Option<Vec<char>>,
    /// The range over all inputs.
    pub(crate) widest: Bounds,
}

impl Domain {
    /// `widest` has the range of each name in scope that is a number.
    pub(crate) fn parse(
        text: &str,
        scope: Scope<'_>,
        widest: &[Option<Bounds>],
        budget: &Budget,
    ) -> Result<Self> {
        let (mut span, letters) = match text.split_once(':') {
            Some((length, letters)) => (length, Some(alphabet(letters.trim())?)),
            None => (text.trim(), None),
        };
        let mut order = Order::default();
        while let Some((rest, word @ ("distinct" | "sorted" | "increasing"))) =
            span.rsplit_once(' ')
        {
            order.is_distinct |= word != "sorted";
            order.is_sorted |= word != "distinct";
            span = rest.trim_end_matches([' ', ',']);
        }
        let (low, high) = span.split_once("..").unwrap_or((span, span));
        if [low, high].iter().any(|end| {
            end.trim().is_empty() || end.contains(['<', '=', '≤', '[']) && !end.contains("]")
        }) || high.starts_with('.')
        {
            return Err(Error::input(format!("`{}` is not a range", abridged(text)))
                .with_help("give both ends, as in \"1..10^9\", or for a word its length and letters, as in \"1..100:a-z\""));
        }
        let (low, high) =
            (Expression::number(low, scope, budget)?, Expression::number(high, scope, budget)?);
        let widest = Bounds {
            low: extent(&low, widest, budget)?.low,
            high: extent(&high, widest, budget)?.high,
        };
        if widest.low > widest.high || letters.is_some() && !widest.high.is_positive() {
            return Err(Error::input(format!("nothing lies in `{}`", abridged(span)))
                .with_help("write the lower end first"));
        }
        Ok(Self { low, high, order, letters, widest })
    }

    pub(crate) fn kind(&self) -> Kind {
        match self.letters {
            Some(_) => Kind::Str,
            None if self.widest.low.is_negative() => Kind::Signed,
            None => Kind::Natural,
        }
    }

    /// The range, given the names so far. A word has at least one letter.
    pub(crate) fn bounds(&self, names: &[Datum], budget: &Budget) -> Result<Bounds> {
        let (low, high) = (self.low.at(names, budget)?, self.high.at(names, budget)?);
        Ok(Bounds { low: if self.letters.is_some() { low.max(1.into()) } else { low }, high })
    }

    /// The range for messages: `1..n, which is 1..5`.
    pub(crate) fn describe(&self, bounds: &Bounds) -> String {
        let span =
            |low: String, high: String| if low == high { low } else { format!("{low}..{high}") };
        let written = span(self.low.text.clone(), self.high.text.clone());
        match self.low.reads.is_empty() && self.high.reads.is_empty() {
            true => written,
            false => format!(
                "{written}, which here is {}",
                span(abridged(&bounds.low), abridged(&bounds.high))
            ),
        }
    }
}

/// The least and the most that an expression is where each name is at an end of its range.
pub(crate) fn extent(
    expression: &Expression,
    widest: &[Option<Bounds>],
    budget: &Budget,
) -> Result<Bounds> {
    const MAX_NAMES: usize = 8;
    let mut values = Vec::new();
    let ranges: Option<Vec<_>> =
        expression.reads.iter().map(|&place| Some((place, widest[place].as_ref()?))).collect();
    if let Some(ranges) = ranges.filter(|ranges| ranges.len() <= MAX_NAMES) {
        for corner in 0..1 << ranges.len() {
            let mut names = vec![Datum::from(0); widest.len()];
            for (bit, (place, bounds)) in ranges.iter().enumerate() {
                names[*place] = [&bounds.low, &bounds.high][corner >> bit & 1].clone().into();
            }
            match expression.at(&names, budget) {
                Err(error) if ranges.is_empty() || error.is_over_budget() => return Err(error),
                value => values.extend(value),
            }
        }
    }
    let [low, high] = [values.iter().min(), values.iter().max()].map(Option::<&BigInt>::cloned);
    Ok(Bounds {
        low: low.unwrap_or((-UNKNOWN_END).into()),
        high: high.unwrap_or(UNKNOWN_END.into()),
    })
}

/// The letters that `a-z0-9_` stands for, in that order.
fn alphabet(text: &str) -> Result<Vec<char>> {
    let (written, mut letters): (Vec<char>, Vec<char>) = (text.chars().collect(), Vec::new());
    let mut rest = &written[..];
    while let [first, after @ ..] = rest {
        let (last, later) =
            if let ['-', last, later @ ..] = after { (last, later) } else { (first, after) };
        if last < first {
            return Err(Error::input(format!("the letters `{first}-{last}` run backwards"))
                .with_help("put a `-` that is itself a letter first or last"));
        }
        let new: Vec<char> =
            (*first..=*last).take(MAX_LETTERS).filter(|c| !letters.contains(c)).collect();
        letters.extend(new);
        rest = later;
        if letters.len() >= MAX_LETTERS {
            return Err(Error::input("there are too many letters")
                .with_help(format!("the limit is {MAX_LETTERS}")));
        }
    }
    if letters.is_empty() || letters.iter().any(|c| c.is_whitespace() || c.is_control()) {
        return Err(Error::input("a word needs some letters, and a blank cannot be one")
            .with_help("write them straight after the colon, as in \"n:a-z\""));
    }
    Ok(letters)
}
