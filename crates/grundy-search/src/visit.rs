//! Handing moves, or what they leave, to a caller that may have seen enough.

use std::ops::ControlFlow;

use grundy_core::Result;

/// Takes items, until it breaks.
pub type Visit<'a, T> = dyn FnMut(T) -> Result<ControlFlow<()>> + 'a;

/// Visits items, until the visitor breaks.
pub fn offer<T>(items: impl IntoIterator<Item = T>, visit: &mut Visit<'_, T>) -> Result<()> {
    for item in items {
        if visit(item)?.is_break() {
            break;
        }
    }
    Ok(())
}

/// The first of the items that `list` visits.
pub fn first_of<T>(list: impl FnOnce(&mut Visit<'_, T>) -> Result<()>) -> Result<Option<T>> {
    let mut first = None;
    list(&mut |found| {
        first = Some(found);
        Ok(ControlFlow::Break(()))
    })?;
    Ok(first)
}
