//! Functions under `functools.cache`.
//!
//! Each run of a `def` makes a table, in which calls look up their arguments as they do in CPython.
//! But a rule file's top level lasts through many runs, which must not affect one another. So there a
//! table holds only results that are made of numbers, and any other result must never change.

use super::joins::Term;
use super::tables::Likeness;
use super::{Flow, Lowerer, Mark, Val};
use crate::ir::{
    Closure, Flavour, Key, Operand, Recall, Role, Sign, Spelling, Stmt, Total, Ty, Unary,
};
use crate::syntax::{Cache, Def, ExprKind, Name, is_hidden};

/// The bit of a list's or a set's word of bits that marks it as part of a cached result.
const CACHED: i64 = i64::MIN;

impl Lowerer<'_> {
    /// Gives a function an empty table, as each run of its `def` does.
    pub(super) fn define_cache(&mut self, cache: &Cache) -> Flow<()> {
        self.at_node(cache.decorator.span, |this| {
            // The text that is written for Python's functions, in certificates too, imports last.
            let first_name = match &cache.decorator.kind {
                ExprKind::Attribute(module, _) => module.as_name(),
                _ => cache.decorator.as_name(),
            };
            let is_missing = match first_name {
                Some(name) => !this.program.is_script && !this.is_defined(name)?,
                None => false,
            };
            let due = Ty::Foreign(format!("functools.{}", cache.name).into());
            if !is_missing && this.reference(&cache.decorator.kind)?.ty != due {
                return Err(this.refuse(
                    "this decorator is not the one from `functools`, and so is outside the subset",
                    "import `cache` from `functools`, and give nothing else its name",
                ));
            }
            let known = this.module.constants.len();
            let size = this.expr(&cache.size)?;
            this.module.constants.truncate(known);
            if size.ty != Ty::None {
                // One that is not known in advance may be too small for anything.
                let size = this.whole(size)?.known_int().unwrap_or(0);
                this.module.cache_sizes.insert(cache.table.clone(), size);
            }
            let key = this.key("table", 0);
            let ty = Ty::Open(Flavour::List, this.cell(key));
            let table = this.new_buffer(ty, Operand::Int(0));
            this.assign_name(&cache.table, table)
        })
    }

    /// The table of a function, if it has a cache.
    pub(super) fn table_of_cache(&mut self, function: &Val) -> Flow<Option<Val>> {
        let Some(closure) = function.closure() else { return Ok(None) };
        let def = self.def(closure);
        def.cache.as_ref().map(|cache| self.read_beside(closure, &cache.table)).transpose()
    }

    /// Calls a function that has a cache, with some arguments that may be starred.
    pub(super) fn call_cached(
        &mut self,
        closure: Closure,
        terms: Vec<(Term, bool)>,
        keywords: Vec<(Name, Val)>,
    ) -> Flow<Val> {
        let def = self.def(closure);
        let cache = def.cache.as_ref().expect("it has a cache");
        let table = self.read_beside(closure, &cache.table)?;
        let spans_runs = closure.scope.is_none() && !self.program.is_script;
        let mut has_floats = false;
        // The call comes first, since the look-up depends on what it gives.
        let (call, called) = self.block(|this| {
            let items =
                terms.iter().map(|(term, is_starred)| Ok((this.build(term.clone())?, *is_starred)));
            let items = items.collect::<Flow<_>>()?;
            let mut arguments = this.match_arguments(closure, items, keywords.clone())?;
            this.check_cached_call(&def, &arguments)?;
            if !this.program.is_script {
                arguments = this.as_cache_key(closure, arguments);
            }
            has_floats =
                arguments.iter().any(|val| this.hints.types.any(&val.ty, &Ty::may_be_float));
            let key = this.instance_for(closure, &def, &arguments)?;
            let result = this.call_instance_at(closure, key, arguments)?;
            if this.hints.types.any(&result.ty, &Ty::is_generator) {
                return Err(this.refuse_cached_generator(&def));
            }
            let is_pure = spans_runs || this.is_pure(key, &result.ty)?;
            let has_references = result.ty.words().iter().any(Ty::is_reference);
            if spans_runs && has_references {
                this.mark_as_cached(&result)?;
                return Ok((result, None));
            }
            this.program.has_state |= has_references && closure.scope.is_none();
            Ok((this.admit(&table, result)?, Some(is_pure)))
        });
        let (result, is_pure) = match called {
            Ok((result, Some(is_pure))) => (result, is_pure),
            other => {
                call.into_iter().for_each(|statement| self.emit(statement));
                return other.map(|(result, _)| result);
            }
        };
        let is_object = |term: &Term| matches!(term, Term::Value(Val { ty: Ty::Object(_), .. }));
        if !is_pure && terms.iter().any(|(term, _)| is_object(term)) {
            let cause =
                format!("`{}` is a method with a cache, and uses something that changes", def.name);
            return Err(self.refuse(cause, "make it a plain function"));
        }
        self.spell_arguments(
            terms,
            keywords,
            if spans_runs { Likeness::Type } else { Likeness::Python },
        )?;

        let (found, slot, site) = (self.var(Ty::Bool), self.var(Ty::Int), self.site(Role::Work));
        let value: Vec<_> = result.ty.words().into_iter().map(|ty| self.lasting_var(ty)).collect();
        // Python takes 1.0 for 1, although the function can tell them apart.
        let is_transparent = spans_runs || is_pure && !has_floats;
        let (table, results) = (table.first(), [&[found, slot], &value[..]].concat());
        self.emit(Stmt::Recall(
            Recall { table, results, reserves: true, is_transparent, site }.into(),
        ));
        let is_new = self.is_zero(Operand::Var(found));
        self.when(is_new, |this| {
            call.into_iter().for_each(|statement| this.emit(statement));
            this.set_vars(&value, &result.words);
            // Which results `lru_cache` has dropped matters only if a second call could give another.
            let limit = this.module.cache_sizes.get(&cache.table).copied().filter(|_| !is_pure);
            let cause =
                format!("the cache of `{}` is full, and it uses something that changes", def.name);
            let site = this.site(Role::Message(cause, "write `@cache`, which has no limit".into()));
            this.emit(Stmt::Remember {
                table,
                slot: Operand::Var(slot),
                from: result.words,
                limit,
                site,
            });
            Ok(())
        })?;
        Ok(Val { ty: result.ty, words: self.copies_of(&value) })
    }

    /// Whether an instance is sure to do the same at each call with the same arguments.
    fn is_pure(&mut self, instance: Key, result: &Ty) -> Flow<bool> {
        let mut is_pure =
            self.hints.types.is_steady(result) && !self.is_file_marked(Mark::ChangingGlobals);
        for variable in self.captures_of(instance) {
            let ((owner, name), buffer) = (self.declaration(variable)?, self.boxed(variable)?);
            let is_fixed = owner.binds_once(&name) || is_hidden(&name) && name.contains("cache");
            is_pure &= is_fixed && self.hints.types.is_steady(&buffer.ty);
        }
        Ok(is_pure)
    }

    /// Spells a key as CPython makes it: of the arguments as they are written, without the defaults.
    fn spell_arguments(
        &mut self,
        terms: Vec<(Term, bool)>,
        keywords: Vec<(Name, Val)>,
        likeness: Likeness,
    ) -> Flow<()> {
        let mut count = Operand::Int(keywords.len() as i64);
        for (term, is_starred) in &terms {
            let more = match term {
                Term::Value(row) if *is_starred => self.length(row),
                _ => Operand::Int(1),
            };
            count = self.total(Total::Add, count, more);
        }
        self.spell(Spelling::Start)?;
        self.spell(Spelling::Word(count))?;
        // A lone int is a key of another kind than a lone bool or float.
        if let ([(Term::Value(only), false)], [], Likeness::Python) =
            (&terms[..], &keywords[..], likeness)
            && only.ty.present().is_number()
        {
            let tag = self.tag(&only.unwrapped().1)?;
            self.when(tag, |this| this.spell(Spelling::Sign(Sign::NoInt)))?;
        }
        for (term, is_starred) in terms {
            match term {
                Term::Value(row) if is_starred => self.spell_items(&row, likeness)?,
                term => self.spell_term(term, likeness)?,
            }
        }
        for (name, val) in keywords {
            self.spell(Spelling::Sign(Sign::Keyword))?;
            let name = self.text(&name);
            self.spell_value(&name, likeness)?;
            self.spell_value(&val, likeness)?;
        }
        Ok(())
    }

    fn check_cached_call(&mut self, def: &Def, arguments: &[Val]) -> Flow<()> {
        if def.is_generator {
            return Err(self.refuse_cached_generator(def));
        }
        let is_inner =
            |ty: &Ty| matches!(ty, Ty::Function(Closure { scope: Some(_), .. }) | Ty::Bound(..));
        for val in arguments {
            let types = &self.hints.types;
            let (why, help) = match () {
                () if types.any(&val.ty, &Ty::is_unhashable) => (
                    "which Python cannot hash",
                    "pass a tuple or a frozenset, or leave out the cache",
                ),
                () if types.any(&val.ty, &|ty| ty.is_generator() || is_inner(ty)) => (
                    "which may give something else the next time",
                    "pass a tuple or a function of the top level, or leave out the cache",
                ),
                () => continue,
            };
            let cause =
                format!("`{}` has a cache, and gets {}, {why}", def.name, self.describe(val));
            return Err(self.refuse(cause, help));
        }
        Ok(())
    }

    /// A cache may take `True` for 1. So where calls differ in that alone, the function is not told
    /// which it has.
    fn as_cache_key(&mut self, closure: Closure, arguments: Vec<Val>) -> Vec<Val> {
        let Val { ty, words } = Val::record(arguments);
        let blurred = ty.blurred();
        let known =
            self.hints.cache_keys.entry((closure.def, blurred.clone())).or_insert(ty.clone());
        if *known != ty && *known != blurred {
            (*known, self.has_new_hints) = (blurred, true);
        }
        let ty = known.clone();
        self.fields(&Val { ty, words })
    }

    fn refuse_cached_generator(&mut self, def: &Def) -> super::Dead {
        let cause = format!(
            "`{}` has a cache and gives a generator, which Python would find empty the second time",
            def.name
        );
        self.blaming(def, |this| this.refuse(cause, "leave out the cache, or return a tuple"))
    }

    /// Marks each list and set within a value, so that a change to it fails.
    fn mark_as_cached(&mut self, val: &Val) -> Flow<()> {
        if let Ty::Optional(_) = val.ty {
            let (is_present, held) = val.unwrapped();
            return self.when(is_present, |this| this.mark_as_cached(&held));
        }
        if let Ty::Record(_) | Ty::Bound(..) = val.ty {
            return self.fields(val).iter().try_for_each(|field| self.mark_as_cached(field));
        }
        if !self.hints.types.any(&val.ty, &Ty::is_changeable) {
            return Ok(());
        }
        self.mark_file(Mark::CachedCollections);
        self.labelled("marked", |this, marked| {
            // A constant cannot change as it is, nor can what it holds.
            let is_constant = this.unary(Unary::IsConstant, val.first());
            this.guard(is_constant, |this| this.jump(marked))?;
            if val.ty.is_changeable() {
                let bits = this.unary(Unary::Bits, val.first());
                let bits = this.total(Total::Or, bits, Operand::Int(CACHED));
                this.emit(Stmt::SetBits(val.first(), bits));
            }
            let types = &this.hints.types;
            if !types.any(&types.item(&val.ty), &Ty::is_changeable) {
                return Ok(());
            }
            this.for_each_stored(val, |this, item| this.mark_as_cached(&item))
        })
    }

    /// 1 if a list or a set is part of a cached result, or 0.
    pub(super) fn is_cached(&mut self, buffer: Operand) -> Operand {
        if !self.is_file_marked(Mark::CachedCollections) {
            return Operand::Int(0);
        }
        let bits = self.unary(Unary::Bits, buffer);
        self.total(Total::Less, bits, Operand::Int(0))
    }

    /// The bits that stand for the small members of a set.
    pub(super) fn bits(&mut self, buffer: Operand) -> Operand {
        let bits = self.unary(Unary::Bits, buffer);
        match self.is_file_marked(Mark::CachedCollections) {
            true => self.total(Total::And, bits, Operand::Int(!CACHED)),
            false => bits,
        }
    }
}
