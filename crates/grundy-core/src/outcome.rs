//! Who wins, and the values that decide it.

use std::fmt;

use num_bigint::{BigInt, Sign};

/// The result of best play, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The player to move can force a win.
    Win,
    /// The other player can force a win.
    Loss,
    /// Neither player can force a win.
    Draw,
}

impl Outcome {
    /// The same result, as the other player sees it.
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
        }
    }

    /// `"win"`, `"loss"` or `"draw"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
        }
    }

    /// The outcome in a game without draws.
    #[doc(hidden)]
    pub fn loss_if(losing: bool) -> Self {
        if losing { Self::Loss } else { Self::Win }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// What a brute force or a problem's output says of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Who wins.
    Outcome(Outcome),
    /// A whole number, such as a score.
    Number(BigInt),
}

impl Answer {
    /// Who wins, where a number is taken for the lead of the player to move.
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Outcome(outcome) => *outcome,
            Self::Number(number) => match number.sign() {
                Sign::Plus => Outcome::Win,
                Sign::Minus => Outcome::Loss,
                Sign::NoSign => Outcome::Draw,
            },
        }
    }

    /// The number, if it is one.
    pub fn number(&self) -> Option<&BigInt> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

/// What becomes of a player who has no move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Convention {
    /// A player with no move loses.
    #[default]
    Normal,
    /// A player with no move wins.
    Misere,
}

impl Convention {
    /// Whether this is misère play.
    pub fn is_misere(self) -> bool {
        self == Self::Misere
    }
}

/// A value under normal play: the position behaves like a Nim heap of this size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber(pub u32);

impl std::ops::BitXor for Nimber {
    type Output = Self;

    /// The value of two games played side by side.
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The values of a position's options, from which its own value follows.
#[derive(Clone, Debug, Default)]
pub struct ValueSet {
    first: u64,
    rest: Vec<u64>,
}

impl ValueSet {
    /// Adds a value. Values below 64 allocate nothing.
    #[inline]
    pub fn insert(&mut self, Nimber(value): Nimber) {
        let bit = 1 << (value % 64);
        let Some(word) = (value as usize / 64).checked_sub(1) else {
            self.first |= bit;
            return;
        };
        if word >= self.rest.len() {
            self.rest.resize(word + 1, 0);
        }
        self.rest[word] |= bit;
    }

    /// The least value that is not in the set.
    pub fn mex(&self) -> Nimber {
        let mut least = 0;
        for word in std::iter::once(&self.first).chain(&self.rest) {
            least += word.trailing_ones();
            if *word != u64::MAX {
                break;
            }
        }
        Nimber(least)
    }

    /// The bytes that the set holds on the heap.
    pub fn heap_bytes(&self) -> usize {
        self.rest.capacity() * size_of::<u64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mex_is_the_first_gap_across_word_boundaries() {
        for gap in [0, 1, 63, 64, 65, 127, 128, 200] {
            let mut set = ValueSet::default();
            (0..gap).for_each(|value| set.insert(Nimber(value)));
            assert_eq!(set.mex(), Nimber(gap));
            (gap + 1..300).for_each(|value| set.insert(Nimber(value)));
            assert_eq!(set.mex(), Nimber(gap));
        }
    }
}
