//! Sets of the points that the general search works on.

use std::ops::{BitAnd, BitOr, Not};

/// How many points the general search works on.
pub(super) const POINTS: usize = 512;

#[derive(Clone, Copy, Debug, Default, Eq)]
pub(super) struct Bits(pub(super) [u64; POINTS / 64]);

/// The derived test would call `memcmp`.
impl PartialEq for Bits {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |any, (a, b)| any | (a ^ b)) == 0
    }
}

impl std::hash::Hash for Bits {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Bits {
    #[inline(always)]
    pub(super) fn from_fn(test: impl Fn(usize) -> bool) -> Self {
        // Bytes first, which vectorises; a multiplication then gathers eight of them.
        let mut flags = [0u8; POINTS];
        for (point, flag) in flags.iter_mut().enumerate() {
            *flag = test(point).into();
        }
        let mut words = [0; POINTS / 64];
        for (byte, eight) in flags.as_chunks::<8>().0.iter().enumerate() {
            let gathered = u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            words[byte / 8] |= gathered << (8 * (byte % 8));
        }
        Self(words)
    }

    /// Combines two sets word by word.
    #[inline(always)]
    fn zipped(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..POINTS / 64 {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }

    pub(super) fn first(count: usize) -> Self {
        Self::from_fn(|point| point < count)
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(super) fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub(super) fn has(self, point: usize) -> bool {
        self.0[point / 64] >> (point % 64) & 1 == 1
    }

    pub(super) fn points(self) -> impl Iterator<Item = usize> + Clone {
        (0..POINTS).filter(move |&point| self.has(point))
    }
}

impl BitAnd for Bits {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zipped(other, |a, b| a & b)
    }
}

impl BitOr for Bits {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zipped(other, |a, b| a | b)
    }
}

impl Not for Bits {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.zipped(self, |word, _| !word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_has_the_points_that_pass() {
        for step in 1..70 {
            let wanted: Vec<usize> =
                (0..POINTS).filter(|point| point * point % step == 1).collect();
            assert_eq!(
                Bits::from_fn(|point| wanted.contains(&point)).points().collect::<Vec<_>>(),
                wanted
            );
        }
    }
}
