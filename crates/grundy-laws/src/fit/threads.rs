//! Shares the work of a fit between threads and vector lanes, with the same result as on one.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch};
use grundy_core::{Budget, Result};
use rayon::prelude::*;

/// Fewer jobs than this are not worth waking a thread.
const MIN_JOBS: usize = 16;

/// The result of each job, in order.
pub(super) fn map_each<J: Sync, T: Send>(
    jobs: &[J],
    budget: &Budget,
    work: impl Fn(&J) -> T + Sync + Send,
) -> Result<Vec<T>> {
    let work = |job| budget.check().map(|()| work(job));
    match (jobs.len() >= MIN_JOBS).then(|| budget.pool()).flatten() {
        Some(pool) => pool.install(|| jobs.par_iter().map(work).collect()),
        None => jobs.iter().map(work).collect(),
    }
}

/// Runs a tight loop with the best vector instructions of this processor. All that it calls must be inlined.
#[inline(always)]
pub(super) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    static LEVEL: LazyLock<Level> = LazyLock::new(Level::new);
    dispatch!(*LEVEL, _ => work())
}
