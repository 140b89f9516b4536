//! Makes a failing input smaller, for as long as the submission fails in the same way.

use std::time::Duration;

use foldhash::HashSet;
use grundy_core::{Budget, Result};

use super::Tester;
use super::runner::{FailureKind, Trial};
use crate::inputs::{Edit, Solved, Weight, fingerprint};
use crate::jury::{by_law, exact, until_spent};
use crate::layout::Case;

/// What shrinking may take. A timeout gets so many of its limits, if that is less.
const TIME: Duration = Duration::from_secs(20);
const MAX_TIMEOUTS: u32 = 4;
/// The steps for an exact answer to a smaller case, and for one last try where a conjecture stands in.
const PATIENCE: u64 = 1 << 22;
const LAST_PATIENCE: u64 = 1 << 26;

impl Tester<'_> {
    /// `None` if it turns out that the conjecture is wrong, and not the submission.
    pub(super) fn shrink(&mut self, mut trial: Trial) -> Result<Option<Trial>> {
        let time = if trial.kind == FailureKind::Timeout {
            TIME.min(self.runner.limit.saturating_mul(MAX_TIMEOUTS))
        } else {
            TIME
        };
        let budget = &self.runner.budget.clone().with_time(time);
        until_spent(
            self.drop_cases(&mut trial, budget).and_then(|()| self.edit_cases(&mut trial, budget)),
        )?;
        for place in 0..trial.cases.len() {
            let each = &mut trial.cases[place];
            if each.is_conjectured
                && let Some(answer) =
                    exact(self.jury, &each.case, LAST_PATIENCE, &self.runner.budget)?
            {
                each.is_conjectured = false;
                if std::mem::replace(&mut each.answer, answer.clone()) != answer {
                    self.law = None;
                    return self.runner.run(trial.cases);
                }
            }
        }
        Ok(Some(trial))
    }

    /// Takes these cases in place of the trial's, if the submission fails on them as it did.
    fn adopt(&mut self, trial: &mut Trial, cases: Vec<Solved>, budget: &Budget) -> Result<bool> {
        budget.report("tries at shrinking", self.runner.runs, None)?;
        let smaller = self.runner.run(cases)?.filter(|smaller| smaller.kind == trial.kind);
        Ok(smaller.map(|smaller| *trial = smaller).is_some())
    }

    fn drop_cases(&mut self, trial: &mut Trial, budget: &Budget) -> Result<()> {
        if let Some(wrong) = trial.cases.get(trial.right).filter(|_| trial.cases.len() > 1) {
            self.adopt(trial, vec![wrong.clone()], budget)?;
        }
        // It may keep something from one case to the next, or have crashed before it printed.
        let mut count = trial.cases.len() / 2;
        while count > 0 {
            let mut first = 0;
            while first < trial.cases.len() && count < trial.cases.len() {
                let rest =
                    [&trial.cases[..first], trial.cases.get(first + count..).unwrap_or_default()]
                        .concat();
                first += if self.adopt(trial, rest, budget)? { 0 } else { count };
            }
            count = (count / 2).min(trial.cases.len() / 2).max(usize::from(count > 1));
        }
        Ok(())
    }

    fn edit_cases(&mut self, trial: &mut Trial, budget: &Budget) -> Result<()> {
        let (layout, mut tried, mut has_shrunk) = (&self.problem.layout, HashSet::default(), true);
        while std::mem::take(&mut has_shrunk) {
            for place in 0..trial.cases.len() {
                let (mut edits, mut next) = (Edit::shrinking(layout, &trial.cases[place].case), 0);
                while let Some(edit) = edits.get(next) {
                    budget.check()?;
                    let old = &trial.cases[place].case;
                    let smaller = edit
                        .apply(layout, old, budget)?
                        .filter(|new| Weight::of(new) < Weight::of(old));
                    let new = smaller.filter(|new| tried.insert(fingerprint((place, new))));
                    let solved = new
                        .map(|new| self.solve(new, trial.cases[place].is_conjectured, budget))
                        .transpose()?;
                    let cases = solved.flatten().map(|new| {
                        [&trial.cases[..place], &[new], &trial.cases[place + 1..]].concat()
                    });
                    if cases.map_or(Ok(false), |cases| self.adopt(trial, cases, budget))? {
                        (edits, has_shrunk) =
                            (Edit::shrinking(layout, &trial.cases[place].case), true);
                    } else {
                        next += 1;
                    }
                }
            }
        }
        Ok(())
    }

    /// A case that was beyond exact answers stays with the law, which is quick.
    fn solve(
        &mut self,
        case: Case,
        is_conjectured: bool,
        budget: &Budget,
    ) -> Result<Option<Solved>> {
        let answer = match self.law {
            Some(crate::jury::Basis::Conjecture) if !is_conjectured => {
                exact(self.jury, &case, PATIENCE, budget)?
            }
            Some(_) => by_law(self.jury, &case, budget)?,
            None => exact(self.jury, &case, PATIENCE, budget)?,
        };
        Ok(answer.map(|answer| Solved { is_conjectured, ..Solved::exact(case, answer) }))
    }
}
