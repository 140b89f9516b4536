//! The verb `law`, and what it answers.

mod code;

use std::time::Duration;

use grundy_core::{Budget, Datum, Quantity, Result};
use grundy_laws::Finding;
use grundy_proofs::Proved;
use grundy_terms::Term;
use num_bigint::BigUint;
use serde::Serialize;

use self::code::Source;
use crate::answers::optional;
use crate::automaton::Automaton;
use crate::certificate::{self, Grounds};
use crate::portfolio::Portfolio;
use crate::reasoning::{Reasoning, reasoning};
use crate::subject::Proving;
use crate::survey::Survey;

/// How long `law` and `check` work if the budget sets no time.
pub const LAW_TIME: Duration = Duration::from_secs(10);

/// What follows the positions that were solved, if more memory would have solved more.
pub(crate) const MEMORY_RAN_OUT: &str = "; then the memory ran out, so allow more with --memory";

/// How sure an answer about a law is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It holds for all sizes.
    Proved,
    /// A conjecture: it holds on every position that was tried, and is not proved.
    Checked,
    /// It is wrong at some position.
    Refuted,
    /// No law was found.
    None,
}

/// The rule behind a game's losing positions, or behind its values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Law {
    /// [`Status::Proved`], [`Status::Checked`] or [`Status::None`].
    pub status: Status,
    /// A Python expression that is true exactly where the player to move loses, or that is the
    /// value. A proved law has none if it is too long to write, or is known only as an automaton.
    pub formula: Option<String>,
    /// One that is true exactly where the game is drawn, if it ever is.
    pub draw_formula: Option<String>,
    /// How many positions were solved.
    pub checked: u64,
    /// The proof, or which positions were solved, in a phrase for people.
    pub why: String,
    /// The least period, where the game has one argument and that has one.
    #[serde(serialize_with = "optional")]
    pub period: Option<BigUint>,
    /// The least argument from which the period holds.
    #[serde(serialize_with = "optional")]
    pub preperiod: Option<BigUint>,
    /// How much the value gains in each period.
    pub saltus: Option<i64>,
    /// A formula for the arguments that the proof of a brute force is limited to, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given: Option<String>,
    /// What kept a rule file's law from a proof.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unproved: Option<String>,
    /// For a law that is only checked, the most items of a collection for which it is proved, whatever
    /// their sizes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proved_up_to: Option<usize>,
    /// A proved law that has no formula. It reads the numbers in the arguments, and for a law of the
    /// values then the value. For a sum of any number of parts, it reads one part and its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub automaton: Option<Automaton>,
    /// Without a formula, what may help a person to find one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clues: Option<Clues>,
    /// For a heap game with no proved period, what its values so far come to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub survey: Option<Survey>,
    /// If it was asked for, the proof as a person would give it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<Reasoning>,
    /// Whether it is about the numbers that a brute force gives. The formula is then the number.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub of_numbers: bool,
    #[serde(skip)]
    source: Source,
    #[serde(skip)]
    certificate: Option<String>,
}

/// What a search saw of a game that it found no formula for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Clues {
    /// The arguments of the first losing positions; for a law of the values, of the first positions.
    pub first: Vec<Vec<Datum>>,
    /// For a law of the values, the values of those.
    pub values: Vec<u64>,
    /// For a law of a brute force's numbers, the numbers of those.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub numbers: Vec<i64>,
    /// How many positions there are up to the size at which all were solved.
    pub positions: u64,
    /// How many of those lose.
    pub losing: u64,
    /// A formula that agrees with every solved position, but is neither proved nor well supported.
    pub guess: Option<String>,
    /// What is true of every solved position, in phrases for people: `the order of a does not matter`.
    pub learnt: Vec<String>,
}

impl Law {
    /// The text of a file that [`verify`](crate::verify) checks, if the law is proved.
    pub fn certificate(&self) -> Option<&str> {
        self.certificate.as_deref()
    }
}

/// The budget, with the default time if it has none.
pub(crate) fn timed(budget: &Budget) -> Budget {
    budget.clear_progress();
    match budget.time_left() {
        Some(_) => budget.clone(),
        None => budget.clone().with_time(LAW_TIME),
    }
}

pub(crate) fn law(
    portfolio: &mut Portfolio,
    quantity: Quantity,
    explains: bool,
    budget: &Budget,
) -> Result<Law> {
    let (Portfolio { opened, proofs, .. }, budget) = (portfolio, &timed(budget));
    let quantity = opened.quantity(quantity, budget)?;
    let of_numbers = quantity == Quantity::Number;
    let Finding {
        law,
        theory,
        theorem,
        unproved,
        proved_up_to,
        best_guess,
        learnt,
        coverage,
        first,
        density,
        lacked_memory,
        survey,
    } = opened.find_law(quantity, Proving::Wanted(proofs.automata(quantity)), budget)?;
    theory.iter().for_each(|theory| proofs.keep(theory.clone()));
    let parameters = opened.game.signature().parameters.clone();
    let written =
        |term: &Option<Term>| term.as_ref().map(|term| grundy_codegen::formula(term, &parameters));
    let grounds = theory.as_ref().map(Grounds::Rules).or(theorem.as_ref().map(Grounds::Theorem));
    let status = match &law {
        _ if grounds.is_some() => Status::Proved,
        Some(_) => Status::Checked,
        None => Status::None,
    };
    let grundy_laws::Law { term, drawn, periodicity } = law.unwrap_or_default();
    let clues = (term.is_none() && coverage.positions > 0).then(|| Clues {
        values: first
            .iter()
            .filter(|_| !of_numbers)
            .filter_map(|&(_, value)| value?.try_into().ok())
            .collect(),
        numbers: first.iter().filter(|_| of_numbers).filter_map(|&(_, number)| number).collect(),
        first: first.into_iter().map(|(arguments, _)| arguments).collect(),
        positions: density.1,
        losing: if of_numbers { 0 } else { density.0 },
        guess: written(&best_guess),
        learnt,
    });
    let (formula, draw_formula) = (written(&term), written(&drawn));
    let named = [(if quantity.is_value() { "value" } else { "losing" }, term), ("drawn", drawn)];
    let functions = named.into_iter().filter_map(|(name, term)| Some((name, term?))).collect();
    let explained = (explains && grounds.is_some())
        .then(|| reasoning(opened, theory.as_ref(), (formula.as_deref(), quantity), budget));
    let (reasoning, strategy) = explained.transpose()?.flatten().unzip();
    let by_automata = theory.as_ref().and_then(Proved::automata);
    let automaton = by_automata.map(|own| match own.automaton(quantity) {
        Some(whole) => (whole.clone(), own.drawn().is_none()),
        None => (own.proof().law.clone(), false),
    });
    let of_parts = by_automata.filter(|own| own.automaton(quantity).is_none());
    let read = of_parts
        .map_or(&parameters, |own| &own.position().parameters)
        .iter()
        .map(|own| own.name.clone());
    let tracks = read
        .chain((quantity.is_value() || of_parts.is_some()).then(|| "the value".into()))
        .collect();
    let is_cut_short = lacked_memory && status == Status::None;
    let stop = if is_cut_short { MEMORY_RAN_OUT } else { "" };
    Ok(Law {
        status,
        checked: coverage.positions,
        why: grounds.as_ref().map_or_else(|| coverage.describe(&parameters) + stop, Grounds::why),
        period: periodicity.map(|known| known.period.into()),
        preperiod: periodicity.map(|known| known.preperiod.into()),
        saltus: periodicity.map(|known| known.saltus),
        unproved: unproved.or(opened.obstacle(budget).map(Into::into)),
        proved_up_to,
        given: grounds.as_ref().and_then(Grounds::given),
        automaton: automaton
            .as_ref()
            .filter(|_| formula.is_none())
            .map(|own| Automaton::of(&own.0)),
        reasoning,
        clues,
        of_numbers,
        survey: survey.as_ref().map(Survey::of),
        certificate: grounds.map(|grounds| {
            certificate::write(
                opened,
                grounds,
                quantity,
                [&formula, &draw_formula].map(Option::as_deref),
            )
        }),
        source: Source {
            functions,
            strategy: strategy.unwrap_or_default(),
            automaton,
            tracks,
            quantity,
            parameters,
            name: opened.title(),
            submission: opened
                .constraints
                .as_ref()
                .filter(|own| own.quantity == quantity)
                .map(|own| own.submission()),
        },
        formula,
        draw_formula,
    })
}
