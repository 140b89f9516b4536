//! Runs a submission, and says how it fails.

use std::ffi::OsString;
use std::time::Duration;

use grundy_core::wording::abridged;
use grundy_core::{Budget, Result};
use grundy_programs::{Command, Ending, Run};
use serde::Serialize;

use crate::file::Problem;
use crate::inputs::Solved;

/// How a submission fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FailureKind {
    /// It prints something else.
    WrongAnswer,
    /// It ends with a status other than 0, or by a signal.
    Crash,
    /// It runs past the limit.
    Timeout,
}

/// An input on which a submission fails.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// How it fails.
    pub kind: FailureKind,
    /// The input.
    pub input: String,
    /// The right output.
    pub expected: String,
    /// What the submission printed.
    pub output: String,
    /// The end of its standard error.
    pub errors: String,
    /// What went wrong, in a phrase for people.
    pub why: String,
    /// Whether `expected` comes from a law that is checked and not proved.
    pub from_checked_law: bool,
}

/// A run that failed.
pub(super) struct Trial {
    pub(super) cases: Vec<Solved>,
    pub(super) run: Run,
    pub(super) kind: FailureKind,
    /// How many of its answers were right, from the first on.
    pub(super) right: usize,
}

pub(super) struct Runner<'a> {
    problem: &'a Problem,
    /// One for each run that may go on at once.
    commands: Vec<Command>,
    pub(super) limit: Duration,
    /// It has no clock, since a run that has started is given its whole limit.
    pub(super) budget: Budget,
    pub(super) runs: u64,
    /// The least and the most that a run has taken.
    pub(super) times: Option<(Duration, Duration)>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        command: &[OsString],
        limit: Duration,
        budget: &Budget,
    ) -> Self {
        let commands = (0..budget.threads()).map(|_| Command::new(command.into(), None)).collect();
        Self {
            problem,
            commands,
            limit,
            budget: budget.clone().with_time(Duration::MAX),
            runs: 0,
            times: None,
        }
    }

    /// How many inputs it can run side by side.
    pub(super) fn width(&self) -> usize {
        self.commands.len()
    }

    /// Runs the submission on some cases, with nothing beside it.
    pub(super) fn run(&mut self, cases: Vec<Solved>) -> Result<Option<Trial>> {
        let input = self.problem.input(cases.iter().map(|each| &each.case));
        let run = self.commands[0].run(&input, self.limit, &self.budget)?;
        Ok(self.judge(cases, run))
    }

    /// Runs up to [`width`](Self::width) inputs side by side, and gives the place and the trial of the
    /// first that fails. Runs may disturb each other, so it must also fail alone.
    pub(super) fn run_each(&mut self, inputs: Vec<Vec<Solved>>) -> Result<Option<(usize, Trial)>> {
        let (Self { problem, commands, limit, budget, .. }, is_alone) =
            (&mut *self, inputs.len() == 1);
        let run = |command: &mut Command, cases: &[Solved]| {
            command.run(&problem.input(cases.iter().map(|each| &each.case)), *limit, budget)
        };
        let runs: Vec<_> = std::thread::scope(|scope| {
            let mut pairs = commands.iter_mut().zip(&inputs);
            let first = pairs.next();
            let others = Vec::from_iter(pairs.map(|(command, cases)| {
                std::thread::Builder::new().spawn_scoped(scope, || run(command, cases))
            }));
            let first = first.map(|(command, cases)| run(command, cases).map(Some));
            first
                .into_iter()
                .chain(
                    others
                        .into_iter()
                        .map(|thread| thread.ok().and_then(|own| own.join().ok()).transpose()),
                )
                .collect()
        });
        for (place, (cases, run)) in inputs.into_iter().zip(runs).enumerate() {
            let trial = match run?.map(|run| self.judge(cases.clone(), run)) {
                Some(trial) if is_alone || trial.is_none() => trial,
                _ => self.run(cases)?,
            };
            if let Some(trial) = trial {
                return Ok(Some((place, trial)));
            }
        }
        Ok(None)
    }

    fn judge(&mut self, cases: Vec<Solved>, run: Run) -> Option<Trial> {
        let (least, most) = self.times.unwrap_or((run.time, run.time));
        (self.runs, self.times) = (self.runs + 1, Some((least.min(run.time), most.max(run.time))));
        let (answers, is_all) = self.problem.output.read(&run.output);
        let right =
            cases.iter().zip(&answers).take_while(|(each, answer)| each.answer == **answer).count();
        let kind = match run.ending {
            Ending::Crashed(_) => FailureKind::Crash,
            Ending::TimedOut => FailureKind::Timeout,
            Ending::Finished if is_all && [right, answers.len()] == [cases.len(); 2] => {
                return None;
            }
            Ending::Finished => FailureKind::WrongAnswer,
        };
        Some(Trial { cases, run, kind, right })
    }

    pub(super) fn describe(&self, Trial { cases, run, kind, right }: &Trial) -> Failure {
        let line = |each: &Solved| self.problem.output.line(&each.answer);
        let which = if cases.len() > 1 {
            format!("case {} of {}: ", right + 1, cases.len())
        } else {
            String::new()
        };
        let printed =
            run.output.lines().filter(|line| !line.trim().is_empty()).nth(*right).map(str::trim);
        let why = match (&run.ending, cases.get(*right), printed) {
            (Ending::Crashed(how), ..) => how.clone(),
            (Ending::TimedOut, ..) => {
                format!("it was stopped after {} s", self.limit.as_secs_f64())
            }
            (_, None, _) => "it printed more after the right answer".into(),
            (_, Some(wrong), None) => {
                format!("{which}it printed nothing, but the answer is `{}`", line(wrong).trim())
            }
            (_, Some(wrong), Some(printed)) => {
                format!(
                    "{which}it printed `{}`, but the answer is `{}`",
                    abridged(printed),
                    line(wrong).trim()
                )
            }
        };
        Failure {
            kind: *kind,
            input: self.problem.input(cases.iter().map(|each| &each.case)),
            expected: cases.iter().map(line).collect(),
            output: run.output.clone(),
            errors: run.errors.clone(),
            why,
            from_checked_law: cases.iter().any(|each| each.is_conjectured),
        }
    }
}
