//! Puts a law into a function's own recurrence.
//!
//! Let each call be made in the domain, at a position that is lower in the ranking. By induction the
//! function then returns what the law says at each of its calls, in their order. So if its body gives the
//! law too when each call does, the law is its result on the whole domain.

use std::collections::HashMap;

use grundy_core::logic::{Filled, Fold, FoldKind, Function, Linear, Prop, Rewriter, Symbol, Var};
use grundy_rules::{Call, Clause, Failure, Shape, WideLogic};

use super::parts::Part;
use crate::syntax::TARGET;

/// The variables for the results of loops and for their deciding rounds start here.
const FIRST_UNKNOWN: Var = 1 << 24;

/// Whether it depends on what a call gives.
pub fn has_calls(number: &Linear) -> bool {
    number.has(|own| matches!(own, Function::Call(..)))
}

/// Puts a law in place of each call.
pub(super) struct Answered<'a> {
    calls: &'a [Call],
    shape: &'a Shape,
    law: &'a Linear,
    /// Whether the law has had a meaning at each so far.
    pub(super) is_whole: bool,
}

impl<'a> Answered<'a> {
    pub(super) fn new(logic: &'a WideLogic, law: &'a Linear) -> Self {
        let calls = logic.recurrence.as_ref().map_or(&[][..], |own| &own.calls);
        Self { calls, shape: &logic.position, law, is_whole: true }
    }
}

/// A condition with less to it: it no longer asks whether an earlier round has left the loop.
fn weaker(when: &Prop) -> Prop {
    let is_of_a_loop =
        |own: &Function| matches!(own, Function::Fold(_)) && has_calls(&own.clone().value());
    let is_plain = |own: &&Prop| !own.all_numbers().iter().any(|number| number.has(is_of_a_loop));
    Prop::all(when.conjuncts().iter().filter(is_plain).cloned())
}

impl Rewriter for Answered<'_> {
    fn symbol(&mut self, symbol: &Symbol) -> Option<Linear> {
        let Function::Call(call, operands) = symbol.function()? else { return None };
        let Call { rounds, numbers, rows } = &self.calls[*call as usize];
        let [operands, numbers] = [operands, numbers]
            .map(|all| Vec::from_iter(all.iter().map(|own| own.rewritten(self))));
        let rows = Vec::from_iter(rows.iter().map(|row| row.rewritten(self)));
        let result = Part::new(self.shape, &numbers, &rows).number(self.law);
        self.is_whole &= result.is_some();
        Some(result.unwrap_or_else(|| 0.into()).rewritten(&mut Filled(rounds, &operands)))
    }
}

/// A function's clauses and failures, where each call gives what a law says. They may have more calls
/// than it makes. `None` if the law reads the order of a row that is sorted or filtered for a call.
pub fn with_law(logic: &WideLogic, law: &Linear) -> Option<WideLogic> {
    let (mut answered, mut changed) = (Answered::new(logic, law), logic.clone());
    for clause in changed.starts.iter_mut().chain(&mut changed.moves) {
        clause.when = weaker(&clause.when);
        *clause = Clause::rewritten(clause, &mut answered);
    }
    for Failure { when, .. } in changed.opening_failures.iter_mut().chain(&mut changed.failures) {
        *when = when.rewritten(&mut answered);
    }
    answered.is_whole.then_some(changed)
}

/// Puts a variable in place of each loop over calls that looks for some round or for the best, and notes
/// what is true of it. The law in each round that is named then gets all the facts of its own.
pub(super) struct Unknowns<'a> {
    rounds: &'a [Vec<Linear>],
    /// The round of each loop around.
    outer: Vec<Linear>,
    known: HashMap<Symbol, Linear>,
    next: Var,
    pub(super) facts: Vec<Prop>,
}

impl<'a> Unknowns<'a> {
    pub(super) fn new(rounds: &'a [Vec<Linear>]) -> Self {
        Self {
            rounds,
            outer: Vec::new(),
            known: HashMap::new(),
            next: FIRST_UNKNOWN,
            facts: Vec::new(),
        }
    }

    fn fresh(&mut self) -> Linear {
        self.next += 1;
        Linear::var(self.next)
    }

    /// That a round takes place and passes the loop's test, and its number.
    fn round(&mut self, fold: &Fold, span: &Linear, round: &Linear) -> (Prop, Linear) {
        let (test, body) = fold.at_index(round);
        self.outer.push(round.clone());
        let (test, body) = (test.rewritten(self), body.rewritten(self));
        self.outer.pop();
        (
            Prop::all([
                Prop::at_most(0.into(), round.clone()),
                Prop::less(round.clone(), span.clone()),
                test,
            ]),
            body,
        )
    }

    fn result_of(&mut self, fold: &Fold) -> Linear {
        let (kind, span, some) = (fold.kind(), fold.span().rewritten(self), self.fresh());
        let own = match kind {
            FoldKind::First => some.clone(),
            FoldKind::Sum => self.fresh(),
            _ => self.fresh() - self.fresh(),
        };
        let (is_there, number) = self.round(fold, &span, &some);
        let is_zero = Prop::equal(own.clone(), 0.into());
        let explained = match kind {
            FoldKind::First => {
                Prop::any([is_there, Prop::equal(own.clone(), span.clone().natural())])
            }
            FoldKind::Sum => {
                Prop::any([is_zero, Prop::all([is_there, Prop::less(0.into(), number)])])
            }
            _ => {
                let count = Linear::count(fold.span().clone(), |index| fold.at_index(&index).0)
                    .rewritten(self);
                Prop::choice(
                    Prop::less(0.into(), count),
                    Prop::all([is_there, Prop::equal(own.clone(), number)]),
                    is_zero,
                )
            }
        };
        self.facts.push(explained);
        let around = self.outer.last().cloned().unwrap_or_else(|| 0.into());
        for round in self.rounds.get(self.outer.len()).into_iter().flatten() {
            let round = round.substituted(TARGET, &around);
            let (is_there, number) = self.round(fold, &span, &round);
            self.facts.push(is_there.implies(match kind {
                FoldKind::First => Prop::at_most(own.clone(), round),
                FoldKind::Least => Prop::at_most(own.clone(), number),
                _ => Prop::at_most(number, own.clone()),
            }));
        }
        own
    }
}

impl Rewriter for Unknowns<'_> {
    fn symbol(&mut self, symbol: &Symbol) -> Option<Linear> {
        let (Function::Fold(fold), own) = (symbol.function()?, Linear::of(symbol.clone())) else {
            return None;
        };
        let is_a_total =
            fold.kind() == FoldKind::Xor || fold.kind() == FoldKind::Sum && !own.is_natural();
        if is_a_total || !has_calls(&own) {
            return Some(own);
        } else if !self.known.contains_key(symbol) {
            let result = self.result_of(fold);
            self.known.insert(symbol.clone(), result);
        }
        self.known.get(symbol).cloned()
    }
}
