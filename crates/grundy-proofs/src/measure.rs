//! Why play ends: a list of measures, of which the first that a move changes falls.

use grundy_core::logic::{Linear, Prop};

/// A natural number that depends on a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Measure {
    /// A weighted sum of its numbers and a constant, or 0 where that is negative.
    Weighted(Vec<i64>, i64),
    /// The largest of its numbers.
    Largest,
}

impl Measure {
    /// Its value at these numbers.
    pub fn of(&self, numbers: &[Linear]) -> Linear {
        match self {
            Self::Weighted(weights, constant) => {
                let multiples =
                    numbers.iter().zip(weights).map(|(number, &weight)| number.times(weight));
                let total =
                    multiples.fold(Linear::from(*constant), |total, multiple| total + multiple);
                // The numbers of a position are natural, whatever their form.
                let is_natural = *constant >= 0 && weights.iter().all(|&weight| weight >= 0);
                if is_natural { total } else { total.max_with(0.into()) }
            }
            Self::Largest => {
                numbers.iter().cloned().reduce(Linear::max_with).unwrap_or_else(|| 0.into())
            }
        }
    }
}

/// That the ranking falls from one position to another.
pub(crate) fn falls(ranking: &[Measure], from: &[Linear], to: &[Linear]) -> Prop {
    ranking.iter().rev().fold(Prop::Const(false), |later, measure| {
        let (before, after) = (measure.of(from), measure.of(to));
        Prop::any([
            Prop::less(after.clone(), before.clone()),
            Prop::all([Prop::equal(after, before), later]),
        ])
    })
}
