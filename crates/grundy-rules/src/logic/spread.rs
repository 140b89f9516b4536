//! Reads `start` and formulas on a collection of any length, through its folds.
//!
//! One symbolic item stands for every item. A fold that maps each item and drops none gives another
//! such collection, or the xor of one. Anything else that touches it is refused, since it could
//! tell the items apart or count them. Their order is not kept, which an xor does not need.

use std::rc::Rc;

use grundy_core::Kind;
use grundy_core::logic::{Linear, Prop, Var};

use super::reading::{Cases, Field, Spread};
use super::refusal::{Cause, Loop, Result, Stop};
use super::run::Runner;
use super::state::{Buffer, Form, Inputs, LOST, State, Value};
use crate::ir::{Action, Entry, Flavour, Fold, Operand, Operation, Total, Ty};

/// How many naturals each item of a collection has.
fn width_of(kind: &Kind) -> Option<usize> {
    match kind.item()? {
        Kind::Natural => Some(1),
        Kind::Record(fields) if fields.len() > 1 => {
            fields.iter().all(|field| *field == Kind::Natural).then_some(fields.len())
        }
        _ => None,
    }
}

fn spread(item: Vec<Value>) -> Rc<Buffer> {
    Rc::new(Buffer { words: item, form: Form::Spread, ..Buffer::default() })
}

impl Runner<'_> {
    /// How `start` makes a part of each item of a collection, if that is all that it does.
    pub(super) fn spread_of_start(&mut self) -> grundy_core::Result<Option<Spread>> {
        let (arguments, position) = (self.rules.arguments(), self.rules.position());
        if position.iter().any(|each| each.kind != Kind::Natural) {
            return Ok(None);
        }
        for (collection, each) in arguments.iter().enumerate() {
            let Some(width) = width_of(&each.kind) else { continue };
            let naturals = (0..arguments.len()).filter(|&i| arguments[i].kind == Kind::Natural);
            let all: Vec<Field> =
                (0..width).map(Field::Item).chain(naturals.map(Field::Argument)).collect();
            self.give_inputs(&Spread { collection, width, fields: all.clone() });
            let ends = self.enter(Entry::Start);
            self.inputs = None;
            let field = |number: &Linear| {
                (0..)
                    .zip(&all)
                    .find_map(|(var, field)| (*number == Linear::var(var)).then_some(*field))
            };
            let is_plain = self.reading.moves.is_empty() && self.reading.failures.is_empty();
            match ends {
                Err(Stop::Budget(error)) => return Err(error),
                Ok(ref ends)
                    if is_plain
                        && let [end] = &ends[..]
                        && end.since(0) == Prop::Const(true) =>
                {
                    if let Some(fields) = end.words.iter().map(field).collect() {
                        return Ok(Some(Spread { collection, width, fields }));
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// If the formula is an xor over the parts, or says that one is 0: what it takes of each part,
    /// in that part's numbers.
    pub(super) fn term_of_xor(&mut self, spread: &Spread) -> grundy_core::Result<Option<Cases>> {
        let fields = &spread.fields;
        if (1..fields.len()).any(|i| fields[..i].contains(&fields[i]))
            || (0..spread.width).any(|field| !fields.contains(&Field::Item(field)))
        {
            return Ok(None);
        }
        self.give_inputs(spread);
        match self.enter(Entry::Formula) {
            Err(Stop::Refused(Cause::UnknownValue | Cause::Generator, _)) => Ok(None),
            ends => Ok(Some(self.finish(ends)?.into_cases())),
        }
    }

    /// Makes each field the variable with its number. The other arguments are not known.
    fn give_inputs(&mut self, spread: &Spread) {
        let value = |field| match spread.fields.iter().position(|own| *own == field) {
            Some(var) => Linear::var(var as Var).into(),
            None => LOST,
        };
        let mut inputs = Inputs::default();
        for (place, each) in self.rules.arguments().iter().enumerate() {
            if place == spread.collection {
                inputs.collection = inputs.words.len();
            }
            let width = Ty::of_kind(&each.kind, Flavour::Bag).width();
            inputs.words.extend(vec![value(Field::Argument(place)); width]);
        }
        inputs.item = (0..spread.width).map(Field::Item).map(value).collect();
        self.inputs = Some(inputs);
    }

    pub(super) fn take(&self, state: &mut State) -> Value {
        let place = state.taken;
        state.taken += 1;
        match &self.inputs {
            None => {
                self.given(self.shape_of(self.entry).words().swap_remove(place as usize), state)
            }
            Some(inputs) if place as usize == inputs.collection => {
                state.allocate(spread(inputs.item.clone()))
            }
            Some(inputs) => inputs.words[place as usize].clone(),
        }
    }

    /// The number that a `Put` gives. For a formula on a collection, that is the term of its xor.
    pub(super) fn put(&self, state: &State, word: Operand) -> Result<Linear> {
        let is_truth = self.rules.program.functions[self.function].result == Ty::Bool;
        match self.value(state, word) {
            Value::Xor(of, test) if test == is_truth.then_some(true) => Ok((*of).clone()),
            _ if self.inputs.is_some() => Err(self.refuse(Cause::UnknownValue)),
            other => self.int_of(&other),
        }
    }

    /// Whether a run on a collection of any length does not know a value. It may still be harmless,
    /// like a length that only serves as the room for a copy.
    pub(super) fn is_unknown(&self, state: &State, operand: Operand) -> bool {
        self.inputs.is_some() && matches!(self.value(state, operand), Value::Lost(_))
    }

    /// An operation of which an operand is no known number. An xor can be compared with 0.
    pub(super) fn total_of_others(&self, op: Total, a: Value, b: Value) -> Result<Value> {
        match (&a, &b) {
            (Value::Xor(of, test), other) | (other, Value::Xor(of, test))
                if matches!(op, Total::Equal | Total::NotEqual)
                    && *other == Linear::from(0).into() =>
            {
                Ok(Value::Xor(of.clone(), Some((op == Total::Equal) != test.unwrap_or(false))))
            }
            _ if self.inputs.is_some() => Ok(LOST),
            (Value::Int(_), other) | (other, _) => Err(self.lost(other)),
        }
    }

    /// The symbolic item of an operand, if it is a collection of any length.
    pub(super) fn item_of(&self, state: &State, operand: Operand) -> Option<Vec<Value>> {
        let Value::Buffer(id) = self.value(state, operand) else { return None };
        (state.heap[id].form == Form::Spread).then(|| state.heap[id].words.clone())
    }

    pub(super) fn operate_on_spread(
        &self,
        operation: &Operation,
        item: &[Value],
        state: &mut State,
    ) -> Result<()> {
        match operation.action {
            Action::Sort => {}
            Action::MoveToSum => {
                state.words = item.iter().map(|word| self.int_of(word)).collect::<Result<_>>()?;
            }
            _ => return Err(self.refuse(Cause::UnknownValue)),
        }
        Ok(())
    }

    /// Runs the map of a fold once, for every item.
    pub(super) fn fold_spread(&mut self, fold: &Fold, mut state: State) -> Result<Vec<State>> {
        let Fold { each, step, .. } = fold;
        let unfit = self.refuse(Cause::UnknownValue);
        // Within another such run, one symbol would have to stand for two items.
        if self.frozen.is_some_and(|(.., older)| Some(older) != self.yielded) {
            return Err(unfit);
        }
        let target = match (step.action, self.yielded) {
            (Action::Xor, _) if self.value(&state, step.target) == Linear::from(0).into() => None,
            (Action::Append, _) => {
                self.changing(&mut state, step.target)?;
                Some(self.buffer(&state, step.target)?)
            }
            (Action::Yield, Some(yielded)) => Some(yielded),
            _ => return Err(unfit),
        };
        if let Some(target) = target
            && *std::mem::replace(&mut state.heap[target], Buffer::hidden()) != Buffer::default()
        {
            return Err(unfit);
        }
        let (mut paths, mut dropped) = (Vec::new(), Vec::new());
        for (item, mut state) in self.items(each.over, state)? {
            state.set(&each.item, item);
            let frozen = self.frozen.replace((Loop::Over, self.at, state.heap.len()));
            let ends = self.block(&each.cycle.body, state, &mut dropped);
            self.frozen = frozen;
            paths.extend(ends?);
        }
        for state in &mut paths {
            let value = self.values(state, &step.value);
            match (target, step.target) {
                (Some(target), _) => state.heap[target] = spread(value),
                (None, Operand::Var(total)) => {
                    state.set(&[total], [Value::Xor(Rc::new(self.int_of(&value[0])?), None)]);
                }
                _ => return Err(unfit),
            }
        }
        if dropped.is_empty() { Ok(paths) } else { Err(unfit) }
    }

    /// The symbolic item of a collection or a generator, on each path. A generator runs to its end
    /// at once, which is the same since it may change nothing.
    fn items(&mut self, over: Operand, mut state: State) -> Result<Vec<(Vec<Value>, State)>> {
        if let Some(item) = self.item_of(&state, over) {
            return Ok(vec![(item, state)]);
        }
        let unfit = |this: &Self| this.refuse(Cause::Generator);
        let Value::Buffer(id) = self.value(&state, over) else { return Err(unfit(self)) };
        let generator = std::mem::replace(&mut state.heap[id], Buffer::hidden());
        let Form::Generator(function) = generator.form else { return Err(unfit(self)) };
        let yielded = state.heap.len();
        state.heap.push(Rc::default());
        let outer =
            (self.frozen.replace((Loop::Over, self.at, yielded)), self.yielded.replace(yielded));
        let ends = self.call(function, generator.words.clone(), state);
        (self.frozen, self.yielded) = outer;
        let with_item = |(_, state): (_, State)| match state.heap[yielded].form {
            Form::Spread => Ok((state.heap[yielded].words.clone(), state)),
            _ => Err(unfit(self)),
        };
        ends?.into_iter().map(with_item).collect()
    }
}
