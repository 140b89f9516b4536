//! Sets of places, as the bits of one number.

pub(crate) const MAX_PLACES: usize = 128;

/// The places in a set, rising.
#[inline]
pub(crate) fn members(mut set: u128) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let least = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        least
    })
}

/// The places beside any in a set.
#[inline]
pub(crate) fn neighbourhood(neighbours: &[u128], set: u128) -> u128 {
    members(set).fold(0, |all, place| all | neighbours[place])
}

/// The connected pieces of a set.
#[inline]
pub(crate) fn pieces_of(neighbours: &[u128], mut set: u128) -> impl Iterator<Item = u128> {
    std::iter::from_fn(move || {
        let (before, mut edge) = (Some(set).filter(|&set| set != 0)?, set & set.wrapping_neg());
        set ^= edge;
        while edge != 0 && set != 0 {
            let reached = neighbours[edge.trailing_zeros() as usize] & set;
            edge = edge & (edge - 1) | reached;
            set ^= reached;
        }
        Some(before ^ set)
    })
}
