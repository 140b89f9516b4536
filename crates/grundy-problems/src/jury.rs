//! What knows a problem's answers.

use std::time::Duration;

use grundy_core::{Answer, Budget, Result};

use crate::layout::Case;

/// The time that a step may take, for work that counts too few.
const SLOWEST_STEP: Duration = Duration::from_nanos(750);
const MIN_TIME: Duration = Duration::from_millis(300);

/// How sure a law is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// It is proved.
    Proof,
    /// It is only tested.
    Conjecture,
}

/// Answers cases: exactly where they are small, and perhaps by a law where they are not.
pub trait Jury {
    /// The right answer to each case. An error that is out of reach says that some case is too large.
    fn answers(&mut self, cases: &[Case], budget: &Budget) -> Result<Vec<Answer>>;

    /// Looks for a law. Without `trusts`, it need not look for one that cannot be proved.
    fn find_law(&mut self, _trusts: bool, _budget: &Budget) -> Result<Option<Basis>> {
        Ok(None)
    }

    /// What that law says of a case.
    fn answer_by_law(&mut self, _case: &Case, _budget: &Budget) -> Result<Option<Answer>> {
        Ok(None)
    }
}

/// Does some work within so many steps. `None` if it is out of their reach.
pub(crate) fn within<T>(
    steps: u64,
    budget: &Budget,
    work: impl FnOnce(&Budget) -> Result<T>,
) -> Result<Option<T>> {
    match work(&budget.portion(steps, SLOWEST_STEP.mul_f64(steps as f64).max(MIN_TIME))) {
        Err(error) if error.is_out_of_reach() => budget.check().map(|()| None),
        other => other.map(Some),
    }
}

/// The right answer to a case, unless it takes more steps than this.
pub(crate) fn exact(
    jury: &mut dyn Jury,
    case: &Case,
    steps: u64,
    budget: &Budget,
) -> Result<Option<Answer>> {
    let answers =
        within(steps, budget, |portion| jury.answers(std::slice::from_ref(case), portion))?;
    Ok(answers.and_then(|mut answers| answers.pop()))
}

/// What the law says of a case, unless that takes over a second or so.
pub(crate) fn by_law(jury: &mut dyn Jury, case: &Case, budget: &Budget) -> Result<Option<Answer>> {
    const STEPS: u64 = 1 << 26;
    Ok(within(STEPS, budget, |portion| jury.answer_by_law(case, portion))?.flatten())
}

/// Keeps what some work has done by the time that its share of the budget ends.
pub(crate) fn until_spent(result: Result<()>) -> Result<()> {
    result.or_else(
        |error| if error.kind() == grundy_core::ErrorKind::Time { Ok(()) } else { Err(error) },
    )
}
