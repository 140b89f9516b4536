//! Decides the claims of a proof with automata.

use std::fmt;

use grundy_automata::{Decider, Dfa};
use grundy_core::Result;
use grundy_core::logic::{Linear, Prop, Relation, Rewriter, Symbol, Var};
use grundy_core::wording::abridged;
use num_bigint::BigUint;

use crate::claims::{Claims, Statement};

/// Why a proof does not hold, and a position or arguments at which that shows.
#[derive(Clone, Debug)]
pub struct Flaw {
    /// The demand that is not met.
    pub what: String,
    /// The numbers at which it is not.
    pub at: Vec<BigUint>,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers = self.at.iter().map(abridged);
        match Vec::from_iter(numbers).join(", ") {
            numbers if numbers.is_empty() => f.write_str(&self.what),
            numbers => write!(f, "{}, at ({numbers})", self.what),
        }
    }
}

/// An automaton, and what stands for it in a statement: its relation, or else whether it always holds.
type Known = (Dfa, std::result::Result<Relation, bool>);

/// Has the automaton of each relation in some claims.
pub struct Checker<'a> {
    /// What decides them.
    pub decider: &'a mut Decider,
    known: Vec<Known>,
}

impl Rewriter for Checker<'_> {
    fn symbol(&mut self, symbol: &Symbol) -> Option<Linear> {
        Some(Linear::of(symbol.clone()))
    }

    fn prop(&mut self, prop: &Prop) -> Option<Prop> {
        let Prop::Holds(Relation::Defined(number), operands) = prop else { return None };
        Some(match self.known[*number].1 {
            Ok(relation) => Prop::Holds(relation, operands.clone()),
            Err(false) => Prop::Const(false),
            Err(true) => Prop::all(operands.iter().map(|own| Prop::at_most(0.into(), own.clone()))),
        })
    }
}

impl<'a> Checker<'a> {
    /// For claims about a domain, and a law on it.
    pub fn new(decider: &'a mut Decider, domain: &Dfa, law: &Dfa) -> Result<Self> {
        let mut checker = Self { decider, known: Vec::new() };
        [domain, law].into_iter().try_for_each(|dfa| checker.add(dfa.clone()))?;
        Ok(checker)
    }

    fn add(&mut self, dfa: Dfa) -> Result<()> {
        // Only the rule for proper spellings gives states to an automaton that accepts all numbers.
        let is_full = dfa.states() <= dfa.numeration().order().pow(dfa.tracks().len() as u32)
            && dfa.complement(self.decider.budget())?.is_empty();
        let name =
            if is_full || dfa.is_empty() { Err(is_full) } else { Ok(self.decider.define(&dfa)) };
        self.known.push((dfa, name));
        Ok(())
    }

    /// A statement of some claims, as the decider can take it.
    pub fn resolved(&mut self, claims: &Claims<'_>, prop: &Prop) -> Result<Prop> {
        while let Some(Statement { numbers, prop, .. }) =
            claims.definitions.get(self.known.len() - 2)
        {
            let prop = prop.rewritten(self);
            let dfa = self.decider.relation_of(&prop, *numbers)?;
            self.add(dfa)?;
        }
        Ok(prop.rewritten(self))
    }

    /// The automaton of a relation that some claims define.
    pub fn automaton(&mut self, claims: &Claims<'_>, relation: Relation) -> Result<Dfa> {
        let Relation::Defined(number) = relation else {
            unreachable!("claims define their relations")
        };
        self.resolved(claims, &Prop::Const(true))?;
        Ok(self.known[number].0.clone())
    }

    /// Some values of the first variables at which a statement that is resolved holds.
    pub fn example(&mut self, prop: &Prop, numbers: usize) -> Result<Option<Vec<BigUint>>> {
        let found = self.decider.automaton(prop)?;
        if found.is_empty() {
            return Ok(None);
        }
        Ok(found.widened(0..numbers as Var, self.decider.budget())?.shortest())
    }

    /// The first of some claims that does not hold.
    pub fn flaw(&mut self, claims: &Claims<'_>) -> Result<Option<Flaw>> {
        for Statement { text, numbers, prop } in &claims.wrongs {
            let prop = self.resolved(claims, prop)?;
            if let Some(at) = self.example(&prop, *numbers)? {
                return Ok(Some(Flaw { what: text.clone(), at }));
            }
        }
        Ok(None)
    }
}
