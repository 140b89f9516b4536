//! Assignment in all its forms, and `del`.

use grundy_core::wording::counted;

use super::{Flow, Lowerer, Val};
use crate::ir::{Flavour, Operand, Role, Total, Ty, Unary};
use crate::syntax::{Display, Expr, ExprKind, Operator};

impl Lowerer<'_> {
    pub(super) fn assign(&mut self, target: &Expr, val: Val) -> Flow<()> {
        self.at_node(target.span, |this| match &target.kind {
            ExprKind::Name(name) => this.assign_name(name, val),
            ExprKind::Display(_, targets) => this.unpack(targets, val),
            _ => {
                let (operands, [store, _]) = this.subscript(target)?;
                this.call_prelude(store, [operands, vec![val]].concat()).map(drop)
            }
        })
    }

    /// The container and index or bounds of a target, and the built-ins that assign and delete it.
    fn subscript(&mut self, target: &Expr) -> Flow<(Vec<Val>, [&'static str; 2])> {
        match &target.kind {
            ExprKind::Index(container, index) => {
                let (container, index) = (self.expr(container)?, self.expr(index)?);
                let (container, index) = self.item_of(container, index)?;
                Ok((vec![container, index], ["_assign_item", "_delete_item"]))
            }
            ExprKind::Slice(parts) => {
                Ok((self.slice_parts(parts)?, ["_assign_slice", "_delete_slice"]))
            }
            _ => {
                Err(self
                    .refuse("bad syntax: this cannot be assigned to", "write `first, *rest = ...`"))
            }
        }
    }

    pub(super) fn delete(&mut self, target: &Expr) -> Flow<()> {
        let (operands, [_, delete]) = self.subscript(target)?;
        self.call_prelude(delete, operands).map(drop)
    }

    pub(super) fn augment(&mut self, target: &Expr, operator: Operator, value: &Expr) -> Flow<()> {
        if let ExprKind::Name(name) = &target.kind {
            let (old, change) = (self.expr(target)?, self.expr(value)?);
            let new = self.update(operator, old, change)?;
            return self.assign_name(name, new);
        }
        let (operands, [store, _]) = self.subscript(target)?;
        let old = match &operands[..] {
            [container, index] => self.index(container.clone(), index.clone())?,
            _ => self.call_prelude("_slice", operands.clone())?,
        };
        let change = self.expr(value)?;
        let new = self.update(operator, old, change)?;
        self.call_prelude(store, [operands, vec![new]].concat()).map(drop)
    }

    fn update(&mut self, operator: Operator, old: Val, change: Val) -> Flow<Val> {
        let (old, change) = (self.present(old)?, self.present(change)?);
        match old.ty {
            _ if old.ty.is_dict() || old.ty.is(&[Flavour::List, Flavour::Deque, Flavour::Set]) => {
                let change = self.narrowed(change)?;
                let symbol = self.symbol(operator, &old, &change)?;
                self.call_prelude("_update", vec![symbol, old, change])
            }
            Ty::Collection(Flavour::Sequence | Flavour::AnySet, _) => Err(self.refuse(
                format!("{} cannot be changed in place", self.describe(&old)),
                format!("write `x = x {} y`, or give it one type on every path", operator.symbol()),
            )),
            _ => self.binary(operator, old, change),
        }
    }

    fn unpack(&mut self, targets: &[Expr], val: Val) -> Flow<()> {
        let is_star = |target: &Expr| matches!(target.kind, ExprKind::Starred(_));
        let star = targets.iter().position(is_star);
        if targets.iter().filter(|target| is_star(target)).count() > 1 {
            return Err(self.refuse("bad syntax: there are two starred targets", "keep one"));
        }
        let values = self.split(val, targets.len() - usize::from(star.is_some()), star)?;
        targets.iter().zip(values).try_for_each(|(target, val)| match &target.kind {
            ExprKind::Starred(rest) => self.assign(rest, val),
            _ => self.assign(target, val),
        })
    }

    /// Takes `count` items from an iterable. With a `star`, a list of the others goes at that place.
    pub(super) fn split(&mut self, val: Val, count: usize, star: Option<usize>) -> Flow<Vec<Val>> {
        let val = self.present(val)?;
        let at_least = if star.is_some() { "at least " } else { "" };
        let due = format!(
            "{at_least}{} due here",
            counted(count, "item") + if count == 1 { " is" } else { " are" }
        );
        let help = "make the two sides the same length";
        if let Ty::Record(types) = &val.ty {
            if types.len() < count || types.len() > count && star.is_none() {
                return Err(self.refuse(format!("{due}, not {}", types.len()), help));
            }
            let mut fields = self.fields(&val);
            if let Some(star) = star {
                let rest = fields.drain(star..star + types.len() - count).map(|val| (val, false));
                let rest = self.display(Display::List, rest.collect())?;
                fields.insert(star, rest);
            }
            return Ok(fields);
        }
        if val.ty.is_int() {
            return Err(self.refuse(format!("{due}, not an int"), help));
        }
        let row = self.row(val)?;
        let (length, wanted) = (self.unary(Unary::Length, row.first()), Operand::Int(count as i64));
        let is_wrong =
            self.total(if star.is_some() { Total::Less } else { Total::NotEqual }, length, wanted);
        self.fail_if(
            is_wrong,
            Role::Message(format!("{due}, not {{0}}"), help.into()),
            [length; 2],
        )?;
        let mut values = Vec::new();
        for i in 0..count {
            let index = match star {
                Some(star) if i >= star => {
                    self.total(Total::Add, length, Operand::Int(i as i64 - count as i64))
                }
                _ => Operand::Int(i as i64),
            };
            values.push(self.load(&row, index)?);
        }
        if let Some(star) = star {
            let end = self.total(Total::Add, length, Operand::Int(star as i64 - count as i64));
            let run = vec![row, Val::int(star as i64), Val::word(Ty::Int, end)];
            let rest = self.call_prelude("_run", run)?;
            values.insert(star, rest);
        }
        Ok(values)
    }
}
