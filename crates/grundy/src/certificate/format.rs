//! The format of a certificate, which `docs/proofs.md` describes.

use grundy_automata::{Dfa, Numeration};
use grundy_core::{Budget, Convention, Error, Quantity, Result, Source};
use grundy_proofs::{Measure, Proof, Proved};
use grundy_rules::MAX_BYTES;
use serde::{Deserialize, Serialize};

use super::damage::{damaged, malformed};
use super::smt::StoredSmt;
use crate::Automaton;
use crate::file_kind::CERTIFICATE_FORMAT as FORMAT;
use crate::open_game::{OpenGame, RuleSource};

/// The latest version. A certificate has the earliest that can hold its proof.
const VERSION: u32 = 2;
/// The most numbers that an automaton reads.
const MAX_NUMBERS: usize = 9;
/// An [`Automaton`] in a file. An answer may gain a key without a new version of the format.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an automaton")]
pub(super) struct Stored {
    recurrence: [u32; 2],
    numbers: usize,
    accepting: Vec<bool>,
    transitions: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Claim {
    Losing,
    Values,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Rank {
    Sum { weights: Vec<i64>, constant: i64 },
    Largest,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    format: String,
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rules: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) constants: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) game: Option<String>,
    pub(super) misere: bool,
    pub(super) claim: Claim,
    pub(super) formula: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) theorem: Option<Evidence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) ranking: Option<Vec<Rank>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) domain: Option<Stored>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) law: Option<Stored>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) smt: Option<StoredSmt>,
}

/// What a built-in game's theorem rests on. The numbers are decimal strings.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Evidence {
    preperiod: Option<String>,
    period: Option<String>,
}

/// What proves a law.
pub(crate) enum Grounds<'a> {
    Rules(&'a Proved),
    Theorem(&'a grundy_search::Theorem),
}

impl Grounds<'_> {
    /// The proof in a phrase.
    pub(crate) fn why(&self) -> String {
        match self {
            Self::Rules(theory) => grundy_laws::describe(theory),
            Self::Theorem(theorem) => theorem.why.clone(),
        }
    }
}

impl From<Quantity> for Claim {
    fn from(quantity: Quantity) -> Self {
        if quantity.is_value() { Self::Values } else { Self::Losing }
    }
}

impl From<Claim> for Quantity {
    fn from(claim: Claim) -> Self {
        Self::value_if(claim == Claim::Values)
    }
}

impl File {
    /// The game of its `rules`.
    pub(super) fn open_rules(&self, budget: &Budget) -> Result<OpenGame> {
        let rules = self.rules.clone().filter(|rules| rules.len() <= MAX_BYTES);
        let rules = rules.ok_or_else(|| damaged("its rules are missing, or too long"))?;
        OpenGame::rule_file(
            Source::file("rules", rules),
            &self.constants,
            self.convention(),
            budget,
        )
    }

    pub(super) fn convention(&self) -> Convention {
        if self.misere { Convention::Misere } else { Convention::Normal }
    }
}

impl Stored {
    fn of(dfa: &Dfa) -> Self {
        let Automaton { recurrence, numbers, accepting, transitions } = Automaton::of(dfa);
        Self { recurrence, numbers, accepting, transitions }
    }

    pub(super) fn read(&self, key: &str, budget: &Budget) -> Result<Option<Dfa>> {
        let numeration = Numeration::new(self.recurrence[0], self.recurrence[1])
            .filter(|_| self.numbers <= MAX_NUMBERS);
        let numeration = numeration.ok_or_else(|| {
            damaged(format!("`{key}` has a numeration or a count of numbers that is not known"))
        })?;
        let letters = (numeration.radix() as usize).pow(self.numbers as u32);
        let is_row = |row: &Vec<u32>| {
            row.len() == letters && row.iter().all(|&state| (state as usize) < self.accepting.len())
        };
        if self.accepting.is_empty()
            || self.transitions.len() != self.accepting.len()
            || !self.transitions.iter().all(is_row)
        {
            return Err(damaged(format!(
                "`{key}` does not have one state for each state and letter"
            )));
        }
        Dfa::from_table(numeration, self.numbers, &self.transitions, &self.accepting, budget)
    }
}

impl Evidence {
    pub(super) fn of(theorem: &grundy_search::Theorem) -> Self {
        let known = theorem.periodicity;
        Self {
            preperiod: known.map(|known| known.preperiod.to_string()),
            period: known.map(|known| known.period.to_string()),
        }
    }
}

/// The text of the certificate for a law, which `formula` states if there is one.
pub(crate) fn write(
    opened: &OpenGame,
    grounds: Grounds<'_>,
    quantity: Quantity,
    formula: Option<&str>,
) -> String {
    let mut file = File {
        format: FORMAT.into(),
        version: 1,
        rules: None,
        constants: Vec::new(),
        game: None,
        misere: opened.convention.is_misere(),
        claim: quantity.into(),
        formula: formula.map(Into::into),
        theorem: None,
        ranking: None,
        domain: None,
        law: None,
        smt: None,
    };
    if let (Grounds::Rules(_), Some(RuleSource { text, constants, .. })) =
        (&grounds, &opened.rule_source)
    {
        (file.rules, file.constants) = (Some(text.clone()), constants.clone());
    }
    match grounds {
        Grounds::Rules(Proved::Smt(theory)) => {
            (file.version, file.smt) = (2, Some(StoredSmt::of(theory)))
        }
        Grounds::Theorem(theorem) => {
            (file.game, file.theorem) = (Some(theorem.game.clone()), Some(Evidence::of(theorem)))
        }
        Grounds::Rules(Proved::Automata(theory)) => {
            let Proof { domain, law, ranking } = theory.proof();
            let rank = |measure: &Measure| match measure.clone() {
                Measure::Weighted(weights, constant) => Rank::Sum { weights, constant },
                Measure::Largest => Rank::Largest,
            };
            (file.ranking, file.domain, file.law) = (
                Some(ranking.iter().map(rank).collect()),
                Some(Stored::of(domain)),
                Some(Stored::of(law)),
            );
        }
    }
    serde_json::to_string(&file).unwrap_or_default() + "\n"
}

pub(super) fn parse(text: &str) -> Result<File> {
    #[derive(Deserialize)]
    struct Header {
        format: String,
        version: u64,
    }
    let header: Header = serde_json::from_str(text).map_err(malformed)?;
    if header.format != FORMAT {
        return Err(damaged(format!("its `format` is not \"{FORMAT}\"")));
    } else if !(1..=VERSION.into()).contains(&header.version) {
        let cause = format!(
            "this certificate has version {}, and this grundy reads versions 1 to {VERSION}",
            header.version
        );
        return Err(Error::input(cause)
            .with_help("verify it with the grundy that wrote it, or a later one"));
    }
    match serde_json::from_str(text).map_err(malformed)? {
        File { version: 1, smt: Some(_), .. } => Err(damaged("version 1 has no `smt`")),
        file => Ok(file),
    }
}
