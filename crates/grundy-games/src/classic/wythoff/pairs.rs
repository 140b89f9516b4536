//! The lost positions: pair d is ⌊dφ⌋ and ⌊dφ⌋ + d, in either order.

use grundy_core::Convention;
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::classic::golden::{exceeds_phi_times, over_phi, times_phi};
use crate::classic::{Numbers, Side, Stream, between, excess, length};

/// The lost positions under one convention. Only pairs 0 and 1 depend on it.
#[derive(Clone, Copy)]
pub(super) struct Pairs(pub(super) Convention);

impl Pairs {
    /// The positions of pairs 0 and 1, in order. They use the heaps 0, 1 and 2.
    fn first(self) -> [[u32; 2]; 3] {
        if self.0.is_misere() { [[0, 1], [1, 0], [2, 2]] } else { [[0, 0], [1, 2], [2, 1]] }
    }

    /// The smaller heap of the pair with this difference.
    pub(super) fn smaller(self, gap: &BigUint) -> BigUint {
        let listed = self
            .first()
            .into_iter()
            .find(|[a, b]| b.checked_sub(*a).map(Into::into).as_ref() == Some(gap));
        listed.map_or_else(|| times_phi(gap), |[a, _]| a.into())
    }

    /// The one heap that loses together with this one.
    pub(super) fn partner(self, heap: &BigUint) -> BigUint {
        if let Some(small @ 0..3) = heap.to_usize() {
            return self.first()[small][1].into();
        }
        // So many of the heaps from 1 to this one are the smaller of their pair.
        let lowers = over_phi(&(heap + 1u32));
        if exceeds_phi_times(heap, &lowers) { lowers } else { heap + lowers }
    }

    pub(super) fn contains(self, a: &BigUint, b: &BigUint) -> bool {
        let (small, gap) = (a.min(b), a.max(b) - a.min(b));
        if gap.bits() < 62 {
            return self.smaller(&gap) == *small;
        }
        !exceeds_phi_times(small, &gap) && exceeds_phi_times(&(small + 1u32), &gap)
    }

    fn first_within(self, a: &Side, b: &Side) -> Vec<Numbers> {
        let all = self.first().into_iter().map(|heaps| heaps.map(BigUint::from).to_vec());
        all.filter(|heaps| a.contains(&heaps[0]) && b.contains(&heaps[1])).collect()
    }

    /// How many positions of a box lose.
    pub(super) fn count(self, a: &Side, b: &Side) -> BigUint {
        length(&gaps(a, b)) + length(&gaps(b, a)) + self.first_within(a, b).len()
    }

    /// The positions of a box that lose, by their first heap.
    pub(super) fn within(self, a: &Side, b: &Side) -> Stream {
        let pairs = |gaps: Side| {
            let (first, last) = gaps.into_inner();
            between(first, last).map(|gap| {
                let small = times_phi(&gap);
                vec![small.clone(), small + gap]
            })
        };
        let falling = pairs(gaps(b, a)).map(|pair| pair.into_iter().rev().collect());
        Box::new(self.first_within(a, b).into_iter().chain(pairs(gaps(a, b)).merge(falling)))
    }
}

/// The differences from 2 up of the pairs whose smaller and larger heaps lie in these sides.
fn gaps(smaller: &Side, larger: &Side) -> Side {
    // Every heap from 1 up is the smaller or the larger of exactly one pair.
    let larger_below = |heap: &BigUint| excess(heap, &(over_phi(heap) + 1u32));
    let before = over_phi(smaller.start()).max(larger_below(larger.start())).max(1u32.into());
    let last = over_phi(&(smaller.end() + 1u32)).min(larger_below(&(larger.end() + 1u32)));
    before + 1u32..=last
}
