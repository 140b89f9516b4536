//! Positions as data, their limits, and the moves between them.
//!
//! A position is `[pool, missing]`. An opening position has a third, empty field: a target of 0
//! is a win for the opener, while 0 missing after a move means that the game is over.

use grundy_core::wording::{abridged, grouped};
use grundy_core::{Budget, Datum, Error, Reservation, Result};
use grundy_search::{Move, Position};
use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;

/// The most numbers in a pool.
pub(super) const MAX_NUMBERS: u64 = 4_000_000;

/// The largest number in a pool. With [`MAX_NUMBERS`], it keeps every sum below 2^62.
pub(super) const LARGEST_NUMBER: u64 = 1_000_000_000_000;

/// Sorted numbers within the limits.
pub(super) struct Pool {
    pub(super) numbers: Vec<u64>,
    _held: Reservation,
}

fn malformed() -> Error {
    Error::input("this is not a pool and a target").with_help("write them as in `10 40`")
}

/// How many numbers a pool has, if it is within the limits.
pub(super) fn check_pool(pool: &Datum) -> Result<usize> {
    let size = match pool {
        Datum::Int(largest) if largest.sign() != Sign::Minus => largest.clone(),
        Datum::List(items) => items.len().into(),
        _ => return Err(malformed()),
    };
    let Some(size) = size.to_u64().filter(|&size| size <= MAX_NUMBERS) else {
        let (size, most) = (abridged(grouped(size)), grouped(MAX_NUMBERS));
        let error = Error::input(format!("{size} numbers are more than the limit of {most}"));
        return Err(error.with_help("ask about a smaller pool").at("pool").past_limit());
    };
    for (place, item) in (1..).zip(pool.as_list().unwrap_or_default()) {
        let error = match item.as_u64() {
            Some(1..=LARGEST_NUMBER) => continue,
            Some(0) => Error::input("0 adds nothing to the total")
                .with_help("leave it out: the numbers of a pool start at 1"),
            _ => {
                let (item, most) = (abridged(item), grouped(LARGEST_NUMBER));
                Error::input(format!("{item} is not a number from 1 to the limit of {most}"))
                    .with_help(
                        "divide the pool by a common factor, and the target too, rounding up",
                    )
            }
        };
        return Err(error.at(format!("pool, number {}", grouped(place))));
    }
    Ok(size as usize)
}

impl Pool {
    /// Reads `n`, which stands for 1 to n, or a list.
    pub(super) fn read(pool: &Datum, budget: &Budget) -> Result<Self> {
        let size = check_pool(pool)?;
        let (mut numbers, mut held) = (Vec::new(), Reservation::default());
        held.make_room(&mut numbers, size, budget)?;
        match pool.as_list() {
            Some(items) => numbers.extend(items.iter().filter_map(Datum::as_u64)),
            None => numbers.extend(1..=size as u64),
        }
        numbers.sort_unstable();
        Ok(Self { numbers, _held: held })
    }

    pub(super) fn total(&self) -> u64 {
        self.numbers.iter().sum()
    }
}

/// The position that a pool and a target name.
pub(super) fn opening(arguments: &[Datum], budget: &Budget) -> Result<Position> {
    let [pool, target @ Datum::Int(_)] = arguments else { return Err(malformed()) };
    check_pool(pool)?;
    let _copy = Reservation::new(pool.heap_bytes(), budget)?;
    Ok(Position(Datum::List(vec![pool.clone(), target.clone(), Datum::List(Vec::new())])))
}

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// Nothing is missing.
    Over,
    /// The pool cannot cover what is missing.
    Drawn,
    /// This much is missing, and somebody will reach it.
    Open(u64),
}

/// A position, read.
pub(super) struct State {
    pub(super) pool: Pool,
    missing: BigInt,
    pub(super) is_opening: bool,
}

impl State {
    pub(super) fn read(position: &Position, budget: &Budget) -> Result<Self> {
        match position.0.as_list() {
            Some([pool, Datum::Int(missing), rest @ ..]) if missing.sign() != Sign::Minus => {
                let pool = Pool::read(pool, budget)?;
                Ok(Self { pool, missing: missing.clone(), is_opening: !rest.is_empty() })
            }
            _ => Err(malformed()),
        }
    }

    pub(super) fn stage(&self) -> Stage {
        match self.missing.to_u64() {
            Some(0) => Stage::Over,
            Some(missing) if missing <= self.pool.total() => Stage::Open(missing),
            _ => Stage::Drawn,
        }
    }

    /// Reserves the memory of one move.
    pub(super) fn reserve_move(&self, budget: &Budget) -> Result<Reservation> {
        Reservation::new(self.pool.numbers.len() * size_of::<Datum>(), budget)
    }

    /// The move that adds a number of the pool.
    pub(super) fn play(&self, number: u64) -> Move {
        let numbers = &self.pool.numbers;
        let place = numbers.partition_point(|&other| other < number);
        let pool = numbers[..place].iter().chain(&numbers[place + 1..]).copied().collect();
        let missing = (&self.missing - number).max(BigInt::ZERO);
        let text = match missing.sign() {
            Sign::Plus => format!("add {number}, leaving {missing} to go"),
            _ => format!("add {number}, reaching the target"),
        };
        Move { text, to: Position(Datum::List(vec![pool, missing.into()])) }
    }
}
