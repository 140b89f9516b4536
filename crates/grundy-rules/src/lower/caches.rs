//! Functions under `functools.cache`.
//!
//! CPython hands out the same object for the same arguments, while here a function may run again at
//! any call. The two agree as long as the result never changes or runs out, and the function neither
//! sees a change in the variables around it nor makes one. Whatever breaks that is refused.

use grundy_core::wording::listed;

use super::{Flow, Lowerer, Mark, Val};
use crate::ir::{Closure, Flavour, Key, Operand, Role, Stmt, Total, Ty, Unary};
use crate::syntax::{Cache, Def, Display, Name};

/// The bit of a list's or a set's word of bits that marks it as part of a cached result.
const CACHED: i64 = i64::MIN;

/// What a call of a cached function has found on entry, and needs again as it returns.
pub(super) struct CachedCall {
    /// The variables around it that could change, with their names.
    watched: Vec<(Key, Name)>,
    /// The cache and the key under which its result is to be remembered, if it is.
    slot: Option<(u32, Operand)>,
}

impl Lowerer<'_> {
    /// Refuses a decorator that is only named like those of `functools`.
    pub(super) fn check_decorator(&mut self, cache: &Cache) -> Flow<()> {
        if !self.is_defined(&cache.decorator)? {
            return Ok(());
        }
        self.at_node(cache.span, |this| match this.read_name(&cache.decorator)?.ty {
            Ty::Module("functools") => Ok(()),
            _ => Err(this.refuse(
                "this decorator is not the one from `functools`, and so is outside the subset",
                "import `cache` from `functools`, and give nothing else its name",
            )),
        })
    }

    /// Starts the cache of an inner function afresh, as each run of its `def` does.
    pub(super) fn define_cache(&mut self, cache: &Cache) -> Flow<()> {
        self.check_decorator(cache)?;
        let empty = self.display(Display::List, Vec::new())?;
        self.assign_name(&cache.snapshot, empty)
    }

    pub(super) fn check_cached_call(&mut self, def: &Def, arguments: &[Val]) -> Flow<()> {
        if def.is_generator {
            return Err(self.refuse_cached_generator(def));
        }
        let is_inner = |ty: &Ty| matches!(ty, Ty::Function(closure) if closure.scope.is_some());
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
    pub(super) fn as_cache_key(&mut self, closure: Closure, arguments: Vec<Val>) -> Vec<Val> {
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

    /// Opens the body of a cached function, and returns early with a remembered result. Only results
    /// made of numbers are remembered, and only where all that the function sees can be hashed.
    pub(super) fn enter_cached(
        &mut self,
        def: &Def,
        mut seen: Vec<Val>,
        captures: &[Key],
        result: &Ty,
    ) -> Flow<CachedCall> {
        let mut watched = Vec::new();
        for &variable in captures {
            let (owner, name) = self.declaration(variable)?;
            if Cache::is_snapshot(&name) {
                continue;
            }
            let buffer = self.boxed(variable)?;
            let types = &self.hints.types;
            let held = types.item(&buffer.ty);
            if !owner.binds_once(&name)
                || types.any(&held, &|ty| ty.is_unhashable() || ty.is_generator())
            {
                watched.push((variable, name));
            }
            seen.push(self.view(&buffer, Flavour::Tuple));
        }
        watched.sort_unstable();
        self.check_unchanged(def, &watched, "has changed since an earlier call")?;

        let (seen, types) = (Val::record(seen), &self.hints.types);
        let is_plain = |ty: &Ty| {
            ty.is_int()
                || matches!(ty, Ty::Never | Ty::Character | Ty::Record(_) | Ty::Collection(..))
        };
        if *result == Ty::Never
            || result.words().iter().any(Ty::is_reference)
            || types.any(&seen.ty, &|ty| !is_plain(ty))
        {
            return Ok(CachedCall { watched, slot: None });
        }
        let (key, cache) = (self.flattened(&[seen])?.first(), self.program.caches as u32);
        self.program.caches += 1;
        let (found, (results, val)) = (self.var(Ty::Bool), self.vars(result));
        self.emit(Stmt::Recall { cache, key, found, results });
        self.emit(Stmt::Guard(Operand::Var(found), vec![Stmt::Return(val.words)]));
        Ok(CachedCall { watched, slot: Some((cache, key)) })
    }

    /// Closes the body of a cached function, which gives `result`.
    pub(super) fn leave_cached(&mut self, def: &Def, call: CachedCall, result: &Val) -> Flow<()> {
        if self.hints.types.any(&result.ty, &Ty::is_generator) {
            return Err(self.refuse_cached_generator(def));
        }
        self.check_unchanged(def, &call.watched, "changes during the call")?;
        self.mark_as_cached(result)?;
        if let Some((cache, key)) = call.slot {
            let site = self.site(Role::Work);
            self.emit(Stmt::Remember { cache, key, from: result.words.clone(), site });
        }
        Ok(())
    }

    /// Fails unless the variables hold what they did at the first call since the function's `def`.
    fn check_unchanged(&mut self, def: &Def, watched: &[(Key, Name)], how: &str) -> Flow<()> {
        let Some(cache) = def.cache.as_ref().filter(|_| !watched.is_empty()) else { return Ok(()) };
        let names = listed(watched.iter().map(|(_, name)| format!("`{name}`")), "or");
        let cause = format!("`{}` has a cache, but {names}, which it uses, {how}", def.name);
        let help = "leave out the cache, or pass what changes as an argument";
        let boxes = watched.iter().map(|&(variable, _)| self.boxed(variable));
        let boxes = boxes.collect::<Flow<Vec<_>>>()?;
        self.blaming(def, |this| {
            if boxes.iter().any(|each| this.hints.types.any(&each.ty, &Ty::is_generator)) {
                return Err(this.refuse(cause, help));
            }
            let (snapshot, now) = (this.read_name(&cache.snapshot)?, this.flattened(&boxes)?);
            let is_same = this.call_prelude("_matches_snapshot", vec![snapshot, now])?;
            let differs = this.is_zero(is_same.first());
            this.fail_if(differs, Role::Message(cause, help.into()), [Operand::Int(0); 2])
        })
    }

    /// A row of integers that tells these values from all others of their types.
    fn flattened(&mut self, vals: &[Val]) -> Flow<Val> {
        let out = self.new_buffer(Ty::collection(Flavour::Tuple, Ty::Int), Operand::Int(4));
        vals.iter().try_for_each(|val| self.flatten(out.first(), val))?;
        Ok(out)
    }

    fn flatten(&mut self, out: Operand, val: &Val) -> Flow<()> {
        if matches!(val.ty, Ty::Record(_) | Ty::Sum(Some(_), _)) {
            return self.fields(val).iter().try_for_each(|field| self.flatten(out, field));
        }
        let is_row = val.ty.is_reference();
        let mut words =
            if is_row { vec![self.unary(Unary::Length, val.first())] } else { val.words.clone() };
        if val.ty.is_set() {
            words.push(self.bits(val.first()));
        }
        words.into_iter().for_each(|word| self.push(out, Val::word(Ty::Int, word)));
        if is_row {
            self.for_each_stored(val, |this, item| this.flatten(out, &item))
        } else {
            Ok(())
        }
    }

    /// Marks each list and set within a value, so that a change to it fails.
    fn mark_as_cached(&mut self, val: &Val) -> Flow<()> {
        if let Ty::Record(_) = val.ty {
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
