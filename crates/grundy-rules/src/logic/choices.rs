//! Runs a loop of the prelude that has a round for each way to choose some numbers, such as the shares
//! of `distributions`. Each number is a counter of its own.

use std::rc::Rc;

use grundy_core::logic::{Linear, Prop};

use super::refusal::{Cause, Loop, Result, Stop};
use super::run::Runner;
use super::state::{Blame, State, Value};
use crate::ir::{Cycle, Stmt};

impl Runner<'_> {
    /// Any natural below `count`.
    pub(super) fn choose(&mut self, count: &Linear, state: &mut State) -> Result<Linear> {
        if !self.may_choose {
            return Err(self.refuse(Cause::VaryingArgument));
        }
        let var = self.fresh();
        state.choices.push((var, count.clone()));
        state.facts.push(Rc::new(Prop::less(Linear::var(var), count.clone())));
        Ok(Linear::var(var))
    }

    /// Runs the body once, for all choices. That is exact if no round can affect another.
    pub(super) fn each_choice(
        &mut self,
        whole: &Stmt,
        cycle: &Cycle,
        mut state: State,
    ) -> Result<State> {
        let (kind, at) = (Loop::Over, self.written(whole, cycle).1);
        for &(var, _) in self.uses(whole).iter() {
            state.vars[var] = Value::Lost(Blame(Some((kind, at))));
        }
        let (frozen, mut left) = (self.frozen.replace((kind, at, state.heap.len())), Vec::new());
        let may_choose = std::mem::replace(&mut self.may_choose, true);
        let ends = self.block(&cycle.body, state.clone(), &mut left);
        (self.frozen, self.may_choose) = (frozen, may_choose);
        for mut end in ends? {
            end.choices.clone_from(&state.choices);
            if !end.has_put_the_same(&state) || end.writes != state.writes {
                return Err(Stop::Refused(Cause::CollectionInLoop(kind), at));
            }
        }
        if left.is_empty() { Ok(state) } else { Err(Stop::Refused(Cause::ValueOfLoop(kind), at)) }
    }
}
