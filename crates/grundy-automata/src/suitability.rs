//! Which numerations can compute the functions in a statement.

use grundy_core::logic::{Function, Prop, Symbol};
use num_bigint::BigInt;
use num_integer::Integer;

use crate::{Numeration, digits};

/// The numerations that some statements may be decided in, or `None` if any will do.
pub fn numerations_for<'a>(props: impl IntoIterator<Item = &'a Prop>) -> Option<Vec<Numeration>> {
    let mut found: Option<Vec<Numeration>> = None;
    let mut note = |symbol: &Symbol| {
        let base = |base: u32| Vec::from_iter(Numeration::new(base, 0));
        let suited = match symbol.function() {
            Some(Function::Bits(..) | Function::PowerAbove(_)) => base(2),
            Some(Function::Count(counted, _)) => base(digits::base_of(*counted)),
            Some(Function::LowestPower(_, own)) => base(*own),
            Some(Function::Isqrt(_)) => vec![Numeration::FIBONACCI],
            Some(Function::Root(radicand, _)) => {
                let suits = |&a: &u32| root_ratio(radicand, a).is_some();
                (1..16).filter(suits).filter_map(|a| Numeration::new(a, 1)).collect()
            }
            _ => return false,
        };
        found
            .get_or_insert_with(|| suited.clone())
            .retain(|numeration| suited.contains(numeration));
        false
    };
    props.into_iter().for_each(|prop| _ = prop.contains(&mut note));
    found
}

/// The fraction `sqrt(radicand / (a^2 + 4))`, if it is one.
pub(crate) fn root_ratio(radicand: &BigInt, a: u32) -> Option<(BigInt, BigInt)> {
    let discriminant = BigInt::from(a * a + 4);
    let root = (radicand * &discriminant).sqrt();
    let common = root.gcd(&discriminant);
    (root.pow(2) == radicand * &discriminant).then(|| (root / &common, discriminant / common))
}
