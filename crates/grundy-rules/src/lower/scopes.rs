//! Names: which variable each one means, and reading and assigning it.

use std::sync::Arc;

use foldhash::HashMap;

use super::flow::Typing;
use super::{Dead, Flow, Lowerer, Mark, Place, Point, Val};
use crate::ir::{
    Closure, Flavour, FunctionId, Key, Op, Operand, Role, Stmt, Total, Ty, Unary, Var,
};
use crate::syntax::{Def, Name};

const UNBOUND_HELP: &str = "give it a value on every path that leads here";

fn unbound(name: &Name) -> String {
    format!("`{name}` is read before it has a value")
}

/// One call of a function that is being lowered.
pub(super) struct Scope {
    def: Arc<Def>,
    parent: Option<Key>,
    /// The compiled function that holds its variables.
    function: FunctionId,
    number: u32,
    /// Parameters and inner functions that are never assigned again.
    fixed: HashMap<Name, Val>,
    variables: Vec<Key>,
}

impl Lowerer<'_> {
    /// Lowers `body` in a new scope, named `place.context`, with the parameters bound.
    pub(super) fn in_scope<T>(
        &mut self,
        def: &Arc<Def>,
        parent: Option<Key>,
        place: Place,
        arguments: Vec<Val>,
        body: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let (key, function) = (place.context, self.function.id);
        self.scopes_opened += 1;
        let (number, fixed, variables) = (self.scopes_opened, HashMap::default(), Vec::new());
        let shadowed = self
            .scopes
            .insert(key, Scope { def: def.clone(), parent, function, number, fixed, variables });
        let place = Place { scope: Some(key), is_prelude: def.is_prelude, ..place };
        let result = self.visiting(place, |this| {
            if !this.hints.marks.is_empty() {
                def.bindings.iter().for_each(|name| this.prepare(key, name));
            }
            for (parameter, val) in def.parameters.iter().zip(arguments) {
                this.bind(&parameter.name, val)?;
            }
            body(this)
        });
        self.function.env.retain(|_, binding| binding.scope < number);
        self.scopes.remove(&key);
        self.scopes.extend(shadowed.map(|scope| (key, scope)));
        result
    }

    fn variable(&mut self, scope: Key, name: &Name) -> Key {
        self.intern(Point::Variable(scope, name.clone()))
    }

    /// Clears the flag of a variable, or makes its box, as its scope opens.
    fn prepare(&mut self, scope: Key, name: &Name) {
        let variable = self.variable(scope, name);
        if self.is_marked(variable, Mark::Boxed) {
            let buffer = self.new_box(variable);
            let var = self.receive_box(variable);
            self.emit(Stmt::Let(var, Op::Copy(buffer.first())));
        } else if self.is_marked(variable, Mark::Flagged) {
            let flag = self.flag(variable);
            self.emit(Stmt::Let(flag, Op::Copy(Operand::Int(0))));
        } else {
            return;
        }
        self.scopes.entry(scope).and_modify(|scope| scope.variables.push(variable));
    }

    /// The open scope of a flagged or boxed variable.
    fn scope_of(&self, variable: Key) -> Option<&Scope> {
        self.scopes.values().find(|scope| scope.variables.contains(&variable))
    }

    /// The function that a boxed variable belongs to, and its name there.
    pub(super) fn declaration(&mut self, variable: Key) -> Flow<(Arc<Def>, Name)> {
        let found = self.scopes.iter().find(|(_, scope)| scope.variables.contains(&variable));
        let Some((key, def)) = found.map(|(&key, scope)| (key, scope.def.clone())) else {
            return Err(self.escaped());
        };
        let name = def.bindings.iter().find(|name| self.variable(key, name) == variable).cloned();
        Ok((def, name.ok_or(Dead)?))
    }

    /// Whether a function of the user's is being lowered within another compiled function.
    pub(super) fn is_inlined_in_a_caller(&self, closure: Closure) -> bool {
        let def = self.def(closure);
        let is_it = |scope: &Scope| Arc::ptr_eq(&scope.def, &def) && scope.parent == closure.scope;
        !def.is_prelude
            && self.scopes.values().any(|it| is_it(it) && it.function != self.function.id)
    }

    /// The function of the prelude that the walk is in, if any.
    pub(super) fn current_built_in(&self) -> Option<Name> {
        let def = &self.scopes.get(&self.place.scope?)?.def;
        def.is_prelude.then(|| def.name.clone())
    }

    /// The only argument of `valid`, if the walk is in that function and nothing assigns to it.
    pub(super) fn argument_of_valid(&self) -> Option<&Val> {
        let (scope, (_, valid)) =
            (self.scopes.get(&self.place.scope?)?, self.top_level_function("valid")?);
        let [only] = &valid.parameters[..] else { return None };
        let val = scope.fixed.get(&only.name)?;
        (Arc::ptr_eq(&scope.def, &valid) && val.ty.is_buffer()).then_some(val)
    }

    /// Whether the file, or a function around the current line, binds a name.
    pub(super) fn is_defined(&mut self, name: &str) -> Flow<bool> {
        Ok(self.owner(name)?.is_some() || self.module.defines(name))
    }

    pub(super) fn scope_number_of(&self, variable: Key) -> u32 {
        self.scope_of(variable).map_or(0, |scope| scope.number)
    }

    /// The scope that binds a name, or `None` for a name of the file or a built-in.
    fn owner(&mut self, name: &str) -> Flow<Option<Key>> {
        let mut next = self.place.scope;
        while let Some(key) = next {
            let Some(scope) = self.scopes.get(&key) else { return Err(self.escaped()) };
            if scope.def.globals.iter().any(|global| &**global == name) {
                return Ok(None);
            }
            if scope.def.times_bound(name) > 0 {
                break;
            }
            next = scope.parent;
        }
        Ok(next)
    }

    /// The local names that the current line can see.
    pub(super) fn visible_names(&self) -> Vec<Name> {
        let scope = |key: Option<Key>| self.scopes.get(&key?);
        let chain = std::iter::successors(scope(self.place.scope), |inner| scope(inner.parent));
        chain.flat_map(|scope| scope.def.bindings.clone()).collect()
    }

    fn escaped(&mut self) -> Dead {
        self.refuse(
            "returning a function from a function is outside the subset",
            "give the inner function more parameters, and define it at the top level",
        )
    }

    /// Binds a parameter or an inner function, which needs no variable if nothing assigns it again.
    pub(super) fn bind(&mut self, name: &Name, val: Val) -> Flow<()> {
        let key = self.place.scope.ok_or(Dead)?;
        let is_boxed = !self.hints.marks.is_empty() && {
            let variable = self.variable(key, name);
            self.is_marked(variable, Mark::Boxed)
        };
        match self.scopes.get_mut(&key) {
            Some(scope) if scope.def.times_bound(name) == 1 && !is_boxed => {
                scope.fixed.insert(name.clone(), val);
                Ok(())
            }
            _ => self.assign_name(name, val),
        }
    }

    pub(super) fn assign_name(&mut self, name: &Name, val: Val) -> Flow<()> {
        let val = self.settle(val)?;
        let Some(key) = self.owner(name)? else { return self.define_constant(name, val) };
        let is_near =
            self.scopes[&key].function == self.function.id && self.function.unordered.is_empty();
        if Some(key) != self.place.scope && !is_near {
            self.note_change(Operand::Int(0), false);
        }
        let (variable, scope) = (self.variable(key, name), &self.scopes[&key]);
        if scope.function == self.function.id && !self.is_marked(variable, Mark::Boxed) {
            self.store_variable(variable, scope.number, val, scope.def.times_bound(name) == 1);
            return Ok(());
        }
        let buffer = self.boxed(variable)?;
        self.fill_box(&buffer, val)
    }

    pub(super) fn new_box(&mut self, variable: Key) -> Val {
        let ty = Ty::Open(Flavour::List, self.cell(variable));
        self.new_buffer(ty, Operand::Int(1))
    }

    pub(super) fn read_box(&mut self, buffer: &Val, name: &Name) -> Flow<Val> {
        let length = self.unary(Unary::Length, buffer.first());
        let is_empty = self.is_zero(length);
        self.fail_if(is_empty, Role::Message(unbound(name), UNBOUND_HELP.into()), [length; 2])?;
        self.load(buffer, Operand::Int(0))
    }

    pub(super) fn fill_box(&mut self, buffer: &Val, val: Val) -> Flow<()> {
        let val = self.admit(buffer, val)?;
        self.emit(Stmt::Truncate(buffer.first(), Operand::Int(0)));
        self.push(buffer.first(), val);
        Ok(())
    }

    pub(super) fn read_name(&mut self, name: &Name) -> Flow<Val> {
        let Some(key) = self.owner(name)? else { return self.read_global(name) };
        let scope = &self.scopes[&key];
        let is_ours = scope.function == self.function.id;
        let travels =
            |val: &&Val| is_ours || !val.words.iter().any(|word| matches!(word, Operand::Var(_)));
        if let Some(val) = scope.fixed.get(name).filter(travels) {
            return Ok(val.clone());
        }
        let variable = self.variable(key, name);
        if !is_ours || self.is_marked(variable, Mark::Boxed) {
            let buffer = self.boxed(variable)?;
            return self.read_box(&buffer, name);
        }
        let Some(binding) = self.function.env.get(&variable).cloned() else {
            self.mark(variable, Mark::Flagged);
            let help = match self.module.defines(name) {
                true => "a function cannot change a constant of the file; use another name here",
                false => UNBOUND_HELP,
            };
            return Err(self.refuse(unbound(name), help));
        };
        if !binding.is_certain {
            let flag = Operand::Var(self.flag(variable));
            let is_unset = self.total(Total::Equal, flag, Operand::Int(0));
            self.fail_if(is_unset, Role::Message(unbound(name), UNBOUND_HELP.into()), [flag; 2])?;
        }
        self.value_of(variable, binding).map_err(|clash| self.clash(&format!("`{name}`"), clash))
    }

    /// The value of a name in the current function, if reading it could not fail.
    pub(super) fn peek_name(&mut self, name: &Name) -> Option<Val> {
        let variable = self.variable(self.place.scope?, name);
        let binding = self.function.env.get(&variable).filter(|binding| binding.is_certain)?;
        self.value_of(variable, binding.clone()).ok()
    }

    /// Whether a name is a variable of the current function, which no function inside that mentions.
    pub(super) fn is_private(&self, name: &Name) -> bool {
        let scope = self.place.scope.and_then(|key| self.scopes.get(&key));
        scope.is_some_and(|scope| scope.def.times_bound(name) > 0 && !scope.def.shares(name))
    }

    /// Makes a variable unreadable until it is assigned again, and says whether that can be done.
    pub(super) fn spoil(&mut self, name: &Name) -> bool {
        let Some(key) = self.place.scope.filter(|key| self.scopes[key].def.times_bound(name) > 0)
        else {
            return false;
        };
        let variable = self.variable(key, name);
        if let Some(binding) = self.function.env.get_mut(&variable) {
            (binding.typing, binding.words) = (Typing::Clash(Ty::Never, Ty::Never), None);
        }
        !self.is_marked(variable, Mark::Boxed) && !self.is_marked(variable, Mark::Flagged)
    }

    pub(super) fn clash(&mut self, what: &str, (a, b): (Ty, Ty)) -> Dead {
        if a == Ty::Never {
            return self.refuse_order();
        }
        let help = "give it one type on every path";
        let (a, b) = (self.hints.types.describe(&a), self.hints.types.describe(&b));
        self.refuse(format!("{what} is {a} on one path and {b} on another"), help)
    }

    /// The box of a variable, as a list that is empty until the variable has a value. A function
    /// that does not own the variable gets the box as a hidden parameter.
    pub(super) fn boxed(&mut self, variable: Key) -> Flow<Val> {
        if self.mark(variable, Mark::Boxed) {
            return Err(Dead);
        }
        let var = match (self.function.boxes.get(&variable), self.function.instance) {
            (Some(&var), _) => var,
            (None, Some(instance)) if self.scope_of(variable).is_some() => {
                self.capture(instance, variable)
            }
            _ => return Err(self.escaped()),
        };
        Ok(Val::word(Ty::Open(Flavour::List, self.cell(variable)), Operand::Var(var)))
    }

    pub(super) fn receive_box(&mut self, variable: Key) -> Var {
        let ty = Ty::Open(Flavour::List, self.cell(variable));
        let var = self.var(ty);
        self.function.boxes.insert(variable, var);
        var
    }
}
