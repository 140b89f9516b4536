//! The set of moves, and how it is read.

use std::sync::Arc;

use grundy_core::wording::{abridged, grouped, listed, nearest};
use grundy_core::{Budget, Error, Reservation, Result, Source, Ticker, number};
use grundy_formats::numbers;
use num_bigint::{BigUint, Sign};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::family::Family;
use super::runs::{Run, Runs};

/// The largest move of a finite set, and the largest base of powers.
pub(super) const MAX_MOVE: u64 = 10u64.pow(18);
/// The most numbers and ranges that a finite set may be written with.
const MAX_ITEMS: usize = 10_000_000;

const POWERS: &str = "powers-of-";

/// The amounts that a move may take.
#[derive(Clone, Debug)]
pub(super) enum MoveSet {
    /// `scale` times each number of `runs`, which are sorted, apart and without a common divisor.
    /// A heap of `n` plays as one of `n / scale` does under `runs`.
    Finite { runs: Arc<Runs>, scale: u64 },
    /// 1, this base, its square, and so on.
    Powers(u64),
    /// Another infinite set.
    Family(Family),
}

impl MoveSet {
    /// Reads what follows the colon.
    pub(super) fn read(source: Option<&Source>, budget: &Budget) -> Result<Self> {
        let Some(source) = source else {
            return Err(Error::input("subtraction needs its set of moves").with_help(examples()));
        };
        let (mut runs, mut held, mut named) = (Vec::new(), Reservation::default(), None);
        let mut ticker = Ticker::default();
        numbers::for_each(source, budget, |item| {
            let is_first = runs.is_empty() && named.is_none();
            if item.starts_with(char::is_alphabetic) {
                named = Some((Self::named(item)?, abridged(item)));
            }
            match &named {
                Some(_) if is_first => return Ok(()),
                Some((_, name)) => {
                    return Err(Error::input(format!("`{name}` cannot be mixed with other moves"))
                        .with_help("name one family, or list the moves"));
                }
                None if runs.len() == MAX_ITEMS => {
                    let cause = format!("the set has more than {} items", grouped(MAX_ITEMS));
                    return Err(Error::input(cause).with_help("write runs as ranges: 1..1000"));
                }
                None => {}
            }
            if ticker.is_due(1) {
                budget.report("moves read", runs.len() as u64, None)?;
            }
            held.make_room(&mut runs, 1, budget)?;
            runs.push(read_run(item)?);
            Ok(())
        })?;
        if let Some((family, _)) = named {
            return Ok(family);
        }
        if runs.is_empty() {
            let error = Error::input("the set of moves is empty").with_help(examples());
            return Err(error.at(source.name()));
        }
        Self::finite(Runs::merged(runs, held, budget)?, budget)
    }

    fn finite(runs: Runs, budget: &Budget) -> Result<Self> {
        let (mut scale, mut ticker) = (0, Ticker::default());
        for run in runs.iter() {
            ticker.tick(1, budget)?;
            scale = if run.first == run.last { run.first.gcd(&scale) } else { 1 };
            if scale == 1 {
                break;
            }
        }
        Ok(Self::Finite { runs: Arc::new(runs.divided(scale, budget)?), scale })
    }

    fn named(text: &str) -> Result<Self> {
        let name = text.to_lowercase();
        if let Some(&(_, family)) = Family::NAMED.iter().find(|(known, _)| *known == name) {
            return Ok(Self::Family(family));
        }
        if let Some(base) = name.strip_prefix(POWERS) {
            let help = "use a base from 2 to 10^18, as in powers-of-2";
            return match number::natural(base).map_err(|error| error.with_help(help))?.to_u64() {
                Some(base @ 2..=MAX_MOVE) => Ok(Self::Powers(base)),
                Some(0 | 1) => Err(Error::input(format!("the powers of {base} do not grow"))),
                _ => Err(Error::input(format!("the base {} is too large", abridged(base)))),
            }
            .map_err(|error| error.with_help(help));
        }
        let names = Family::NAMED.iter().map(|(name, _)| *name).chain(["powers-of-2"]);
        let help =
            nearest(text, names).map_or_else(examples, |name| format!("did you mean {name}?"));
        let cause = format!("`{}` is neither a number nor a family of moves", abridged(text));
        Err(Error::input(cause).with_help(help))
    }

    /// The common divisor of the moves.
    pub(super) fn scale(&self) -> u64 {
        match self {
            Self::Finite { scale, .. } => *scale,
            _ => 1,
        }
    }

    /// The smallest move.
    pub(super) fn least(&self) -> u64 {
        match self {
            Self::Finite { runs, scale } => runs[0].first * scale,
            Self::Family(Family::Primes) => 2,
            _ => 1,
        }
    }

    /// Whether a move may take this much.
    pub(super) fn has(&self, take: &BigUint, budget: &Budget) -> Result<bool> {
        if let Self::Finite { runs, scale } = self {
            let take = u64::try_from(take).ok().filter(|take| take % scale == 0);
            return Ok(take.is_some_and(|take| {
                runs.iter().any(|run| (run.first..=run.last).contains(&(take / scale)))
            }));
        }
        let (mut last, mut ticker) = (None, grundy_core::Ticker::default());
        for each in self.legal(take.clone()) {
            ticker.tick(1, budget)?;
            last = Some(each);
        }
        Ok(last.as_ref() == Some(take))
    }

    /// The moves that a heap allows, in rising order.
    pub(super) fn legal(&self, heap: BigUint) -> impl Iterator<Item = BigUint> + use<> {
        let all: Box<dyn Iterator<Item = BigUint>> = match self.clone() {
            Self::Finite { runs, scale } => {
                let moves = (0..runs.len()).flat_map(move |i| runs[i].first..=runs[i].last);
                Box::new(moves.map(move |take| (take * scale).into()))
            }
            Self::Powers(base) => {
                Box::new(std::iter::successors(Some(1u32.into()), move |power| Some(power * base)))
            }
            Self::Family(family) => Box::new(family.members().map(BigUint::from)),
        };
        all.take_while(move |take| *take <= heap)
    }
}

fn examples() -> String {
    let names = Family::NAMED.iter().map(|(name, _)| *name).chain(["powers-of-B"]);
    format!(
        "write moves, as in subtraction:1,4 or subtraction:1..5,9, a file, as in \
         subtraction:@moves.txt, or one of {}",
        listed(names, "or")
    )
}

fn read_run(text: &str) -> Result<Run> {
    let is_digits = |end: &str| !end.is_empty() && end.bytes().all(|byte| byte.is_ascii_digit());
    match text.split_once(['-', '\u{2013}', ':']) {
        Some((first, last)) if is_digits(first) && is_digits(last) => {
            let help =
                format!("write a range with two dots: {}..{}", abridged(first), abridged(last));
            Err(Error::input(format!("`{}` is not a move", abridged(text))).with_help(help))
        }
        _ => number::span(text, read_move).map(|(first, last)| Run { first, last }),
    }
}

fn read_move(text: &str) -> Result<u64> {
    let (sign, size) = number::integer(text)?.into_parts();
    let (flaw, help) = match (sign, size.to_u64()) {
        (Sign::Plus, Some(take @ ..=MAX_MOVE)) => return Ok(take),
        (Sign::Plus, _) => ("is too large", "a move may take up to 10^18"),
        (Sign::NoSign, _) => ("takes nothing, so play would never end", "use moves from 1 up"),
        (Sign::Minus, _) => ("is negative", "write the amount that is taken, from 1 up"),
    };
    Err(Error::input(format!("the move {} {flaw}", abridged(text))).with_help(help))
}
