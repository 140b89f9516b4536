//! Handing moves, or what they leave, to a caller that may have seen enough.

use std::ops::ControlFlow;

use grundy_core::Result;

/// Takes items, until it breaks.
pub(crate) type Visit<'a, T> = dyn FnMut(T) -> Result<ControlFlow<()>> + 'a;

/// Visits items, until the visitor breaks.
pub(crate) fn offer<T>(items: impl IntoIterator<Item = T>, visit: &mut Visit<'_, T>) -> Result<()> {
    for item in items {
        if visit(item)?.is_break() {
            break;
        }
    }
    Ok(())
}
