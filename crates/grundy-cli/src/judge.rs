//! The verb `judge`.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;

use grundy::internal::Judge;

use crate::args::JudgeArgs;
use crate::failure::Failure;
use crate::output::Output;
use crate::watcher::{Answers, Watcher};

pub fn run(args: &JudgeArgs, out: &mut Output) -> Result<(), Failure> {
    let judge = Judge::new(&args.name)?.misere(args.misere);
    let (watcher, budget) = Watcher::start(&args.limits, Answers::Streamed, false);
    if io::stdin().is_terminal() && !args.limits.quiet {
        let _ = writeln!(io::stderr(), "Type the problem's input, and end it with Ctrl-D.");
    }
    let mut written = Ok(());
    judge.run(io::stdin().lock(), &budget, |text| {
        written = out.write_all(text.as_bytes());
        if written.is_ok() && (text.ends_with('\n') || watcher.has_ticked()) {
            written = out.flush();
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(written?)
}
