//! Functions that are compiled apart: once for each choice of argument types.

use foldhash::HashMap;

use super::statements::{Exits, Yields};
use super::{Dead, Flow, Lowerer, Place, Point, Val};
use crate::ir::{Closure, Flavour, FunctionId, Key, MAX_WORDS, Op, Operand, Role, Stmt, Ty, Var};
use crate::syntax::Def;

/// What a compiled function takes and gives. A recursive call may widen it.
#[derive(Clone)]
pub(super) struct Signature {
    parameters: Vec<Ty>,
    /// The boxed variables of enclosing functions that it needs.
    captures: Vec<Key>,
    result: Ty,
}

#[derive(Default)]
pub(super) struct Instances {
    lowered: HashMap<Key, FunctionId>,
    /// Those being lowered, and whether a call has already relied on the signature.
    open: Vec<(Closure, Key, bool)>,
}

impl Instances {
    pub(super) fn is_open(&self, closure: Closure) -> bool {
        self.open.iter().any(|&(open, ..)| open == closure)
    }
}

impl Lowerer<'_> {
    /// Calls a function, or starts a generator, without inlining it.
    pub(super) fn call_instance(&mut self, closure: Closure, arguments: Vec<Val>) -> Flow<Val> {
        let key = self.instance_for(closure, &self.def(closure), &arguments)?;
        self.call_instance_at(closure, key, arguments)
    }

    /// The boxed variables of other functions that an instance uses.
    pub(super) fn captures_of(&self, key: Key) -> Vec<Key> {
        self.hints.signatures[&key].captures.clone()
    }

    pub(super) fn call_instance_at(
        &mut self,
        closure: Closure,
        key: Key,
        arguments: Vec<Val>,
    ) -> Flow<Val> {
        let def = self.def(closure);
        if !self.instances.lowered.contains_key(&key) {
            self.lower_instance(closure, key);
        }
        for (_, _, is_relied_on) in self.instances.open.iter_mut().filter(|open| open.1 == key) {
            *is_relied_on = true;
        }
        let (function, signature) = (self.instances.lowered[&key], self.signature(key));
        let mut words = Vec::new();
        for (val, ty) in arguments.into_iter().zip(&signature.parameters) {
            words.extend(self.convert(val, ty)?.words);
        }
        for &variable in &signature.captures {
            words.push(self.boxed(variable)?.first());
        }
        let site = self.site(Role::Work);
        if def.is_generator {
            let ty = Ty::Open(Flavour::Generator, self.cell(key));
            let generator =
                self.compute(ty.clone(), Op::Start { function, arguments: words, site });
            return Ok(Val::word(ty, generator));
        }
        let (results, val) = self.vars(&signature.result);
        self.emit(Stmt::Call { function, arguments: words, results, site });
        if signature.result == Ty::Never {
            // It never returns, so this failure is never reached.
            return Err(self.fail(Role::Work, [Operand::Int(0); 2]));
        }
        if !def.is_prelude {
            self.restore_watches();
        }
        Ok(val)
    }

    fn signature(&self, key: Key) -> Signature {
        let (Signature { parameters, captures, result }, types) =
            (&self.hints.signatures[&key], &self.hints.types);
        let parameters = parameters.iter().map(|ty| types.canonical(ty)).collect();
        Signature { parameters, captures: captures.clone(), result: types.canonical(result) }
    }

    /// A call from inside a function of the user's goes to the same instance, whatever the types.
    pub(super) fn instance_for(
        &mut self,
        closure: Closure,
        def: &Def,
        arguments: &[Val],
    ) -> Flow<Key> {
        let types: Vec<Ty> =
            arguments.iter().map(|val| self.hints.types.canonical(&val.ty)).collect();
        let open = self.instances.open.iter().find(|open| open.0 == closure && !def.is_prelude);
        let Some(&(_, key, _)) = open else {
            let key = self.intern(Point::Instance(closure, types.clone()));
            let signature =
                Signature { parameters: types, captures: Vec::new(), result: Ty::Never };
            self.hints.signatures.entry(key).or_insert(signature);
            return Ok(key);
        };
        let mut signature = self.signature(key);
        for ((held, ty), parameter) in
            signature.parameters.iter_mut().zip(types).zip(&def.parameters)
        {
            let Some(joined) = self.hints.types.join(held, &ty) else {
                return Err(self.clash(&format!("`{}`", parameter.name), (held.clone(), ty)));
            };
            self.has_new_hints |= std::mem::replace(held, joined.clone()) != joined;
        }
        self.hints.signatures.insert(key, signature);
        Ok(key)
    }

    pub(super) fn capture(&mut self, instance: Key, variable: Key) -> Var {
        self.hints.signatures.entry(instance).and_modify(|each| each.captures.push(variable));
        self.has_new_hints = true;
        self.receive_box(variable)
    }

    fn lower_instance(&mut self, closure: Closure, key: Key) {
        let (def, signature) = (self.def(closure), self.signature(key));
        let place = Place {
            context: key,
            at: self.place.at,
            is_shared: def.is_prelude,
            ..Place::default()
        };
        self.instances.open.push((closure, key, false));
        self.in_new_function(|this| {
            this.instances.lowered.insert(key, this.function.id);
            this.function.instance = Some(key);
            let (mut parameters, arguments): (Vec<_>, Vec<_>) =
                signature.parameters.iter().map(|ty| this.vars(ty)).unzip();
            parameters.push(
                signature.captures.iter().map(|&variable| this.receive_box(variable)).collect(),
            );
            this.function.function.parameters = parameters.concat();
            let names = def.parameters.iter().map(|each| each.name.clone());
            this.function.function.formals = names.zip(signature.parameters.clone()).collect();
            this.function.function.is_generator = def.is_generator;
            this.function.function.built_in = def.is_prelude.then(|| def.name.clone());
            let _ = this.in_scope(&def, closure.scope, place, arguments, |this| {
                match def.is_generator {
                    true => this.generator_instance(&def, key),
                    false => this.function_instance(&def, key),
                }
            });
        });
        self.instances.open.pop();
    }

    fn generator_instance(&mut self, def: &Def, key: Key) -> Flow<()> {
        let generator = Val::of(Ty::Open(Flavour::Generator, self.cell(key)));
        self.function.function.result = self.hints.types.item(&generator.ty);
        let on_yield = |this: &mut Lowerer<'_>, val| {
            this.note_filling(&generator.ty, 0);
            let val = this.admit(&generator, val)?;
            let words = this.narrow_enough(val)?;
            this.emit(Stmt::Yield(words));
            this.restore_watches();
            Ok(())
        };
        self.labelled("finished", |this, finished| {
            this.statements(&def.body, Exits::generator(Yields { to: &on_yield, finished }))
        })?;
        self.emit(Stmt::Return(Vec::new()));
        Ok(())
    }

    fn function_instance(&mut self, def: &Def, key: Key) -> Flow<()> {
        let assumed = self.signature(key).result;
        let val = self.function_body(def)?;
        let val = self.settle(val)?;
        let Some(result) = self.hints.types.join(&assumed, &val.ty) else {
            // An earlier pass saw only some of its paths.
            self.hints.signatures.entry(key).and_modify(|each| each.result = val.ty.clone());
            self.has_new_hints = true;
            return Err(Dead);
        };
        let is_relied_on = self.instances.open.last().is_some_and(|open| open.2);
        self.has_new_hints |= result != assumed && is_relied_on;
        self.hints.signatures.entry(key).and_modify(|each| each.result = result.clone());
        let val = self.convert(val, &result)?;
        self.function.function.result = result;
        let words = self.narrow_enough(val)?;
        self.emit(Stmt::Return(words));
        Ok(())
    }

    fn narrow_enough(&mut self, val: Val) -> Flow<Vec<Operand>> {
        if val.words.len() > MAX_WORDS {
            return Err(self.refuse("this result has too many fields", "return a list"));
        }
        Ok(val.words)
    }
}
