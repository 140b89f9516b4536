//! What `heaps` and `subtraction` share: a position is a list of heaps, and a move is in one of them.

use grundy_core::wording::listed;
use grundy_core::{Convention, Datum, Kind, Parameter, Range, Signature};
use grundy_search::{Move, Position, Profile};
use num_bigint::BigUint;
use num_traits::Zero;

/// Independent heaps in the user's order, empty ones included.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HeapList(pub(crate) Vec<BigUint>);

impl Position for HeapList {
    fn datum(&self) -> Datum {
        self.0.datum()
    }

    fn pieces(&self) -> Vec<Self> {
        self.0.iter().map(|heap| Self(vec![heap.clone()])).collect()
    }

    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

/// One heap, which may be given several times.
pub(crate) fn profile(convention: Convention, scale: u64) -> Profile {
    let signature = Signature {
        parameters: vec![Parameter::new("n", "heap", Kind::Natural)],
        repeats: true,
        example: "9".into(),
        ..Signature::default()
    };
    Profile::new(signature, convention).with_scale(scale)
}

/// The first and the last heap of a table, if it is over one range of heaps.
pub(crate) fn ends(ranges: &[Range]) -> Option<(BigUint, BigUint)> {
    let [Range::Integers { first, last }] = ranges else { return None };
    first.to_biguint().zip(last.to_biguint()).filter(|(first, last)| first <= last)
}

/// The move that leaves `parts` of the heap at `place`.
pub(crate) fn describe(
    position: &HeapList,
    place: usize,
    heap: &BigUint,
    mut parts: Vec<BigUint>,
) -> Move<HeapList> {
    let mut heaps = position.0.clone();
    let take = heap - parts.iter().sum::<BigUint>();
    parts.resize(parts.len().max(1), BigUint::ZERO);
    let text = match (take.is_zero(), heaps.len(), listed(&parts, "and")) {
        (true, 1, left) => format!("split it into {left}"),
        (true, _, left) => format!("split heap {} into {left}", place + 1),
        (false, 1, left) => format!("take {take}, leaving {left}"),
        (false, _, left) => format!("take {take} from heap {}, leaving {left}", place + 1),
    };
    heaps.splice(place..=place, parts);
    Move { text, to: HeapList(heaps) }
}

/// The reason for a misère outcome, from that for the values in normal play.
pub(crate) fn misere_reason(why: &str) -> String {
    format!("in normal play {why}; Ferguson's theorem turns them into misère play")
}
