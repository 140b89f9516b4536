//! What `heaps` and `subtraction` share: a position is a list of heaps, and a move is in one of them.

use grundy_core::wording::listed;
use grundy_core::{Datum, Kind, Parameter, Range, Signature};
use grundy_search::{Move, Position};
use num_bigint::BigUint;
use num_traits::Zero;

/// One heap, which may be given several times.
pub(crate) fn signature() -> Signature {
    Signature {
        parameters: vec![Parameter::new("n", "heap", Kind::Natural)],
        repeats: true,
        example: "9".into(),
        ..Signature::default()
    }
}

/// The first and the last heap of a table, if it is over one range of heaps.
pub(crate) fn ends(ranges: &[Range]) -> Option<(BigUint, BigUint)> {
    let [Range::Integers { first, last }] = ranges else { return None };
    first.to_biguint().zip(last.to_biguint()).filter(|(first, last)| first <= last)
}

/// The move that leaves `parts` of the heap at `place`.
pub(crate) fn describe(
    position: &Position,
    place: usize,
    heap: &BigUint,
    mut parts: Vec<BigUint>,
) -> Move {
    let mut heaps = position.0.as_list().unwrap_or_default().to_vec();
    let take = heap - parts.iter().sum::<BigUint>();
    parts.resize(parts.len().max(1), BigUint::ZERO);
    let text = match (take.is_zero(), heaps.len(), listed(&parts, "and")) {
        (true, 1, left) => format!("split it into {left}"),
        (true, _, left) => format!("split heap {} into {left}", place + 1),
        (false, 1, left) => format!("take {take}, leaving {left}"),
        (false, _, left) => format!("take {take} from heap {}, leaving {left}", place + 1),
    };
    heaps.splice(place..=place, parts.into_iter().map(Datum::from));
    Move { text, to: Position(Datum::List(heaps)) }
}

/// The reason for a misère outcome, from that for the values in normal play.
pub(crate) fn misere_reason(why: &str) -> String {
    format!("in normal play {why}; Ferguson's theorem turns them into misère play")
}
