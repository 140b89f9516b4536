//! The part of a certificate that says which function of a script is proved, and for which arguments.

use grundy_core::{Budget, Kind, Quantity, Result, Source};
use grundy_rules::{Recurrence, Rules, WideLogic};
use serde::{Deserialize, Serialize};

use crate::open_game::FunctionSource;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a function")]
pub(super) struct StoredFunction {
    name: String,
    arguments: Vec<StoredKind>,
    signed: bool,
    given: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredKind {
    Natural,
    Signed,
    Bool,
    Str,
    Row(Box<Self>),
    Set(Box<Self>),
    Record(Vec<Self>),
}

impl StoredKind {
    fn of(kind: &Kind) -> Self {
        match kind {
            Kind::Natural | Kind::Pool => Self::Natural,
            Kind::Signed => Self::Signed,
            Kind::Bool => Self::Bool,
            Kind::Str => Self::Str,
            Kind::Bag => Self::Row(Self::Natural.into()),
            Kind::Row(item) => Self::Row(Self::of(item).into()),
            Kind::Set(item) => Self::Set(Self::of(item).into()),
            Kind::Record(fields) => Self::Record(fields.iter().map(Self::of).collect()),
        }
    }

    fn kind(&self) -> Kind {
        match self {
            Self::Natural => Kind::Natural,
            Self::Signed => Kind::Signed,
            Self::Bool => Kind::Bool,
            Self::Str => Kind::Str,
            Self::Row(item) => Kind::Row(item.kind().into()),
            Self::Set(item) => Kind::Set(item.kind().into()),
            Self::Record(fields) => Kind::Record(fields.iter().map(Self::kind).collect()),
        }
    }
}

impl StoredFunction {
    pub(super) fn of(source: &FunctionSource, recurrence: &Recurrence) -> Self {
        let arguments =
            source.rules.arguments().iter().map(|own| StoredKind::of(&own.kind)).collect();
        Self {
            name: source.name.clone(),
            arguments,
            signed: recurrence.is_signed,
            given: recurrence.given.clone(),
        }
    }

    /// What a proof of it shows.
    pub(super) fn theorem(&self, formula: Option<&str>, quantity: Quantity) -> String {
        let (name, given) = (
            &self.name,
            self.given.as_ref().map_or(String::new(), |given| format!("where {given}, ")),
        );
        match (formula, quantity.is_value()) {
            (Some(formula), false) => {
                format!("{given}`{name}` says that the player to move loses exactly when {formula}")
            }
            (Some(formula), true) => format!("{given}`{name}` returns {formula}"),
            (None, _) => format!("{given}its law gives what the recursion in `{name}` returns"),
        }
    }

    /// The function as logic. It is compiled as a rule file is, and no program is run.
    pub(super) fn logic(&self, script: Source, budget: &Budget) -> Result<WideLogic> {
        let kinds = Vec::from_iter(self.arguments.iter().map(StoredKind::kind));
        Rules::of_function(script, &self.name, &kinds, budget)?.recurrence(
            self.signed,
            self.given.as_deref(),
            budget,
        )
    }
}
