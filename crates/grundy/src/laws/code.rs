//! A law as code, or as a drawing of its automaton.

use grundy_automata::Dfa;
use grundy_codegen::{AutomatonFormat, Code, Language};
use grundy_core::wording::counted;
use grundy_core::{Budget, Convention, Kind, Parameter, Quantity};
use grundy_problems::Submission;
use grundy_rules::{RuleFile, with_stack};
use grundy_terms::Term;

use super::{LAW_TIME, Law, Status};
use crate::Error;
use crate::reasoning::Strategy;

/// The memory for making an automaton of a formula.
const MEMORY: usize = 256 << 20;

/// What exported code is made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Source {
    pub(super) functions: Vec<(&'static str, Term)>,
    pub(super) strategy: Strategy,
    /// The proof's own automaton, and whether that is the whole law of the arguments.
    pub(super) automaton: Option<(Dfa, bool)>,
    pub(super) quantity: Quantity,
    pub(super) parameters: Vec<Parameter>,
    /// What the automaton reads.
    pub(super) tracks: Vec<String>,
    pub(super) name: String,
    /// The problem whose output it gives, if there is one.
    pub(super) submission: Option<Submission>,
}

fn has_signs(kind: &Kind) -> bool {
    *kind == Kind::Signed || matches!(kind, Kind::Record(fields) if fields.iter().any(has_signs))
}

impl Law {
    /// Source code that stands alone and defines `losing`, and `drawn` if the game has draws, or
    /// `value`. It is exact for arguments up to 10^18.
    ///
    /// After [`LawOptions::explain`](crate::LawOptions::explain) it has the strategy too, if play starts at the arguments.
    /// For a problem file it is a whole submission, which is exact for all that the ranges allow.
    pub fn emit(&self, language: Language) -> std::result::Result<String, Error> {
        let Source {
            functions, strategy, automaton, quantity, parameters, name, submission, ..
        } = &self.source;
        let name = name.replace('\n', "\\n");
        let subject = match quantity {
            _ if submission.is_some() => "The answer to",
            Quantity::Outcome => "Whether the player to move loses",
            Quantity::Value => "The Grundy value of",
            Quantity::Number => "The number from",
        };
        let mut about = match self.status {
            Status::Proved => format!("{subject} {name}.\nProved: {}.", self.why),
            _ => format!(
                "Conjecture, not proved: {} {name}.\nTested on {}: {}.",
                subject[..1].to_lowercase() + &subject[1..],
                counted(self.checked, "position"),
                self.why
            ),
        };
        let mut functions: Vec<_> = functions.iter().map(|(name, term)| (*name, term)).collect();
        if !functions.is_empty() && !strategy.is_empty() && submission.is_none() {
            functions.extend(strategy.iter().map(|(name, term)| (name.as_str(), term)));
            about += match strategy[0].0.starts_with("next") {
                true => {
                    "\nWhere the player to move wins and the game is not over, the functions next_... give the position\nthat a winning move leaves."
                }
                false => {
                    "\nWhere the player to move wins and the game is not over, the functions move_... give the line of a\nwinning move in the rules, and the numbers that `solve` shows with it, in their order."
                }
            };
        }
        // A table in code reads naturals, and tells only losses from wins.
        let automaton = automaton
            .as_ref()
            .filter(|own| own.1 && !parameters.iter().any(|own| has_signs(&own.kind)))
            .map(|own| &own.0);
        let refuse = |cause, help| Err(grundy_core::Error::input(cause).with_help(help));
        let limit = submission.as_ref().map(|own| own.problem.layout.largest());
        let code = match automaton {
            _ if !functions.is_empty() => {
                grundy_codegen::emit_within(&functions, parameters, limit, &about, language)
            }
            Some(_)
                if language != Language::Python
                    && limit.is_some_and(|limit| limit >= 2f64.powi(63)) =>
            {
                refuse(
                    "this law is exported only for numbers of up to 63 bits",
                    "use --emit python",
                )
            }
            Some(automaton) => {
                grundy_codegen::emit_automaton(automaton, parameters, &about, language).map(
                    |text| Code { text, has_wide_result: quantity.is_value(), has_draws: false },
                )
            }
            None if self.status == Status::None => {
                refuse("there is no law to export", "`grundy law` shows what it found")
            }
            None if self.period.is_some() => refuse(
                "this law's period is too long to export as a formula",
                "`grundy table --format bfile` lists one period, and `grundy solve --batch` answers from it",
            ),
            None => refuse(
                "this law has no form that can be exported",
                "`grundy solve --batch` answers from it",
            ),
        };
        code.and_then(|code| match submission {
            Some(submission) => submission.around(&code, language),
            None => Ok(code.text),
        })
        .map_err(Error)
    }

    /// The automaton of a proved law, for Graphviz or for Walnut. It reads the numbers in the arguments, and
    /// for a law of the values then the value. For a sum of any number of parts, it reads one part and its value.
    pub fn emit_automaton(&self, format: AutomatonFormat) -> Result<String, Error> {
        let Source { automaton, quantity, parameters, tracks, .. } = &self.source;
        let refuse = |cause: String| {
            grundy_core::Error::input(cause).with_help("--emit python gives the formula as code")
        };
        let of_formula = || {
            let text = self.formula.as_ref().filter(|_| self.status == Status::Proved);
            let text = text.ok_or_else(|| refuse("only a proved law has an automaton".into()))?;
            let budget = &Budget::new(MEMORY).with_time(LAW_TIME);
            let formula = RuleFile::empty().formula(
                text,
                parameters,
                *quantity,
                Convention::Normal,
                budget,
            )?;
            with_stack(|| grundy_proofs::automaton_of(&formula, parameters, budget))
                .map_err(|error| refuse(format!("this law has no automaton: {}", error.headline())))
        };
        let dfa = automaton.as_ref().map_or_else(of_formula, |own| Ok(own.0.clone()));
        dfa.and_then(|dfa| grundy_codegen::emit_diagram(&dfa, tracks, format)).map_err(Error)
    }
}
