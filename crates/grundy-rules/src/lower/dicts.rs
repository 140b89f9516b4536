//! The syntax that is special to dicts. `prelude/dicts.py` has all their operations.

use super::{Flow, Lowerer, Val, prelude};
use crate::ir::{Flavour, Operand, Role, Ty, Watch};
use crate::syntax::{Def, Expr, ExprKind, Form, Name, Passing};

impl Lowerer<'_> {
    /// Each run of pairs goes in by one loop, so that a long table makes little code.
    pub(super) fn dict_display(&mut self, items: &[Expr]) -> Flow<Val> {
        let dict = self.call_prelude("dict", Vec::new())?;
        let is_pair = |item: &Expr| !matches!(item.kind, ExprKind::Starred(_));
        for run in items.chunk_by(|a, b| is_pair(a) && is_pair(b)) {
            self.at_node(run[0].span, |this| {
                let source = match &run[0].kind {
                    ExprKind::Starred(other) => this.expr(other)?,
                    _ => this.pairs_for(&dict, run)?,
                };
                if !is_pair(&run[0]) && !source.ty.is_dict() {
                    let cause = format!("`**` unpacks a dict, not {}", this.describe(&source));
                    return Err(this.refuse(cause, "wrap pairs in `dict(...)`"));
                }
                this.call_prelude("_dict_fill", vec![dict.clone(), source])
            })?;
        }
        Ok(dict)
    }

    fn pairs_for(&mut self, dict: &Val, pairs: &[Expr]) -> Flow<Val> {
        let admitted = |pair: &Expr| {
            let val = self.expr(pair)?;
            let entry = [self.split(val.clone(), 2, None)?, vec![Val::int(0); 3]].concat();
            self.at_node(pair.span, |this| this.admit_type(dict, &Val::record(entry).ty))?;
            Ok(val)
        };
        let pairs = pairs.iter().map(admitted).collect::<Flow<Vec<_>>>()?;
        self.row(Val::record(pairs))
    }

    /// The keyword arguments of a call. `dict` and `update` get all of theirs as one, made of pairs.
    pub(super) fn keywords(
        &mut self,
        function: &Val,
        keywords: &[(Name, Expr)],
    ) -> Flow<Vec<(Name, Val)>> {
        let built_in = self.built_in_name(function).unwrap_or_default();
        if matches!(&*built_in, "dict" | "_dict_update") {
            let pair = |(name, value): &(Name, Expr)| {
                let key = Expr { span: value.span, kind: ExprKind::Str(name.to_string()) };
                Ok(Val::record([self.expr(&key)?, self.expr(value)?]))
            };
            let pairs = keywords.iter().map(pair).collect::<Flow<Vec<_>>>()?;
            return Ok(vec![("named".into(), Val::record(pairs))]);
        }
        if let [(name, _), ..] = keywords
            && !(built_in.is_empty() || self.place.is_prelude || prelude::takes_keywords(&built_in))
        {
            let cause = "this built-in takes no keyword arguments";
            return Err(self.refuse(cause, format!("leave out `{name}=`")));
        }
        keywords.iter().map(|(name, value)| Ok((name.clone(), self.expr(value)?))).collect()
    }

    /// Python starts the loop over a dict or a deque as soon as it makes a generator expression, `zip` or the
    /// like, so a change before the first item counts too.
    pub(super) fn started(&mut self, def: &Def, passing: Passing, val: Val) -> Flow<Val> {
        let is_eager =
            def.form == Form::Comprehension || def.is_prelude && !def.name.starts_with('_');
        match (passing, &val.ty) {
            (Passing::Positional, ty)
                if is_eager && (ty.is_dict_or_view() || ty.is(&[Flavour::Deque])) =>
            {
                self.call_prelude("_iterator", vec![val])
            }
            (Passing::Rest, Ty::Record(_)) if is_eager => {
                let rows = self
                    .fields(&val)
                    .into_iter()
                    .map(|row| self.started(def, Passing::Positional, row));
                Ok(Val::record(rows.collect::<Flow<Vec<_>>>()?))
            }
            _ => Ok(val),
        }
    }

    pub(super) fn fail_for_key(&mut self, key: Val) -> super::Dead {
        let ty = self.hints.types.closed(&key.ty);
        let watch = Watch { name: Name::default(), ty, slot: self.watch(key, &mut Vec::new()) };
        self.fail(Role::MissingKey(watch), [Operand::Int(0); 2])
    }
}
