//! Colours that differ in lightness as well as hue, so that colour-blind readers can tell them apart.

use grundy_core::Outcome;

/// Red, green and blue.
pub type Colour = [u8; 3];

pub(crate) const PAPER: Colour = [255, 255, 255];
pub(crate) const INK: Colour = [28, 33, 40];
pub(crate) const FAINT_INK: Colour = [92, 101, 112];
pub(crate) const RULE: Colour = [200, 205, 212];

/// A dark blue for a loss, a pale grey for a win, and Okabe and Ito's orange for a draw.
pub fn outcome_colour(outcome: Outcome) -> Colour {
    match outcome {
        Outcome::Loss => [0, 84, 159],
        Outcome::Win => [226, 230, 235],
        Outcome::Draw => [230, 159, 0],
    }
}

/// The viridis scale, from 0 to 1.
pub fn value_colour(share: f64) -> Colour {
    colorous::VIRIDIS.eval_continuous(if share.is_finite() { share } else { 0.0 }).into_array()
}
