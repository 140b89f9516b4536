//! Changing how a value is held, to fit a wider type.

use super::{Flow, Lowerer, Val};
use crate::ir::{Flavour, Op, Operand, Stmt, Ty, Unary};

impl Lowerer<'_> {
    /// Converts a value to a type that a join has shown to hold it.
    pub(super) fn convert(&mut self, mut val: Val, to: &Ty) -> Flow<Val> {
        if val.ty != *to && to.any(&|ty| ty.is(&[Flavour::Sequence, Flavour::AnySet])) {
            self.expose_all(&val.ty)?;
        }
        if self.is_held_alike(&val.ty, to) {
            return Ok(Val { ty: to.clone(), words: val.words });
        }
        // A copy would not follow later changes to a list, so the next pass holds its items alike.
        if let (Ty::Open(Flavour::List | Flavour::Set, _), Ty::Collection(_, item)) = (&val.ty, to)
        {
            self.admit_type(&val, item)?;
        }
        let word = match (&val.ty, to) {
            (_, Ty::Sum(..)) => return self.sum_in_buffer(val),
            (_, Ty::Optional(inner)) => {
                return Ok(Val { ty: to.clone(), words: self.wrapped(&val, inner)? });
            }
            (from, Ty::Number { .. }) if from.is_number() => {
                return Ok(Val { ty: to.clone(), words: vec![val.first(), self.tag(&val)?] });
            }
            (_, Ty::Truth) => self.truth(val)?,
            (Ty::None, _) => Operand::Int(0),
            (Ty::Record(_), Ty::Record(types)) => {
                let fields = self.fields(&val).into_iter().zip(types.iter());
                let fields = fields.map(|(field, ty)| self.convert(field, ty));
                return Ok(Val {
                    ty: to.clone(),
                    ..Val::record(fields.collect::<Flow<Vec<_>>>()?)
                });
            }
            (Ty::Character, _) => self.filled_buffer(to, vec![val]),
            (Ty::Range, _) => {
                let row = self.row(val)?;
                return self.convert(row, to);
            }
            (Ty::Record(_), Ty::Collection(_, item)) => {
                let items = self.fields(&val).into_iter().map(|field| self.convert(field, item));
                let items = items.collect::<Flow<_>>()?;
                self.filled_buffer(to, items)
            }
            (_, Ty::Collection(_, item)) => {
                let length = self.unary(Unary::Length, val.first());
                let copy = self.new_buffer(to.clone(), length).first();
                if to.is_set() && !item.is_int() && self.hints.types.item(&val.ty).is_int() {
                    // Only a set of ints has bits.
                    val = self.call_prelude("sorted", vec![val])?;
                } else if to.is_set() {
                    let bits = self.bits(val.first());
                    self.emit(Stmt::SetBits(copy, bits));
                }
                self.for_each_stored(&val, |this, each| {
                    let each = this.convert(each, item)?;
                    this.push(copy, each);
                    Ok(())
                })?;
                copy
            }
            _ => {
                let (from, to) = (self.describe(&val), self.hints.types.describe(to));
                return Err(self.refuse(format!("{to} is due here, not {from}"), "use one type"));
            }
        };
        Ok(Val::word(to.clone(), word))
    }

    /// Whether the words of a `from` are those of the same value as a `to`.
    fn is_held_alike(&self, from: &Ty, to: &Ty) -> bool {
        let types = &self.hints.types;
        match (from, to) {
            (Ty::Record(a), Ty::Record(b)) => {
                a.iter().zip(b.iter()).all(|(a, b)| self.is_held_alike(a, b))
            }
            (_, Ty::Collection(_, item)) if from.is_buffer() => match types.item(from) {
                // A list could gain items while the view of it lives, unless it never has any.
                Ty::Never => true,
                own => self.is_held_alike(&own, item),
            },
            (Ty::Optional(a), Ty::Optional(b)) => self.is_held_alike(a, b),
            (Ty::Number { .. }, Ty::Number { .. }) => true,
            _ if from.is_int() => to.is_int() || *to == Ty::Truth,
            _ => types.canonical(from) == types.canonical(to),
        }
    }

    /// Makes a list, a set or a dict able to hold `val`, and converts `val` to its type of item.
    pub(super) fn admit(&mut self, container: &Val, val: Val) -> Flow<Val> {
        let val = self.settle(val)?;
        let item = self.admit_type(container, &val.ty)?;
        self.convert(val, &item)
    }

    pub(super) fn admit_type(&mut self, container: &Val, ty: &Ty) -> Flow<Ty> {
        let widened = match container.ty {
            Ty::Open(_, cell) => self.hints.types.widen(cell, ty),
            _ => None,
        };
        widened.ok_or_else(|| {
            let types = &mut self.hints.types;
            let (mut held, mut new, mut place) =
                (types.item(&container.ty), ty.clone(), "in one collection");
            if let Ty::Record(entry) = ty
                && container.ty.is_dict_or_view()
            {
                let old = |field: usize| {
                    if let Ty::Record(old) = &held { old[field].clone() } else { Ty::Never }
                };
                let field = usize::from(types.join(&old(0), &entry[0]).is_some());
                place = ["in the keys of a dict", "in the values of a dict"][field];
                (held, new) = (old(field), entry[field].clone());
            }
            let cause = match (&held, types.describe(&new)) {
                (Ty::Never, new) => format!("{new} would hold itself, or nest too deeply"),
                (_, new) => format!("this mixes {} and {new} {place}", types.describe(&held)),
            };
            self.refuse(cause, "give all the items one type; a tuple of fixed length may mix types")
        })
    }

    /// Gives each generator in a value a frame of its own, so that the value can be kept.
    pub(super) fn settle(&mut self, val: Val) -> Flow<Val> {
        fn is_pending(ty: &Ty) -> bool {
            matches!(ty, Ty::Pending(..))
                || matches!(ty, Ty::Record(all) if all.iter().any(is_pending))
        }
        // A function is only a type, so a kept one would come to see the defaults of a later round.
        if matches!(val.ty, Ty::Function(closure) if self.def(closure).has_varying_defaults) {
            return Err(self.refuse(
                "keeping a function whose cache or default is set in a loop is outside the subset",
                "define it outside the loop, and pass the value at each call",
            ));
        }
        if !is_pending(&val.ty) {
            return Ok(val);
        }
        let fields = self.fields(&val).into_iter().map(|field| self.settle(field));
        let fields = fields.collect::<Flow<Vec<_>>>()?;
        match val.ty {
            Ty::Pending(closure, _) => self.call_instance(closure, fields),
            _ => Ok(Val::record(fields)),
        }
    }

    /// Any iterable as a buffer of its items in order. A sequence keeps its flavour.
    pub(super) fn row(&mut self, val: Val) -> Flow<Val> {
        let val = self.present(val)?;
        match &val.ty {
            Ty::Character => self.convert(val, &Ty::str()),
            Ty::Record(_) => {
                let val = self.settle(val)?;
                let fields = self.fields(&val);
                let Some(item) = self.hints.types.join_all(fields.iter().map(|field| &field.ty))
                else {
                    return Err(self.refuse(
                        format!("the items of {} have different types", self.describe(&val)),
                        "unpack it, or index it with a constant",
                    ));
                };
                self.convert(val, &Ty::collection(Flavour::Tuple, item))
            }
            ty if ty.is_sequence() => Ok(val),
            _ => self.call_prelude("tuple", vec![val]),
        }
    }

    /// A buffer under a flavour that cannot change.
    pub(super) fn view(&mut self, val: &Val, flavour: Flavour) -> Val {
        // A refusal is noted, and nothing that follows depends on it.
        let _ = self.expose(&val.ty);
        self.cast(val, Ty::collection(flavour, self.hints.types.item(&val.ty)))
    }

    /// A buffer as a collection of another type, in a variable that says so.
    pub(super) fn cast(&mut self, val: &Val, ty: Ty) -> Val {
        match val.first() {
            word @ Operand::Var(_) if val.ty != ty => {
                Val::word(ty.clone(), self.compute(ty, Op::Copy(word)))
            }
            word => Val::word(ty, word),
        }
    }

    /// Loops over what a buffer holds in its row, which for a set leaves out its bits.
    pub(super) fn for_each_stored(
        &mut self,
        val: &Val,
        body: impl FnOnce(&mut Self, Val) -> Flow<()>,
    ) -> Flow<()> {
        let row = self.view(val, Flavour::Tuple);
        self.for_each_item(&row, body)
    }

    /// The word of an int or a bool.
    pub(super) fn int(&mut self, val: &Val) -> Flow<Operand> {
        Ok(self.whole(val.clone())?.first())
    }
}
