//! The verb `judge`.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;

use grundy::JudgeOptions;
use grundy::internal::{Judge, names_a_program};

use crate::args::JudgeArgs;
use crate::asking::open;
use crate::failure::Failure;
use crate::output::Output;
use crate::watcher::{Answers, Watcher};

pub fn run(args: &JudgeArgs, out: &mut Output) -> Result<(), Failure> {
    let built_in = (!names_a_program(&args.name)).then(|| Judge::new(&args.name)).transpose()?;
    let (watcher, budget) = Watcher::start(&args.limits, Answers::Streamed, false);
    let solver =
        built_in.is_none().then(|| open(&args.name, args.misere, &[], &budget)).transpose()?;
    if io::stdin().is_terminal() && !args.limits.quiet {
        let _ = writeln!(io::stderr(), "Type the problem's input, and end it with Ctrl-D.");
    }
    let mut written = Ok(());
    let print = |text: &str| {
        written = out.write_all(text.as_bytes());
        if written.is_ok() && (text.ends_with('\n') || watcher.has_ticked()) {
            written = out.flush();
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    if let Some(judge) = built_in {
        judge.misere(args.misere).run(io::stdin().lock(), &budget, print)?;
    } else if let Some(mut solver) = solver.map(std::mem::ManuallyDrop::new) {
        let options = JudgeOptions::new().trust_law(args.trust_law);
        if solver.judge(io::stdin().lock(), "standard input", options, &budget, print)? {
            let _ = writeln!(
                io::stderr(),
                "note: some answers come from a conjecture, not proved; `grundy law` shows it"
            );
        }
    }
    Ok(written?)
}
