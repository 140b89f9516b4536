//! Keys, and the tables that map them to values.

use super::values::{Letter, Value};
use super::{Evaluator, Run, fault, write_all};
use crate::fault::Cause;
use crate::ir::{Operand, Recall, SiteId, Spelling};

pub(super) type Key = Vec<Letter>;

impl Evaluator<'_> {
    pub(super) fn spell(&mut self, spelling: Spelling, vars: &[Value], site: SiteId) -> Run<()> {
        match spelling {
            Spelling::Start => self.key.clear(),
            Spelling::Sign(sign) => self.key.push(Letter::Sign(sign)),
            Spelling::Word(word) => self.key.push(Letter::Word(self.read(vars, word).int())),
            Spelling::Run(operands) => {
                let [buffer, start, stop] = operands.map(|each| self.read(vars, each));
                let run = start.clamped() as usize..stop.clamped() as usize;
                self.tick(run.len(), site)?;
                let words = &buffer.buffer().borrow().words[run];
                self.key.extend(words.iter().map(|word| Letter::Word(word.int())));
            }
        }
        Ok(())
    }

    pub(super) fn recall(&mut self, recall: &Recall, vars: &mut [Value]) {
        let buffer = self.read(vars, recall.table);
        let buffer = &mut *buffer.buffer().borrow_mut();
        let table = buffer.table.get_or_insert_default();
        if recall.reserves && !table.slots.contains_key(&self.key) {
            let bytes = |letter: &Letter| match letter {
                Letter::Word(number) => 64 + number.bits() as usize / 8,
                Letter::Sign(_) => 32,
            };
            buffer.charge.add(192 + self.key.iter().map(bytes).sum::<usize>());
            table.slots.insert(self.key.clone(), table.values.len());
            table.values.push(None);
        }
        let slot = table.slots.get(&self.key).copied();
        let value = slot.and_then(|slot| table.values[slot].clone());
        let head = [value.is_some().into(), slot.unwrap_or_default() as i64].map(Value::Small);
        write_all(vars, &recall.results, head.into_iter().chain(value.unwrap_or_default()));
    }

    pub(super) fn remember(
        &mut self,
        [table, slot]: [Value; 2],
        value: Vec<Value>,
        limit: Option<i64>,
        site: SiteId,
    ) -> Run<()> {
        let buffer = &mut *table.buffer().borrow_mut();
        buffer.charge.add(value.iter().map(Value::bytes).sum());
        let values = &mut buffer.table.get_or_insert_default().values;
        let is_new = values[slot.clamped() as usize].replace(value).is_none();
        buffer.length += usize::from(is_new);
        match limit.is_some_and(|limit| !is_new || buffer.length as i64 > limit) {
            true => Err(fault(Cause::Failure(Default::default()), site)),
            false => Ok(()),
        }
    }

    pub(super) fn forget(&mut self, table: Operand, slot: Option<Operand>, vars: &[Value]) {
        let table = self.read(vars, table);
        let buffer = &mut *table.buffer().borrow_mut();
        let values = &mut buffer.table.get_or_insert_default().values;
        match slot {
            Some(slot) => values[self.read(vars, slot).clamped() as usize] = None,
            None => values.fill(None),
        }
        buffer.length = if slot.is_some() { buffer.length - 1 } else { 0 };
    }
}
