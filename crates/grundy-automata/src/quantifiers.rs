//! Conjunctions under an existential quantifier: where most of the time goes.
//!
//! A variable that an equation determines is substituted. The others are projected one at a time,
//! each from the product of only those parts that mention it.

use grundy_core::Result;
use grundy_core::logic::{Linear, Prop, Relation, Symbol, Var};
use itertools::Itertools;
use num_traits::{One, Signed};

use crate::{Decider, Dfa, Join, Solutions};

/// A conjunction in which each relation has different plain variables for its operands.
struct Conjunction {
    bound: Vec<Var>,
    relations: Vec<(Relation, Vec<Var>)>,
    others: Vec<Prop>,
    /// The variables that were substituted, in order, with their values.
    solved: Vec<(Var, Linear)>,
}

impl Conjunction {
    fn add(&mut self, prop: Prop) {
        match prop {
            Prop::And(all) => self.others.extend(all),
            Prop::Const(true) => {}
            other => self.others.push(other),
        }
    }

    /// A bound variable that is in no relation, and what an equation says that it is.
    fn determined(&self) -> Option<(Var, Linear)> {
        let equations = self
            .others
            .iter()
            .filter_map(|prop| if let Prop::Zero(number) = prop { Some(number) } else { None });
        let choices = equations.flat_map(|number| {
            number.terms().iter().map(move |(symbol, factor)| (number, symbol, factor))
        });
        let solutions = choices.filter_map(|(number, symbol, factor)| {
            let Symbol::Var(var) = *symbol else { return None };
            let is_free_to_go = self.bound.contains(&var)
                && !self.relations.iter().any(|(_, vars)| vars.contains(&var));
            let rest = is_free_to_go.then(|| number.replacing(symbol, &0.into()))?;
            (!rest.mentions(var))
                .then(|| ((factor.abs(), rest.size()), var, rest.scaled(&(-1).into(), factor)))
        });
        solutions.min_by(|a, b| a.0.cmp(&b.0)).map(|(_, var, value)| (var, value))
    }
}

impl Decider {
    fn conjunction(&mut self, vars: &[Var], body: &Prop) -> Conjunction {
        let mut all = Conjunction {
            bound: vars.to_vec(),
            relations: Vec::new(),
            others: Vec::new(),
            solved: Vec::new(),
        };
        for part in if let Prop::And(parts) = body { parts } else { std::slice::from_ref(body) } {
            let Prop::Holds(relation, operands) = part else {
                all.add(part.clone());
                continue;
            };
            let mut names = Vec::new();
            for operand in operands {
                names.push(match operand.lone() {
                    Some(Symbol::Var(var)) if !names.contains(var) => *var,
                    _ => {
                        let name = self.fresh();
                        all.bound.push(name);
                        all.add(Prop::equal(Linear::var(name), operand.clone()));
                        name
                    }
                });
            }
            all.relations.push((*relation, names));
        }
        while let Some((var, value)) = all.determined() {
            for prop in std::mem::take(&mut all.others) {
                all.add(prop.substituted(var, &value));
            }
            // Where these fail, the rest may speak of a fraction or a negative number, to no effect.
            all.add(Prop::at_most(0.into(), value.clone()));
            all.add(Prop::divisible(&value, &One::one()));
            all.bound.retain(|&other| other != var);
            all.solved.push((var, value));
        }
        all.others.sort_unstable();
        all.others.dedup();
        all
    }

    /// The automaton of each part, or `None` if one never holds.
    fn factors(&mut self, all: &Conjunction) -> Result<Option<Vec<Dfa>>> {
        let mut factors = Vec::new();
        for prop in &all.others {
            factors.push(self.automaton(prop)?);
            if factors.last().is_some_and(Dfa::is_empty) {
                return Ok(None);
            }
        }
        for (relation, vars) in &all.relations {
            factors.push(self.applied(*relation, vars)?);
        }
        Ok(Some(factors))
    }

    pub(crate) fn exists(&mut self, vars: &[Var], body: &Prop) -> Result<Dfa> {
        if let Prop::Or(any) = body {
            return self.automaton(&Prop::any(
                any.iter().map(|part| part.clone().for_some(vars.iter().copied())),
            ));
        }
        let all = self.conjunction(vars, body);
        let Some(mut factors) = self.factors(&all)? else {
            return self.automaton(&Prop::Const(false));
        };
        loop {
            let around = |var: &Var| {
                let parts = factors.iter().filter(|dfa| dfa.tracks.contains(var));
                let tracks = parts.flat_map(Dfa::tracks).copied().sorted().dedup().collect_vec();
                (!tracks.is_empty()).then_some((*var, tracks))
            };
            let Some((var, tracks)) =
                all.bound.iter().filter_map(around).min_by_key(|(_, tracks)| tracks.len())
            else {
                return self.joined(Join::And, factors);
            };
            // A part on other variables stays out, unless it only narrows bound ones that are here.
            let belongs = |dfa: &mut Dfa| {
                dfa.tracks.contains(&var)
                    || dfa.tracks.iter().all(|track| tracks.contains(track))
                        && dfa.tracks.iter().any(|track| all.bound.contains(track))
            };
            let chosen = factors.extract_if(.., belongs).collect();
            let rest = self.joined(Join::And, chosen)?.projected(var, &self.budget)?;
            if rest.is_empty() {
                return self.automaton(&Prop::Const(false));
            }
            factors.push(rest);
        }
    }

    /// Prepares a statement for questions that give the values of its first `given` variables.
    pub fn solutions(&mut self, prop: &Prop, given: usize) -> Result<Solutions> {
        let unknown: Vec<Var> =
            prop.free_vars().into_iter().filter(|&var| var as usize >= given).collect();
        let all = self.conjunction(&unknown, prop);
        let relation = match self.factors(&all)? {
            Some(factors) => self.joined(Join::And, factors)?,
            None => self.automaton(&Prop::Const(false))?,
        };
        Ok(Solutions { relation, unknown: [unknown, all.bound].concat(), solved: all.solved })
    }
}
