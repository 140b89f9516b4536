//! The value of a term at a small position. Its reference implementation is the compiled formula.

use crate::operations::{Op, Section, binary, reduce, transform, unary};
use crate::term::{Binding, Each, Term};
use crate::value::Value;

/// The most variables that a term binds at once.
pub const MAX_ITEMS: usize = 8;

/// Evaluates terms, with rows on a stack of its own.
#[derive(Default)]
pub struct Interpreter {
    stack: Vec<i64>,
    items: [i64; MAX_ITEMS],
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
        match op.section() {
            Section::Unary => unary(op, self.number(operands.first()?, at)?),
            Section::Binary => {
                let (first, rest) = operands.split_first().filter(|(_, rest)| !rest.is_empty())?;
                let first = self.number(first, at)?;
                rest.iter().try_fold(first, |total, next| binary(op, total, self.number(next, at)?))
            }
            Section::Reduction => {
                // Only the entry of a table that is looked up is worked out.
                if let (Op::Index, [Term::Apply(Op::Tuple, table), index]) = (op, operands) {
                    let index = usize::try_from(self.number(index, at)?).ok()?;
                    return self.number(table.get(index)?, at);
                }
                let (start, other) = self.row_and_number(operands, at)?;
                let result = reduce(op, &self.stack[start..], other);
                self.stack.truncate(start);
                result
            }
            Section::And | Section::Or => {
                for operand in operands {
                    if (self.number(operand, at)? != 0) == (op == Op::Or) {
                        return Some((op == Op::Or).into());
                    }
                }
                Some((op == Op::And).into())
            }
            Section::Choice => {
                let [test, yes, no] = operands else { return None };
                let holds = self.number(test, at)? != 0;
                self.number(if holds { yes } else { no }, at)
            }
            Section::In | Section::NotIn => {
                let [wanted, Term::Apply(_, listed)] = operands else { return None };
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
            Section::Transform | Section::Tuple | Section::Range => None,
        }
    }

    /// Pushes the first operand, which is a row. Gives its start, and the second operand or 0.
    #[inline]
    fn row_and_number(&mut self, operands: &[Term], at: &[Value]) -> Option<(usize, i64)> {
        let other = operands.get(1).map_or(Some(0), |other| self.number(other, at))?;
        Some((self.row(operands.first()?, at)?, other))
    }

    /// Pushes a row, and gives its start.
    fn row(&mut self, term: &Term, at: &[Value]) -> Option<usize> {
        let start = self.stack.len();
        match term {
            Term::Argument(place) => self.stack.extend(at[*place].items().iter().map(Value::int)),
            Term::Each(each) => self.each(each, at)?,
            Term::Apply(op, operands) => match op.section() {
                Section::Tuple => {
                    for item in operands {
                        let item = self.number(item, at)?;
                        self.stack.push(item);
                    }
                }
                Section::Range => {
                    let end = self.number(&operands[0], at)?;
                    self.stack.extend(0..end);
                }
                Section::Transform => {
                    let (_, other) = self.row_and_number(operands, at)?;
                    let length = transform(*op, &mut self.stack[start..], other)?;
                    self.stack.truncate(start + length);
                }
                Section::Unary
                | Section::Binary
                | Section::Reduction
                | Section::And
                | Section::Or
                | Section::Choice
                | Section::In
                | Section::NotIn => return None,
            },
            Term::Int(_) | Term::Bool(_) | Term::Character(_) | Term::Item(_) => return None,
        }
        Some(start)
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
