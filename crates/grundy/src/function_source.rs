//! A brute force that compiles, as the subject of a proof.

use std::sync::Arc;

use grundy_core::{Budget, Kind, Parameter};
use grundy_laws::Provable;
use grundy_rules::Rules;

use crate::open_game::OpenGame;

/// What a proof of a function is about.
#[derive(Clone)]
pub(crate) struct FunctionSource {
    /// Its script, and its name there.
    pub(crate) text: String,
    pub(crate) name: String,
    pub(crate) rules: Arc<Rules>,
    /// As in [`Provable`].
    pub(crate) givens: Vec<Option<String>>,
    /// The kinds that it was read for.
    kinds: Vec<Kind>,
}

impl FunctionSource {
    pub(crate) fn provable(&self) -> Provable<'_> {
        Provable { givens: &self.givens, ..Provable::of(&self.rules) }
    }
}

/// Nothing says whether a bare function is meant for 0, or for an empty row.
fn usual(Parameter { name, kind, .. }: &Parameter) -> Vec<String> {
    let item = if name == "x" { "item" } else { "x" };
    let is_of_naturals = kind.item() == Some(&Kind::Natural);
    match kind {
        Kind::Natural => vec![format!("{name} >= 1")],
        _ if *kind != Kind::Str && kind.item().is_none() => Vec::new(),
        _ => [format!("len({name}) >= 1")]
            .into_iter()
            .chain(is_of_naturals.then(|| format!("all({item} >= 1 for {item} in {name})")))
            .collect(),
    }
}

impl OpenGame {
    /// The function, if the game is one that compiles for the kinds that its arguments now have.
    pub(crate) fn function(&mut self, budget: &Budget) -> Option<&FunctionSource> {
        self.game.program()?;
        let kinds =
            Vec::from_iter(self.game.signature().parameters.iter().map(|own| own.kind.clone()));
        if self.function.as_ref().is_none_or(|own| own.kinds != kinds) {
            self.function = None;
            let (source, name) = self.game.program()?.code(budget)?;
            let (text, name) = (source.text().to_owned(), name.to_owned());
            let rules = Arc::new(Rules::of_function(source, &name, &kinds, budget).ok()?);
            let conditions = match &self.constraints {
                Some(own) => own.problem.layout.granted(rules.arguments()),
                None => rules.arguments().iter().flat_map(usual).collect(),
            };
            let mut givens = vec![Some(conditions.join(" and ")).filter(|own| !own.is_empty())];
            givens.extend((self.constraints.is_none() && !conditions.is_empty()).then_some(None));
            self.function = Some(FunctionSource { text, name, rules, givens, kinds });
        }
        self.function.as_ref()
    }

    /// What keeps every law of it from a proof, if that is known beforehand.
    pub(crate) fn obstacle(&mut self, budget: &Budget) -> Option<&'static str> {
        self.obstacle.filter(|_| self.function(budget).is_none())
    }
}
