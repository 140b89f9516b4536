//! Keys, and the tables that serve for a script's sets and dicts where those are only looked up.

use super::cells::Usage;
use super::joins::{Part, Term};
use super::{Flow, Lowerer, Place, Val};
use crate::ir::{Flavour, Operand, Recall, Role, Sign, Spelling, Stmt, Ty, Var};

/// Which values have the same key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    /// Those that Python finds equal.
    Python,
    /// The same, except that a float is never like an int.
    Type,
}

/// Whether a set of these has no bits, although it may have members that are equal to ints.
pub(super) fn is_loose(member: &Ty) -> bool {
    matches!(member, Ty::None | Ty::Optional(_) | Ty::Float | Ty::Number { .. })
}

impl Lowerer<'_> {
    pub(super) fn is_table(&self, ty: &Ty) -> bool {
        self.program.is_script
            && !self.program.is_for_logic
            && matches!(ty, Ty::Open(Flavour::Set | Flavour::Dict, _))
            && !self.hints.types.is_used(ty, Usage::Listed)
    }

    pub(super) fn spell(&mut self, spelling: Spelling) -> Flow<()> {
        let site = self.site(Role::Work);
        self.emit(Stmt::Spell(spelling, site));
        Ok(())
    }

    fn enclosed(&mut self, sign: Sign, inside: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        self.spell(Spelling::Sign(sign))?;
        inside(self)?;
        self.spell(Spelling::Sign(Sign::End))?;
        Ok(())
    }

    fn spell_tuple(&mut self, items: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        let ((block, flow), site) = (self.block(items), self.site(Role::Work));
        self.emit(Stmt::SpellTuple(block, site));
        flow
    }

    pub(super) fn spell_term(&mut self, term: Term, likeness: Likeness) -> Flow<()> {
        let (is_str, parts) = match term {
            Term::Value(val) => return self.spell_value(&val, likeness),
            Term::Joined(flavour, parts, _) => (flavour == Flavour::Str, parts),
        };
        let items = |this: &mut Self| {
            parts.iter().try_for_each(|part| match part {
                Part::Run(row, ends) => this.spell_run(row, *ends, is_str, likeness),
                Part::Items(items) => items.iter().try_for_each(|item| match is_str {
                    true => this.spell(Spelling::Word(item.first())),
                    false => this.spell_value(item, likeness),
                }),
            })
        };
        if is_str { self.enclosed(Sign::Str, items) } else { self.spell_tuple(items) }
    }

    /// Spells each item of a buffer.
    pub(super) fn spell_items(&mut self, row: &Val, likeness: Likeness) -> Flow<()> {
        let ends = [Operand::Int(0), self.length(row)];
        self.spell_run(row, ends, false, likeness)
    }

    fn spell_run(
        &mut self,
        row: &Val,
        [start, stop]: [Operand; 2],
        is_str: bool,
        likeness: Likeness,
    ) -> Flow<()> {
        self.expose(&row.ty)?;
        match self.hints.types.item(&row.ty) {
            Ty::Never => Ok(()),
            item if is_str || item.is_int() => {
                self.spell(Spelling::Run([row.first(), start, stop]))
            }
            _ => {
                let place = Place { context: self.key("key", 0), ..self.place.clone() };
                self.visiting(place, |this| {
                    this.count([start, stop, Operand::Int(1)], |this, place| {
                        let item = this.load(row, place)?;
                        this.spell_value(&item, likeness)
                    })
                })
            }
        }
    }

    pub(super) fn spell_value(&mut self, val: &Val, likeness: Likeness) -> Flow<()> {
        let sign = |this: &mut Self, sign| this.spell(Spelling::Sign(sign));
        let word = |this: &mut Self, word| this.spell(Spelling::Word(word));
        match &val.ty {
            Ty::Never => Ok(()),
            Ty::Object(_) => sign(self, Sign::Object),
            Ty::None => sign(self, Sign::None),
            Ty::Bool | Ty::Int | Ty::IntOrBool => word(self, val.first()),
            Ty::Float | Ty::Number { .. } if likeness == Likeness::Type => {
                let tag = self.tag(val)?;
                self.enclosed(Sign::NoInt, |this| {
                    word(this, tag).and_then(|()| word(this, val.first()))
                })
            }
            Ty::Float | Ty::Number { .. } => {
                let key = self.call_prelude("_as_key", vec![val.clone()])?.words;
                self.when(key[0], |this| sign(this, Sign::Float))?;
                word(self, key[1])
            }
            Ty::Optional(_) => {
                let (is_present, held) = val.unwrapped();
                let is_none = self.is_zero(is_present);
                self.when(is_none, |this| sign(this, Sign::None))?;
                self.when(is_present, |this| this.spell_value(&held, likeness))
            }
            Ty::Verdict => {
                let is_none = self.is_zero(val.first());
                self.when(is_none, |this| sign(this, Sign::None))?;
                self.when(val.first(), |this| {
                    sign(this, Sign::Verdict).and_then(|()| word(this, val.first()))
                })
            }
            Ty::Function(closure) if closure.scope.is_none() => sign(self, Sign::Function)
                .and_then(|()| word(self, Operand::Int(closure.def as i64))),
            Ty::Character => self.enclosed(Sign::Str, |this| word(this, val.first())),
            Ty::Collection(Flavour::Str, _) => self.enclosed(Sign::Str, |this| {
                let ends = [Operand::Int(0), this.length(val)];
                this.spell_run(val, ends, true, likeness)
            }),
            Ty::Range => {
                let key = self.call_prelude("_range_key", vec![val.clone()])?;
                self.enclosed(Sign::Range, |this| this.spell_value(&key, likeness))
            }
            Ty::Record(_) | Ty::Sum(Some(_), _) => {
                let fields = self.fields(val);
                let items = |this: &mut Self| {
                    fields.iter().try_for_each(|field| this.spell_value(field, likeness))
                };
                if fields.len() < Spelling::MANY {
                    self.enclosed(Sign::Tuple, items)
                } else {
                    self.spell_tuple(items)
                }
            }
            Ty::Collection(Flavour::Tuple | Flavour::Bag, _) | Ty::Sum(None, _) => {
                let ends = [Operand::Int(0), self.length(val)];
                self.spell_tuple(|this| this.spell_run(val, ends, false, likeness))
            }
            Ty::Collection(Flavour::Frozenset, member) if !is_loose(member) => {
                self.enclosed(Sign::Set, |this| {
                    let bits = this.bits(val.first());
                    word(this, bits).and_then(|()| this.spell_items(val, likeness))
                })
            }
            _ => Err(self.refuse(
                format!("{} cannot be a key", self.describe(val)),
                "use a number, a str, a tuple or a frozenset of ints",
            )),
        }
    }

    /// Whether a table has a key, and its slot. The value, if it is found, goes into `value`.
    fn recall(
        &mut self,
        table: &Val,
        key: &Val,
        reserves: bool,
        value: &[Var],
    ) -> Flow<[Operand; 2]> {
        self.spell(Spelling::Start)?;
        self.spell_value(key, Likeness::Python)?;
        let (found, slot, site) = (self.var(Ty::Bool), self.var(Ty::Int), self.site(Role::Work));
        let (table, results) = (table.first(), [&[found, slot], value].concat());
        self.emit(Stmt::Recall(
            Recall { table, results, reserves, is_transparent: false, site }.into(),
        ));
        Ok([found, slot].map(Operand::Var))
    }

    /// The type of the values of a table. That of a set has none.
    fn value_type(&self, table: &Val) -> Ty {
        match self.hints.types.item(&table.ty) {
            Ty::Never => Ty::Never,
            Ty::Record(entry) if table.ty.is_dict() => entry[1].clone(),
            _ => Ty::None,
        }
    }

    /// A record of whether a table has a key, and a value that means nothing unless it has.
    pub(super) fn look_up(&mut self, table: &Val, key: &Val) -> Flow<Val> {
        let (vars, value) = self.vars(&self.value_type(table));
        let [found, _] = self.recall(table, key, false, &vars)?;
        Ok(match value.ty {
            Ty::Never => Val::record([Val::bool(false), Val::of(Ty::None)]),
            _ => Val::record([Val::word(Ty::Bool, found), value]),
        })
    }

    /// Gives a key a value, for which the table's type has been widened.
    pub(super) fn remember(&mut self, table: &Val, key: &Val, value: Val) -> Flow<()> {
        let ty = self.value_type(table);
        let value = self.settle(value)?;
        let (from, old) = (self.convert(value, &ty)?.words, self.vars(&ty).0);
        let ([_, slot], site) = (self.recall(table, key, true, &old)?, self.site(Role::Work));
        self.emit(Stmt::Remember { table: table.first(), slot, from, limit: None, site });
        Ok(())
    }

    pub(super) fn forget(&mut self, table: &Val, key: &Val) -> Flow<()> {
        let old = self.vars(&self.value_type(table)).0;
        let [found, slot] = self.recall(table, key, false, &old)?;
        self.when(found, |this| {
            this.emit(Stmt::Forget(table.first(), Some(slot)));
            Ok(())
        })
    }
}
