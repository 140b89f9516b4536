//! The verbs `stress` and `tests`.

use std::io::{self, Write};

use grundy::{FailureKind, Stress, StressOptions, Tests, TestsOptions};
use grundy_core::wording::{counted, grouped};

use crate::args::{StressArgs, TestsArgs};
use crate::asking::open;
use crate::failure::Failure;
use crate::output::{Output, printable};
use crate::watcher::{Answers, Watcher};

/// How many of the last lines of a submission's standard error are shown.
const MAX_ERROR_LINES: usize = 8;

pub fn stress(args: &StressArgs, out: &mut Output) -> Result<(), Failure> {
    let (problem, (limits, time)) = (&args.problem, args.limits.untimed());
    let (watcher, budget) = Watcher::start(&limits, Answers::AtTheEnd, problem.json);
    let budget = time.into_iter().fold(budget, grundy::Budget::time);
    let options =
        args.limit.into_iter().fold(StressOptions::new().seed(problem.seed), StressOptions::limit);
    let report = open(&problem.problem, problem.misere, &[], &budget)?.stress(
        &args.command,
        options,
        &budget,
    )?;
    drop(watcher);
    match &report.failure {
        _ if problem.json => out.json(&report)?,
        Some(failure) => {
            out.code(&failure.input)?;
            let _ = out.flush();
            let _ = explain(failure, &report);
        }
        None => {
            out.heading(format_args!("The submission passed {}.", counted(report.cases, "case")))?;
            out.field("tried", 7, &report.why)?;
            out.field(
                "slowest",
                7,
                format!("{:.2} s, of {}", report.slowest, counted(report.runs, "run")),
            )?;
        }
    }
    if report.failure.is_some() { Err(Failure::Status(1)) } else { Ok(()) }
}

fn explain(failure: &grundy::Failure, report: &Stress) -> io::Result<()> {
    let mut stderr = io::stderr().lock();
    let kind = match failure.kind {
        FailureKind::Crash => "Crash",
        FailureKind::Timeout => "Timeout",
        _ => "Wrong answer",
    };
    writeln!(
        stderr,
        "{kind}, after {} passed: {}.",
        counted(report.cases, "case"),
        printable(&failure.why)
    )?;
    if failure.from_checked_law && failure.kind == FailureKind::WrongAnswer {
        writeln!(
            stderr,
            "That answer is from a conjecture, not proved: the input is too large for the brute force."
        )?;
    }
    let said: Vec<&str> = failure.errors.lines().collect();
    said[said.len().saturating_sub(MAX_ERROR_LINES)..]
        .iter()
        .try_for_each(|line| writeln!(stderr, "  | {}", printable(line)))
}

pub fn tests(args: &TestsArgs, out: &mut Output) -> Result<(), Failure> {
    let (problem, (limits, time)) = (&args.problem, args.limits.untimed());
    let (watcher, budget) = Watcher::start(&limits, Answers::AtTheEnd, problem.json);
    let budget = time.into_iter().fold(budget, grundy::Budget::time);
    let options = TestsOptions::new().seed(problem.seed).trust_law(args.trust_law);
    let written = open(&problem.problem, problem.misere, &[], &budget)?.tests(
        &args.folder,
        options,
        &budget,
    )?;
    drop(watcher);
    Ok(if problem.json { out.json(&written) } else { in_words(&written, args, out) }?)
}

fn in_words(tests: &Tests, args: &TestsArgs, out: &mut Output) -> io::Result<()> {
    const LABEL: usize = 11;
    let (count, cases) = (counted(tests.inputs.len(), "test"), counted(tests.cases, "case"));
    out.heading(format_args!("Wrote {count} with {cases} to {}.", args.folder.display()))?;
    if tests.winning + tests.losing + tests.drawn > 0 {
        let drawn = if tests.drawn > 0 {
            format!(", {} drawn", grouped(tests.drawn))
        } else {
            String::new()
        };
        out.field(
            "answers",
            LABEL,
            format!("{} won, {} lost{drawn}", grouped(tests.winning), grouped(tests.losing)),
        )?;
    }
    out.field("sizes", LABEL, &tests.why)?;
    if !tests.conjectured.is_empty() {
        out.field("conjectured", LABEL, tests.conjectured.join(", "))?;
    }
    Ok(())
}
