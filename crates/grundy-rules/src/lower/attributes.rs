//! `owner.name`, for every kind of owner.

use grundy_core::wording::listed;

use super::{Flow, Lowerer, Val, prelude};
use crate::ir::{Closure, Ty};
use crate::syntax::ExprKind;

impl Val {
    /// A function with its first arguments.
    pub(super) fn bound(closure: Closure, arguments: impl IntoIterator<Item = Self>) -> Self {
        let Self { ty: Ty::Record(types), words } = Self::record(arguments) else {
            unreachable!("it is a record")
        };
        Self { ty: Ty::Bound(closure, types), words }
    }

    /// The function that a call of it runs.
    pub(super) fn closure(&self) -> Option<Closure> {
        if let Ty::Function(closure) | Ty::Bound(closure, _) = self.ty {
            Some(closure)
        } else {
            None
        }
    }
}

impl Lowerer<'_> {
    /// What an expression stands for, which may be a name that is no value.
    pub(super) fn reference(&mut self, kind: &ExprKind) -> Flow<Val> {
        match kind {
            ExprKind::Name(name) => self.read_name(name),
            ExprKind::Attribute(owner, name) => {
                let owner = self.expr(owner)?;
                self.attribute(owner, name)
            }
            _ => Err(self.refuse("a name is due here", "write one")),
        }
    }

    pub(super) fn attribute(&mut self, owner: Val, name: &str) -> Flow<Val> {
        let owner = self.present(owner)?;
        match (&owner.ty, self.built_in_name(&owner).as_deref(), name) {
            (Ty::Module(module), ..) => self.member(module, name),
            (Ty::Class(_) | Ty::Object(_), ..) => self.class_member(owner, name),
            (Ty::Record(types), ..)
                if let Some(place) =
                    types.names.iter().flat_map(|all| &**all).position(|own| &**own == name) =>
            {
                Ok(self.fields(&owner).swap_remove(place))
            }
            (_, Some("dict"), "fromkeys") => Ok(self.built_in("_dict_fromkeys")),
            (_, Some("chain"), "from_iterable") => Ok(self.built_in("_chained")),
            (_, _, "cache_clear") if let Some(table) = self.table_of_cache(&owner)? => {
                Ok(self.bound_built_in("_cache_clear", table))
            }
            (ty, _, "__getitem__") if ty.is_sized() => {
                Ok(self.bound_built_in("_operator_getitem", owner))
            }
            (ty, _, "__contains__") if ty.is_sized() => Ok(self.bound_built_in("_contains", owner)),
            _ => self.method(owner, name),
        }
    }

    fn bound_built_in(&mut self, name: &str, owner: Val) -> Val {
        let closure = self.built_in(name).closure().expect("a built-in is a function");
        Val::bound(closure, [owner])
    }

    fn method(&mut self, owner: Val, name: &str) -> Flow<Val> {
        let owner = self.narrowed(owner)?;
        let methods = prelude::methods(&owner.ty);
        if let Some((kind, _)) = methods.clone().find(|&(_, method)| method == name) {
            return Ok(self.bound_built_in(&format!("_{kind}_{name}"), owner));
        }
        let mut names: Vec<&str> = methods.map(|(_, name)| name).collect();
        names.sort_unstable();
        names.dedup();
        let help = match (prelude::method_advice(&owner.ty, name), &owner.ty) {
            (_, Ty::Record(types)) if let Some(fields) = &types.names => {
                format!("its fields are {}", listed(fields.iter(), "and"))
            }
            (Some(advice), _) => advice.into(),
            _ if names.is_empty() => "it has no methods here".into(),
            _ => format!("its methods here are {}", listed(names, "and")),
        };
        let cause = format!(
            "{} has no method `{name}` in the subset of Python that rule files use",
            self.describe(&owner)
        );
        Err(self.refuse(cause, help))
    }
}
