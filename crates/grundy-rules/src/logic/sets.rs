//! Sets whose members vary, in the wider reading. Each is a row, which keeps a member as often as it
//! is added. Only what goes through the set drops the repeats, since `in` is far plainer with them.

use std::rc::Rc;

use grundy_core::logic::{INDEX, Linear, Order, Prop, Row};

use super::refusal::{Cause, Result};
use super::run::Runner;
use super::state::{Buffer, Form, State, Value};
use crate::ir::{Action, FunctionId, Operand, Ty};

/// Whether values of a type are equal exactly if their words are.
fn is_plain(ty: &Ty) -> bool {
    ty.is_int() || *ty == Ty::Character || matches!(ty, Ty::Record(all) if all.iter().all(is_plain))
}

fn has_plain_members(set: &Ty, width: usize) -> bool {
    width > 0 && set.item().is_some_and(|item| is_plain(item) && item.width() == width)
}

impl Runner<'_> {
    pub(super) fn without_repeats(&self, row: &Row) -> Row {
        let index = Linear::var(INDEX);
        let mut given = self
            .shape_of(self.entry)
            .rows()
            .filter(|own| row.fields == [index.item_of(own.1.start)]);
        let order = given.next().map_or(Order::Any, |own| own.2);
        if order == Order::Strict {
            return row.clone();
        } else if order == Order::Rising && row.is_indexed() {
            let before = row.item(&(index.clone() - 1.into())).remove(0);
            let is_first = Prop::equal(index, 0.into());
            let is_kept = Prop::any([is_first, !Prop::equal(before, row.fields[0].clone())]);
            return Row { is_kept, ..row.clone() };
        }
        let is_new = Prop::at_most(row.copies(&row.fields, index), 0.into());
        Row { is_kept: Prop::all([row.is_kept.clone(), is_new]), is_shuffled: true, ..row.clone() }
    }

    /// Adds some items to a set.
    pub(super) fn extend_set(&self, state: &mut State, set: usize, added: &Row) -> Result<()> {
        let old = match &state.heap[set].row {
            Some(row) => (**row).clone(),
            None => self.as_row(&state.heap[set], added.fields.len())?,
        };
        self.replace(state, set, Buffer { has_repeats: true, ..old.followed_by(added).into() })
    }

    /// Adds a member to a set, and says so, unless the usual code can follow that.
    pub(super) fn include(
        &mut self,
        set: Operand,
        member: &[Operand],
        state: &mut State,
    ) -> Result<bool> {
        let variables = &self.rules.program.functions[self.function].variables;
        let is_fit = matches!(set, Operand::Var(var) if has_plain_members(&variables[var.0 as usize].ty, member.len()));
        let (Value::Buffer(buffer), true) = (self.value(state, set), is_fit) else {
            return if self.is_row(state, set) {
                Err(self.refuse(Cause::VaryingSet))
            } else {
                Ok(false)
            };
        };
        if self.deferred(Action::Include, set, member, state)? {
            return Ok(true);
        }
        let (numbers, Buffer { form, words, .. }) =
            (self.ints(state, member)?, &*state.heap[buffer]);
        let is_known = |word: &Value| matches!(word, Value::Int(own) if own.known().is_some());
        if *form == Form::Known
            && words.iter().all(is_known)
            && numbers.iter().all(|own| own.known().is_some())
        {
            return Ok(false);
        }
        self.extend_set(state, buffer, &Row::single(numbers)).map(|()| true)
    }

    /// The result of `_is_member`, if this is that of such a row.
    pub(super) fn on_a_set(
        &self,
        function: FunctionId,
        arguments: &[Value],
        state: &State,
    ) -> Result<Option<Value>> {
        let definition = &self.rules.program.functions[function];
        let (Some("_is_member"), [Value::Buffer(set), member @ ..], [(_, of_set), (_, ty)]) =
            (definition.built_in.as_deref(), arguments, &definition.formals[..])
        else {
            return Ok(None);
        };
        let row = state.heap[*set]
            .row
            .as_ref()
            .filter(|_| is_plain(ty) && has_plain_members(of_set, member.len()));
        let test = |row: &Rc<Row>| {
            let member = member.iter().map(|own| self.int_of(own)).collect::<Result<Vec<_>>>()?;
            self.kept(Linear::truth(Prop::less(0.into(), row.copies(&member, row.span.clone()))))
        };
        row.map(test).transpose()
    }
}
