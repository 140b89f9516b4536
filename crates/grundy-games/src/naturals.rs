//! Reading arguments that the signature says are naturals.

use grundy_core::{Datum, Error, Result};
use num_bigint::BigUint;

/// The naturals among some arguments, with those of each list in its place.
pub(crate) fn naturals(arguments: &[Datum]) -> Result<Vec<BigUint>> {
    let mut numbers = Vec::with_capacity(arguments.len());
    for argument in arguments {
        for item in argument.as_list().unwrap_or(std::slice::from_ref(argument)) {
            let number = item.as_int().and_then(|number| number.to_biguint());
            numbers.push(number.ok_or_else(|| Error::input(format!("{item} is not a natural")))?);
        }
    }
    Ok(numbers)
}
