//! Values that may be `None`. One is unwrapped wherever a value is due, and there `None` fails, as it
//! does in Python.

use super::{Dead, Flow, Lowerer, Val};
use crate::ir::{Operand, Role, Ty};

impl Val {
    /// A word that is 0 if it is `None`, and what it is otherwise.
    pub(super) fn unwrapped(&self) -> (Operand, Self) {
        match &self.ty {
            Ty::Optional(inner) => {
                (self.words[0], Self { ty: (**inner).clone(), words: self.words[1..].to_vec() })
            }
            ty => (Operand::Int((*ty != Ty::None).into()), self.clone()),
        }
    }
}

fn role_of_none() -> Role {
    let help = "test with `is None` first; or does a function lack a `return` on some path?";
    Role::Message("this uses `None` where a value is due".into(), help.into())
}

impl Lowerer<'_> {
    /// An optional value as what it holds. Any other is left as it is.
    pub(super) fn present(&mut self, val: Val) -> Flow<Val> {
        if !matches!(val.ty, Ty::Optional(_)) {
            return Ok(val);
        }
        let (is_present, inner) = val.unwrapped();
        let is_none = self.is_zero(is_present);
        self.fail_if(is_none, role_of_none(), [Operand::Int(0); 2])?;
        Ok(inner)
    }

    pub(super) fn fail_for_none(&mut self) -> Dead {
        self.fail(role_of_none(), [Operand::Int(0); 2])
    }

    /// The words of what `change` makes of a value, which is a `ty`, or zeros if the value is `None`.
    pub(super) fn if_present(
        &mut self,
        val: &Val,
        ty: &Ty,
        change: impl FnOnce(&mut Self, Val) -> Flow<Val>,
    ) -> Flow<Vec<Operand>> {
        match val.unwrapped() {
            (Operand::Int(0), _) => Ok(vec![Operand::Int(0); ty.width()]),
            (Operand::Int(_), inner) => Ok(change(self, inner)?.words),
            (is_present, inner) => {
                let vars = self.zeroed_vars(ty);
                self.when(is_present, |this| {
                    let changed = change(this, inner)?;
                    this.set_vars(&vars, &changed.words);
                    Ok(())
                })?;
                Ok(self.copies_of(&vars))
            }
        }
    }

    /// Converts a value to `None` or an `inner`.
    pub(super) fn wrapped(&mut self, val: &Val, inner: &Ty) -> Flow<Vec<Operand>> {
        let words = self.if_present(val, inner, |this, held| this.convert(held, inner))?;
        Ok([vec![val.unwrapped().0], words].concat())
    }
}
