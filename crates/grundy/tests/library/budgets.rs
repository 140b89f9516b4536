//! Budgets that count steps, so that a test does the same work on every machine.

use std::time::Duration;

use grundy::Budget;
use grundy::internal::{inner_budget, public_budget};

/// So many steps on one thread. The time only guards against a hang.
pub fn steps(count: u64) -> Budget {
    let whole = inner_budget(Budget::new().threads(1).memory(1 << 30));
    public_budget(whole.portion(count, Duration::from_secs(3600)))
}

/// Whether work under this budget ended by itself.
pub fn is_unspent(budget: &Budget) -> bool {
    inner_budget(budget.clone()).check().is_ok()
}
