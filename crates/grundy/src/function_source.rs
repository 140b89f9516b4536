//! A brute force that compiles, as the subject of a proof.

use std::sync::Arc;
use std::time::Duration;

use grundy_core::{Budget, Datum, Kind, Parameter};
use grundy_rules::Rules;

use crate::open_game::{FunctionSource, OpenGame};
use crate::program::example;

/// What one call may take that shows whether a function is meant for 0.
const TRIAL: Duration = Duration::from_millis(300);

/// Each way for an argument to be 0, empty or to have a 0, with the condition that rules it out.
fn degenerate(Parameter { name, kind, .. }: &Parameter) -> Vec<(Datum, String)> {
    let item = if name == "x" { "item" } else { "x" };
    let empty = |value| (value, format!("len({name}) >= 1"));
    match (kind, kind.item()) {
        (Kind::Natural, _) => vec![(0u64.into(), format!("{name} >= 1"))],
        (Kind::Str, _) => vec![empty(Datum::Str(String::new()))],
        (_, Some(Kind::Natural)) => {
            let with_zero = [0u64, 1].map(Datum::from).into_iter().collect();
            vec![
                empty(Datum::List(Vec::new())),
                (with_zero, format!("all({item} >= 1 for {item} in {name})")),
            ]
        }
        (_, Some(_)) => vec![empty(Datum::List(Vec::new()))],
        _ => Vec::new(),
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
            self.function = Some(FunctionSource { text, name, rules, given: None, kinds });
        }
        self.function.as_ref()
    }

    /// The same, ready for a proof. That covers all the arguments, apart from those outside a problem's ranges,
    /// or else such as 0 where the function is seen to fail.
    pub(crate) fn function_to_prove(&mut self, budget: &Budget) -> Option<FunctionSource> {
        let FunctionSource { rules, given, .. } = self.function(budget)?.clone();
        if given.is_none() {
            let conditions = match &self.constraints {
                Some(own) => own.problem.layout.granted(rules.arguments()),
                None => self.needed_conditions(rules.arguments(), budget),
            };
            // A trial that was cut short with the whole question says nothing of the function.
            budget.check().ok()?;
            self.function.as_mut()?.given = Some(conditions.join(" and "));
        }
        self.function.clone()
    }

    fn needed_conditions(&mut self, parameters: &[Parameter], budget: &Budget) -> Vec<String> {
        let letter = self.game.signature().alphabet[0];
        let mut fails = |place: usize, value: &Datum, size: u64| {
            let mut arguments =
                Vec::from_iter(parameters.iter().map(|own| example(&own.kind, size, letter)));
            arguments[place] = value.clone();
            let trial = budget.portion(u64::MAX, TRIAL);
            self.game.program().is_some_and(|own| {
                own.answer_each(&[arguments], &trial, &mut |_, _| Ok(())).is_err()
            })
        };
        let ways = parameters
            .iter()
            .enumerate()
            .flat_map(|(place, own)| degenerate(own).into_iter().map(move |way| (place, way)));
        ways.filter(|(place, way)| (1..=3).any(|size| fails(*place, &way.0, size)))
            .map(|own| own.1.1)
            .collect()
    }

    /// What keeps every law of it from a proof, if that is known beforehand.
    pub(crate) fn obstacle(&mut self, budget: &Budget) -> Option<&'static str> {
        self.obstacle.filter(|_| self.function(budget).is_none())
    }
}
