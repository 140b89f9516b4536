//! What `law --explain` adds.

use std::io::{self, Write};

use grundy::{Case, Law, Reasoning, Status};

use crate::output::Output;

fn section(
    heading: &str,
    lines: impl IntoIterator<Item = String>,
    out: &mut Output,
) -> io::Result<()> {
    let mut lines = lines.into_iter().peekable();
    if lines.peek().is_some() {
        writeln!(out)?;
        out.heading(heading)?;
    }
    lines.try_for_each(|line| out.line(format_args!("  {line}")))
}

pub fn show(law: &Law, out: &mut Output) -> io::Result<()> {
    let Some(Reasoning { setting, no_move, cases, ending, of_values, .. }) = &law.reasoning else {
        return writeln!(
            out,
            "{}",
            match law.status {
                Status::Proved =>
                    "There is no more to explain than that; `grundy games NAME` has the method.",
                _ => "Only a proved law can be explained.",
            }
        );
    };
    let (kept, reached) = match of_values {
        true => ("No move keeps the value:", "Some move reaches each smaller value, `target`:"),
        false => (
            "No move joins two losing positions, since from one of them:",
            "From any other position, a move wins:",
        ),
    };
    let case = |Case { condition, r#move, .. }: &Case| match condition {
        Some(condition) => format!("if {condition}: {move}"),
        None if cases.len() > 1 => format!("otherwise: {move}"),
        None => r#move.clone(),
    };
    let none = cases
        .is_empty()
        .then(|| "the proof shows that there is one, but no short table of cases was found".into());
    section("The setting:", setting.clone(), out)?;
    section(kept, no_move.clone(), out)?;
    section(reached, cases.iter().map(case).chain(none.filter(|_| !no_move.is_empty())), out)?;
    section("Play ends:", [ending.clone()], out)?;
    if no_move.is_empty() {
        writeln!(out, "\nThe rest of the proof has no short form in words.")?;
    }
    Ok(())
}
