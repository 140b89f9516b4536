//! Positions: fitting values to their annotated kinds, sums of them, and their streams of words.
//!
//! In a stream an int or a bool is one word, a row is its length and its items, and a set of ints
//! is its word of bits and then a row of its other members. Equal positions give equal streams.

use grundy_core::Kind;

use super::{Flow, Lowerer, Place, Val, prelude};
use crate::ir::{Flavour, MAX_WORDS, Op, Operand, Role, Stmt, Total, Ty, Unary};

/// The type that inference gives an annotated kind.
pub(super) fn type_of(kind: &Kind) -> Ty {
    Ty::of_kind(kind, Flavour::Tuple)
}

impl Lowerer<'_> {
    /// Converts a value to a kind, at every depth, as a move's result is.
    fn conform(&mut self, val: Val, kind: &Kind) -> Flow<Val> {
        let ty = type_of(kind);
        let val = if *kind == Kind::Bool { val } else { self.narrowed(val)? };
        let is_dict = val.ty.is_dict();
        let is_iterable = val.ty.is_sized() && !is_dict || val.ty.is_generator();
        match kind {
            _ if self.already_fits(&val.ty, kind) => Ok(Val { ty, words: val.words }),
            Kind::Bool if val.ty.present().is_number() || val.ty == Ty::Truth => {
                Ok(Val::word(ty, self.truth_as_bit(val)?))
            }
            Kind::Str if val.ty.is_str() => self.convert(val, &ty),
            Kind::Bag | Kind::Set(_) if is_iterable => {
                let (item, collect) = match kind {
                    Kind::Set(item) => ((**item).clone(), "frozenset"),
                    _ => (Kind::Natural, "Bag"),
                };
                let row = self.conform(val, &Kind::Row(Box::new(item)))?;
                let collected = self.call_prelude(collect, vec![row])?;
                self.convert(collected, &ty)
            }
            Kind::Record(kinds) if is_iterable => {
                let fields = self.split(val, kinds.len(), None)?.into_iter().zip(kinds);
                let fields = fields.map(|(field, kind)| self.conform(field, kind));
                Ok(Val::record(fields.collect::<Flow<Vec<_>>>()?))
            }
            Kind::Row(item) if is_iterable => {
                let capacity = if val.ty.is_buffer() {
                    self.unary(Unary::Length, val.first())
                } else {
                    Operand::Int(8)
                };
                let row = self.new_buffer(ty, capacity);
                let place = Place { context: self.key("conform", 0), ..self.place.clone() };
                self.visiting(place, |this| {
                    this.iterate(val, &|this, each| {
                        let each = this.conform(each, item)?;
                        this.push(row.first(), each);
                        Ok(())
                    })
                })?;
                Ok(row)
            }
            _ => {
                let (due, found) = (self.hints.types.describe(&ty), self.describe(&val));
                let help = match kind {
                    _ if is_dict => {
                        "a position holds no dict; give its `items()`, `keys()` or `values()`"
                    }
                    _ if val.ty == Ty::Truth => prelude::TRUTH_ONLY,
                    _ if val.ty == Ty::Float => prelude::WHOLE,
                    Kind::Natural if val.ty.is_str() => {
                        "a parameter of `moves` with no annotation is an int; annotate it, as in `row: str`"
                    }
                    Kind::Natural => {
                        "a parameter of `moves` with no annotation is an int; annotate it, as in `row: tuple[int, ...]`"
                    }
                    _ => "give what the parameters of `moves` are annotated with",
                };
                Err(self.refuse(format!("the position needs {due} here, not {found}"), help))
            }
        }
    }

    /// Whether the words of a `ty` are already those of the kind.
    fn already_fits(&self, ty: &Ty, kind: &Kind) -> bool {
        let items_fit = |kind| {
            let item = self.hints.types.item(ty);
            ty.is_buffer() && (item == Ty::Never || self.already_fits(&item, kind))
        };
        match (kind, ty) {
            (Kind::Natural | Kind::Signed, _) => ty.is_int(),
            (Kind::Bool | Kind::Str, _) => *ty == type_of(kind),
            (Kind::Row(item), _) => ty.is_sequence() && items_fit(item),
            (Kind::Set(item), _) => ty.is_set() && items_fit(item),
            (Kind::Record(kinds), Ty::Record(types)) => {
                kinds.len() == types.len()
                    && types.iter().zip(kinds).all(|(ty, kind)| self.already_fits(ty, kind))
            }
            _ => false,
        }
    }

    /// A value as one position: a record with a field for each parameter of `moves`.
    fn position(&mut self, val: Val) -> Flow<Val> {
        self.fitted(val, &self.module.position.clone())
    }

    /// A value as a record with a field of each kind, where one field needs no tuple around it.
    pub(super) fn fitted(&mut self, val: Val, kinds: &[Kind]) -> Flow<Val> {
        let has_wrong_length = match &val.ty {
            Ty::Record(types) => types.len() != kinds.len(),
            ty => ty.is_number() || ty.is_str() || *ty == Ty::None,
        };
        match kinds {
            [only] => Ok(Val::record([self.conform(val, only)?])),
            _ if has_wrong_length => Err(self.refuse(
                format!(
                    "a position has {} parameters, but this is {}",
                    kinds.len(),
                    self.describe(&val)
                ),
                "give a value for each parameter of `moves`, as in `yield a - 1, b`",
            )),
            _ => self.conform(val, &Kind::Record(kinds.to_vec())),
        }
    }

    /// Visits the positions in a `Sum`, or the one position that any other value is.
    pub(super) fn for_each_part(
        &mut self,
        val: Val,
        visit: &dyn Fn(&mut Lowerer<'_>, Val) -> Flow<()>,
    ) -> Flow<()> {
        match val.ty {
            Ty::Sum(Some(_), _) => {
                self.fields(&val).into_iter().try_for_each(|part| visit(self, part))
            }
            Ty::Sum(None, _) => self.for_each_item(&val, |this, part| visit(this, part)),
            _ => {
                let part = self.position(val)?;
                visit(self, part)
            }
        }
    }

    /// `Sum(*parts)`. It is spread over words where the number of parts is known.
    pub(super) fn sum(&mut self, parts: Val) -> Flow<Val> {
        if self.module.position.is_empty() {
            return Err(
                self.refuse("a `Sum` cannot be a constant", "build it in `start` or `moves`")
            );
        }
        let is_known = matches!(&parts.ty, Ty::Record(all) if !all.iter().any(|ty| matches!(ty, Ty::Sum(None, _))));
        if !is_known || parts.words.len() > MAX_WORDS / 8 {
            let buffer = self.new_sum();
            self.iterate(parts, &|this, part| this.extend_sum(buffer.first(), part))?;
            return Ok(buffer);
        }
        let mut positions = Vec::new();
        for part in self.fields(&parts) {
            match part.ty {
                Ty::Sum(..) => positions.extend(self.fields(&part)),
                _ => positions.push(self.position(part)?),
            }
        }
        Ok(Val { ty: self.sum_type(Some(positions.len())), words: Val::record(positions).words })
    }

    pub(super) fn sum_in_buffer(&mut self, val: Val) -> Flow<Val> {
        let buffer = self.new_sum();
        self.extend_sum(buffer.first(), val)?;
        Ok(buffer)
    }

    pub(super) fn sum_type(&self, parts: Option<usize>) -> Ty {
        Ty::Sum(parts, Ty::Record(self.module.position.iter().map(type_of).collect()).into())
    }

    fn new_sum(&mut self) -> Val {
        self.new_buffer(self.sum_type(None), Operand::Int(4))
    }

    fn extend_sum(&mut self, buffer: Operand, val: Val) -> Flow<()> {
        self.for_each_part(val, &|this, part| {
            this.push(buffer, part);
            Ok(())
        })
    }

    /// Puts a value that fits `kind`. A negative number fails, unless `verdict` ends the game.
    pub(super) fn put(&mut self, val: &Val, kind: &Kind, verdict: Operand) -> Flow<()> {
        let item = match kind {
            Kind::Record(kinds) => {
                return self
                    .fields(val)
                    .iter()
                    .zip(kinds)
                    .try_for_each(|(field, kind)| self.put(field, kind, verdict));
            }
            Kind::Natural | Kind::Signed | Kind::Bool | Kind::Pool => {
                if *kind == Kind::Natural {
                    let is_negative = self.total(Total::Less, val.first(), Operand::Int(0));
                    let is_wrong = self.select(verdict, Operand::Int(0), is_negative);
                    self.fail_if(is_wrong, Role::Negative, [val.first(); 2])?;
                }
                self.put_word(val.first());
                return Ok(());
            }
            Kind::Str => &Kind::Signed,
            Kind::Bag => &Kind::Natural,
            Kind::Row(item) | Kind::Set(item) => item,
        };
        if kind.has_bits() && !self.program.is_for_logic {
            let bits = self.bits(val.first());
            self.put_word(bits);
        }
        let length = self.unary(Unary::Length, val.first());
        self.put_word(length);
        self.for_each_stored(val, |this, each| this.put(&each, item, verdict))
    }

    pub(super) fn put_word(&mut self, word: Operand) {
        let site = self.site(Role::Work);
        self.emit(Stmt::Put(word, site));
    }

    /// Takes a value of this kind from the input.
    pub(super) fn take(&mut self, kind: &Kind) -> Val {
        let site = self.site(Role::Work);
        let types = Ty::of_kind(kind, Flavour::Bag).words();
        let words = types.into_iter().map(|ty| self.compute(ty, Op::Take(site))).collect();
        Val { ty: type_of(kind), words }
    }
}
