//! The value of a term at a small position. Its plain twin is the compiled formula.

use crate::arithmetic::{binary, unary};
use crate::term::{Binding, Each, Op, Term};
use crate::value::Value;

/// The most variables that a term binds at once.
pub const MOST_ITEMS: usize = 8;

/// Evaluates terms, with rows on a stack of its own.
#[derive(Default)]
pub struct Interpreter {
    stack: Vec<i64>,
    items: [i64; MOST_ITEMS],
}

impl Interpreter {
    /// `None` where Python would fail, or 64 bits overflow.
    pub fn at(&mut self, term: &Term, arguments: &[Value]) -> Option<i64> {
        self.stack.clear();
        self.number(term, arguments)
    }

    /// The same for a term that is a row.
    pub fn row_at(&mut self, term: &Term, arguments: &[Value]) -> Option<&[i64]> {
        self.stack.clear();
        self.row(term, arguments)?;
        Some(&self.stack)
    }

    fn number(&mut self, term: &Term, at: &[Value]) -> Option<i64> {
        let (op, operands) = match term {
            Term::Int(number) => return Some(*number),
            Term::Bool(truth) => return Some((*truth).into()),
            Term::Character(c) => return Some(*c as i64),
            Term::Argument(place) => return Some(at[*place].int()),
            Term::Item(number) => return Some(self.items[*number]),
            Term::Apply(op, operands) => (*op, &operands[..]),
            Term::Each(_) => return None,
        };
        match (op, operands) {
            (Op::And | Op::Or, _) => {
                for operand in operands {
                    if (self.number(operand, at)? != 0) == (op == Op::Or) {
                        return Some((op == Op::Or).into());
                    }
                }
                Some((op == Op::And).into())
            }
            (Op::Choice, [test, yes, no]) => {
                let holds = self.number(test, at)? != 0;
                self.number(if holds { yes } else { no }, at)
            }
            (Op::In | Op::NotIn, [wanted, Term::Apply(_, listed)]) => {
                let start = self.stack.len();
                for part in fields(wanted) {
                    let part = self.number(part, at)?;
                    self.stack.push(part);
                }
                let is_wanted = |entry: &Term| {
                    fields(entry).iter().zip(&self.stack[start..]).all(|(a, &b)| *a == Term::Int(b))
                };
                let is_listed = listed.iter().any(is_wanted);
                self.stack.truncate(start);
                Some((is_listed == (op == Op::In)).into())
            }
            (Op::Index, [Term::Apply(Op::Tuple, table), index]) => {
                let index = usize::try_from(self.number(index, at)?).ok()?;
                self.number(table.get(index)?, at)
            }
            (_, [row, rest @ ..]) if op.reads_row() => {
                let other = rest.first().map_or(Some(0), |other| self.number(other, at))?;
                let start = self.row(row, at)?;
                let result = summary(op, &self.stack[start..], other);
                self.stack.truncate(start);
                result
            }
            (_, [only]) => unary(op, self.number(only, at)?),
            (_, [first, rest @ ..]) => {
                let first = self.number(first, at)?;
                rest.iter().try_fold(first, |total, next| binary(op, total, self.number(next, at)?))
            }
            _ => None,
        }
    }

    /// Pushes a row, and gives its start.
    fn row(&mut self, term: &Term, at: &[Value]) -> Option<usize> {
        let start = self.stack.len();
        match term {
            Term::Argument(place) => self.stack.extend(at[*place].items().iter().map(Value::int)),
            Term::Each(each) => self.each(each, at)?,
            Term::Apply(Op::Tuple, items) => {
                for item in items {
                    let item = self.number(item, at)?;
                    self.stack.push(item);
                }
            }
            Term::Apply(Op::Range, end) => {
                let end = self.number(&end[0], at)?;
                self.stack.extend(0..end);
            }
            Term::Apply(Op::Runs, operands) => {
                let wanted = self.number(&operands[1], at)?;
                self.row(&operands[0], at)?;
                let row = self.stack.split_off(start);
                let runs = row.split(|&item| item != wanted).filter(|run| !run.is_empty());
                self.stack.extend(runs.map(|run| run.len() as i64));
            }
            Term::Apply(op, operands) => {
                self.row(&operands[0], at)?;
                self.rearrange(*op, start)?;
            }
            _ => return None,
        }
        Some(start)
    }

    fn rearrange(&mut self, op: Op, start: usize) -> Option<()> {
        let row = &mut self.stack[start..];
        let mut kept = 0;
        match op {
            Op::Sorted => {
                row.sort_unstable();
                kept = row.len();
            }
            Op::Distinct => {
                row.sort_unstable();
                for i in 0..row.len() {
                    row[kept] = row[i];
                    kept += usize::from(kept == 0 || row[kept - 1] != row[kept]);
                }
            }
            Op::Gaps => {
                (1..row.len())
                    .rev()
                    .try_for_each(|i| row[i].checked_sub(row[i - 1]).map(|gap| row[i] = gap))?;
                kept = row.len();
            }
            Op::Stride { skip, step } => {
                if step < 0 {
                    row.reverse();
                }
                for i in (skip.into()..row.len()).step_by(step.unsigned_abs().into()) {
                    row[kept] = row[i];
                    kept += 1;
                }
            }
            _ => return None,
        }
        self.stack.truncate(start + kept);
        Some(())
    }

    fn each(&mut self, each: &Each, at: &[Value]) -> Option<()> {
        let (outer, first) = (self.items, each.first);
        if let (Binding::Fields(_), Term::Argument(place)) = (each.binding, &each.over) {
            for record in at[*place].items() {
                self.items[first..]
                    .iter_mut()
                    .zip(record.items())
                    .for_each(|(item, field)| *item = field.int());
                let result = self.number(&each.body, at)?;
                self.stack.push(result);
            }
        } else {
            let start = self.row(&each.over, at)?;
            for place in start..self.stack.len() {
                self.items[first] = self.stack[place];
                if each.binding == Binding::Numbered {
                    self.items[first + 1] = (place - start) as i64;
                }
                self.stack[place] = self.number(&each.body, at)?;
            }
        }
        self.items = outer;
        Some(())
    }
}

/// The items of a tuple, or any other term alone.
fn fields(term: &Term) -> &[Term] {
    match term {
        Term::Apply(Op::Tuple, items) => items,
        other => std::slice::from_ref(other),
    }
}

fn summary(op: Op, row: &[i64], other: i64) -> Option<i64> {
    let items = row.iter().copied();
    Some(match op {
        Op::Index => *row.get(usize::try_from(other).ok()?)?,
        Op::Nth(index @ 0..) => row.get(index as usize).copied().unwrap_or(0),
        Op::Nth(index) => items.rev().nth(!index as usize).unwrap_or(0),
        Op::Length => row.len() as i64,
        Op::Count => items.filter(|&item| item == other).count() as i64,
        Op::Sum => return row.iter().try_fold(0i64, |total, &item| total.checked_add(item)),
        Op::Xor => items.fold(0, |total, item| total ^ item),
        Op::Least => items.min().unwrap_or(0),
        Op::Greatest => items.max().unwrap_or(0),
        Op::CommonDivisor => {
            return row.iter().try_fold(0, |common, &item| binary(Op::Gcd, common, item));
        }
        Op::All => (!row.contains(&0)).into(),
        Op::Any => row.iter().any(|&item| item != 0).into(),
        Op::Mex => (other..).find(|number| !row.contains(number))?,
        Op::LeadingRun => items.take_while(|&item| item == other).count() as i64,
        Op::Inversions => {
            let after = |i: usize| row[i..].iter().filter(|&&later| later < row[i]).count();
            (0..row.len()).map(after).sum::<usize>() as i64
        }
        _ => return None,
    })
}
