//! What `heaps` and `subtraction` share: a position is a list of heaps, and a move is in one of them.

use std::rc::Rc;

use grundy_core::wording::{grouped, listed};
use grundy_core::{Convention, Datum, Error, Kind, Parameter, Quantity, Range, Result, Signature};
use grundy_search::{Method, Move, Moves, Periodicity, Position, Profile};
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

/// The first and the last heap of a table. The error calls the game `game`.
pub(crate) fn ends(ranges: &[Range], game: &str) -> Result<(BigUint, BigUint)> {
    let ends = match ranges {
        [Range::Integers { first, last }] if first <= last => {
            first.to_biguint().zip(last.to_biguint())
        }
        _ => None,
    };
    ends.ok_or_else(|| {
        Error::input(format!("{game} takes one range of heaps")).with_help("write it as in 0..100")
    })
}

/// Every move, heap by heap. `leaves` lists the parts that the moves from one heap leave.
pub(crate) fn moves<I: Iterator<Item = Vec<BigUint>> + 'static>(
    position: &HeapList,
    leaves: impl Fn(BigUint) -> I + 'static,
) -> Moves<HeapList> {
    let position = Rc::new(position.clone());
    Box::new((0..position.0.len()).flat_map(move |place| {
        let position = Rc::clone(&position);
        leaves(position.0[place].clone()).map(move |parts| describe(&position, place, parts))
    }))
}

/// The move that leaves `parts` of the heap at `place`.
pub(crate) fn describe(
    position: &HeapList,
    place: usize,
    mut parts: Vec<BigUint>,
) -> Move<HeapList> {
    let mut heaps = position.0.clone();
    let take = &heaps[place] - parts.iter().sum::<BigUint>();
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

/// The argument for a verdict that follows from this quantity of single heaps in normal play.
pub(crate) fn reason(
    quantity: Quantity,
    period: Option<Periodicity>,
    convention: Convention,
) -> (Method, String) {
    let noun = if quantity.is_value() { "values" } else { "outcomes" };
    let (method, mut why) = match period {
        Some(Periodicity { preperiod, period, saltus }) => {
            let (start, length) = (grouped(preperiod), grouped(period));
            let rise = if saltus == 0 {
                String::new()
            } else {
                format!(" and saltus {}", grouped(saltus))
            };
            (
                Method::Period,
                format!("the {noun} have period {length}{rise} from heap {start} (proved)"),
            )
        }
        None => (Method::Sweep, format!("the {noun} were worked out from heap 0 up")),
    };
    if convention.is_misere() {
        why = format!("in normal play {why}; Ferguson's theorem turns them into misère play");
    }
    (method, why)
}

/// A run of amounts as a set of moves has it: `4`, or `4..9`.
pub(crate) fn written_run(first: u64, last: u64) -> String {
    if first == last { first.to_string() } else { format!("{first}..{last}") }
}
