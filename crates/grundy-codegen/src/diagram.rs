//! An automaton as a file for Graphviz or for Walnut. Its dead state is left out.

use std::fmt::Write;

use grundy_automata::Dfa;
use grundy_core::{Error, Result};
use itertools::Itertools;

/// A format that an automaton can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AutomatonFormat {
    /// The DOT language of Graphviz.
    Dot,
    /// The text that the theorem prover Walnut reads from its `Automata Library`.
    Walnut,
}

/// The digits of each letter that a state has a living target for, with that target.
fn edges<'a>(dfa: &'a Dfa, row: &'a [u32]) -> impl Iterator<Item = (Vec<u32>, u32)> + 'a {
    let (radix, dead) = (dfa.numeration().radix(), dfa.dead());
    let digits = move |letter: u32| {
        (0..dfa.tracks().len() as u32).map(|place| letter / radix.pow(place) % radix).collect()
    };
    (0..)
        .zip(row)
        .filter(move |own| Some(*own.1) != dead)
        .map(move |(letter, &target)| (digits(letter), target))
}

/// Writes an automaton whose tracks have these names.
pub fn emit_diagram(dfa: &Dfa, names: &[String], format: AutomatonFormat) -> Result<String> {
    let dead = dfa.dead().filter(|&dead| dead > 0);
    let states = (0..).zip(dfa.rows().zip(dfa.accepting())).filter(|own| Some(own.0) != dead);
    let number = |state: u32| state - u32::from(dead.is_some_and(|dead| dead < state));
    let mut text = String::new();
    if format == AutomatonFormat::Dot {
        let label = format!(
            "digits of {} in {}, the most significant first",
            names.join(", "),
            dfa.numeration()
        );
        _ = writeln!(
            text,
            "digraph law {{\n  label={label:?};\n  rankdir=LR;\n  start [shape=point];\n  start -> 0;"
        );
        for (state, (row, &accepts)) in states {
            _ = writeln!(
                text,
                "  {} [shape={}];",
                number(state),
                if accepts { "doublecircle" } else { "circle" }
            );
            for (target, letters) in
                &edges(dfa, row).sorted_by_key(|own| own.1).chunk_by(|own| own.1)
            {
                let label = letters.map(|own| own.0.iter().join(",")).join("\\n");
                _ = writeln!(
                    text,
                    "  {} -> {} [label=\"{label}\"];",
                    number(state),
                    number(target)
                );
            }
        }
        return Ok(text + "}\n");
    }
    let system = match dfa.numeration().recurrence() {
        [base, 0, 0] => format!("msd_{base}"),
        [1, 1, 0] => "msd_fib".into(),
        [1, 1, 1] => "msd_trib".into(),
        _ => {
            let cause = format!(
                "this automaton reads {}, which Walnut does not have built in",
                dfa.numeration()
            );
            return Err(Error::input(cause).with_help("use --emit dot"));
        }
    };
    _ = writeln!(text, "{}", vec![system; dfa.tracks().len()].join(" "));
    for (state, (row, &accepts)) in states {
        _ = writeln!(text, "\n{} {}", number(state), u8::from(accepts));
        edges(dfa, row).for_each(|(digits, target)| {
            _ = writeln!(text, "{} -> {}", digits.iter().join(" "), number(target))
        });
    }
    Ok(text)
}
