//! Writing statements of the IR, with constants folded.

use foldhash::HashMap;

use super::flow::Env;
use super::order::Permits;
use super::{Dead, Flow, Lowerer, Val};
use crate::ir::{
    Action, Block, Checked, Function, FunctionId, Key, Literal, Op, Operand, Operation, Role, Site,
    SiteId, Stmt, Total, Ty, Unary, Var, Variable,
};

/// Native code for a function much longer than this would take seconds to make.
const MAX_STATEMENTS: usize = 60_000;

/// The function being written.
#[derive(Default)]
pub(super) struct Builder {
    pub(super) id: FunctionId,
    pub(super) function: Function,
    statements: usize,
    pub(super) env: Env,
    /// A variable has words of its own for each type that it takes.
    pub(super) storage: HashMap<(Key, Ty), Vec<Var>>,
    /// Each variable that was given a reference, in order.
    pub(super) assigned_references: Vec<Key>,
    /// The flag of a flagged variable.
    pub(super) flags: HashMap<Key, Var>,
    /// The buffer of a boxed variable.
    pub(super) boxes: HashMap<Key, Var>,
    /// The instance that this is, if it can capture variables.
    pub(super) instance: Option<Key>,
    /// The unordered loops around the current line, outermost first.
    pub(super) unordered: Vec<Permits>,
}

impl Builder {
    pub(super) fn is_too_large(&self) -> bool {
        self.statements > MAX_STATEMENTS
    }
}

impl Lowerer<'_> {
    /// Writes a new function, and comes back to the current one.
    pub(super) fn in_new_function<T>(
        &mut self,
        write: impl FnOnce(&mut Self) -> T,
    ) -> (FunctionId, T) {
        let id = self.program.functions.len();
        self.program.functions.push(Function::default());
        let outer = std::mem::replace(&mut self.function, Builder { id, ..Builder::default() });
        let (copies, origin) = (std::mem::replace(&mut self.copies, 1), self.origin.take());
        let result = write(self);
        (self.copies, self.origin) = (copies, origin);
        self.program.functions[id] = std::mem::replace(&mut self.function, outer).function;
        (id, result)
    }

    pub(super) fn emit(&mut self, statement: Stmt) {
        self.function.statements += 1;
        self.function.function.body.push(statement);
    }

    /// Collects what `write` emits.
    pub(super) fn block<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let outer = std::mem::take(&mut self.function.function.body);
        let result = write(self);
        (std::mem::replace(&mut self.function.function.body, outer), result)
    }

    /// Collects what `write` emits as an action on the first of `words`, with the others as its value.
    pub(super) fn operation<T>(
        &mut self,
        action: Action,
        words: &[Operand],
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (code, result) = self.block(write);
        let (target, value) = (words[0], words[1..].to_vec());
        self.emit(Stmt::Operation(Box::new(Operation { action, target, value, code })));
        result
    }

    pub(super) fn var(&mut self, ty: Ty) -> Var {
        let span = (!self.place.is_shared).then_some(self.place.at);
        let variables = &mut self.function.function.variables;
        variables.push(Variable { ty, is_temporary: true, span });
        Var(variables.len() as u32 - 1)
    }

    /// A variable that may be set at any number of places.
    pub(super) fn lasting_var(&mut self, ty: Ty) -> Var {
        let var = self.var(ty);
        self.function.function.variables[var.0 as usize].is_temporary = false;
        var
    }

    /// Fresh variables for a value of this type, and that value.
    pub(super) fn vars(&mut self, ty: &Ty) -> (Vec<Var>, Val) {
        let vars: Vec<Var> = ty.words().into_iter().map(|word| self.var(word)).collect();
        let words = vars.iter().copied().map(Operand::Var).collect();
        (vars, Val { ty: ty.clone(), words })
    }

    /// Variables that start as 0 and may be set again.
    pub(super) fn zeroed_vars(&mut self, ty: &Ty) -> Vec<Var> {
        let vars: Vec<Var> = ty.words().into_iter().map(|word| self.lasting_var(word)).collect();
        self.set_vars(&vars, &vec![Operand::Int(0); vars.len()]);
        vars
    }

    pub(super) fn set_vars(&mut self, vars: &[Var], words: &[Operand]) {
        vars.iter().zip(words).for_each(|(&var, &word)| self.emit(Stmt::Let(var, Op::Copy(word))));
    }

    /// What some variables hold now, in words that a later assignment will not change.
    pub(super) fn copies_of(&mut self, vars: &[Var]) -> Vec<Operand> {
        let copy = |&var| self.compute(self.type_of_var(var).clone(), Op::Copy(Operand::Var(var)));
        vars.iter().map(copy).collect()
    }

    pub(super) fn type_of_var(&self, var: Var) -> &Ty {
        &self.function.function.variables[var.0 as usize].ty
    }

    pub(super) fn compute(&mut self, ty: Ty, op: Op) -> Operand {
        let var = self.var(ty);
        self.emit(Stmt::Let(var, op));
        Operand::Var(var)
    }

    pub(super) fn site(&mut self, role: Role) -> SiteId {
        let place = &self.place;
        let span = (!place.is_shared).then_some(place.at);
        let (callers, watches) = (place.callers.clone(), place.watches.clone());
        let (built_in, needs_one_item) = (self.current_built_in(), place.needs_one_item);
        let words = place.words.clone();
        self.program.sites.push(Site {
            span,
            callers,
            watches,
            words,
            role,
            built_in,
            needs_one_item,
        });
        self.program.sites.len() as SiteId - 1
    }

    pub(super) fn fail(&mut self, role: Role, operands: [Operand; 2]) -> Dead {
        self.module.dead_end = match &role {
            Role::Message(cause, help)
                if !self.place.is_prelude && !cause.contains('{') && !help.contains('{') =>
            {
                Some((self.place.at, cause.clone(), help.clone()))
            }
            // It follows a call that never returns, and the cause lies in that.
            Role::Work => self.module.dead_end.take(),
            _ => None,
        };
        let site = self.site(role);
        self.emit(Stmt::Fail(site, operands));
        Dead
    }

    pub(super) fn fail_if(
        &mut self,
        test: Operand,
        role: Role,
        operands: [Operand; 2],
    ) -> Flow<()> {
        match test {
            Operand::Int(0) => {}
            Operand::Int(_) => return Err(self.fail(role, operands)),
            _ => {
                let (block, _) = self.block(|this| this.fail(role, operands));
                self.emit(Stmt::Guard(test, block));
            }
        }
        Ok(())
    }

    pub(super) fn checked(&mut self, op: Checked, a: Operand, b: Operand) -> Operand {
        use Operand::Int;
        match (op, a, b) {
            (_, Int(a), Int(b)) if let Some(result) = op.on_words(a, b) => Int(result),
            (Checked::Add | Checked::Subtract, same, Int(0))
            | (Checked::Multiply | Checked::Divide, same, Int(1))
            | (Checked::Add, Int(0), same)
            | (Checked::Multiply, Int(1), same) => same,
            _ => {
                let site = self.site(Role::Arithmetic(op));
                self.compute(Ty::Int, Op::Checked(op, a, b, site))
            }
        }
    }

    pub(super) fn total(&mut self, op: Total, a: Operand, b: Operand) -> Operand {
        use Operand::Int;
        match (op, a, b) {
            (_, Int(a), Int(b)) => Int(op.on_words(a, b)),
            (Total::And, Int(0), _) | (Total::And, _, Int(0)) => Int(0),
            (Total::Or | Total::Xor | Total::Add, same, Int(0))
            | (Total::Or | Total::Xor | Total::Add, Int(0), same) => same,
            (Total::Add, ..) => self.compute(Ty::Int, Op::Total(op, a, b)),
            (Total::And | Total::Or | Total::Xor, ..) => {
                self.compute(self.common_type(a, b), Op::Total(op, a, b))
            }
            _ => self.compute(Ty::Bool, Op::Total(op, a, b)),
        }
    }

    /// The type of two variables if they agree in it, and otherwise that of any number.
    fn common_type(&self, a: Operand, b: Operand) -> Ty {
        match (a, b) {
            (Operand::Var(a), Operand::Var(b)) if self.type_of_var(a) == self.type_of_var(b) => {
                self.type_of_var(a).clone()
            }
            _ => Ty::Int,
        }
    }

    pub(super) fn is_zero(&mut self, word: Operand) -> Operand {
        self.total(Total::Equal, word, Operand::Int(0))
    }

    pub(super) fn select(&mut self, test: Operand, yes: Operand, no: Operand) -> Operand {
        match test {
            Operand::Int(0) => no,
            Operand::Int(_) => yes,
            _ => self.compute(self.common_type(yes, no), Op::Select([test, yes, no])),
        }
    }

    pub(super) fn unary(&mut self, op: Unary, of: Operand) -> Operand {
        match (op, of) {
            (Unary::Length, Operand::Literal(id)) => {
                Operand::Int(self.program.literals[id as usize].length as i64)
            }
            (Unary::IsConstant, _) => self.compute(Ty::Bool, Op::Unary(op, of)),
            _ => self.compute(Ty::Int, Op::Unary(op, of)),
        }
    }

    pub(super) fn length(&mut self, buffer: &Val) -> Operand {
        self.unary(Unary::Length, buffer.first())
    }

    /// An empty collection or sum.
    pub(super) fn new_buffer(&mut self, ty: Ty, capacity: Operand) -> Val {
        let site = self.site(Role::Work);
        Val::word(ty.clone(), self.compute(ty, Op::New { capacity, site }))
    }

    pub(super) fn push(&mut self, buffer: Operand, item: Val) {
        let site = self.site(Role::Work);
        self.emit(Stmt::Push { buffer, from: item.words, site });
    }

    /// A collection that will not change, of items that already have its type of item.
    pub(super) fn filled_buffer(&mut self, ty: &Ty, items: Vec<Val>) -> Operand {
        let words = || items.iter().flat_map(|val| val.words.iter().copied());
        if words().all(|word| matches!(word, Operand::Int(_) | Operand::Literal(_))) {
            let literal = Literal { ty: ty.clone(), length: items.len(), words: words().collect() };
            let literals = &mut self.program.literals;
            return Operand::Literal(*self.literals.entry(literal).or_insert_with_key(|literal| {
                literals.push(literal.clone());
                literals.len() as u32 - 1
            }));
        }
        let buffer = self.new_buffer(ty.clone(), Operand::Int(items.len() as i64)).first();
        items.into_iter().for_each(|val| self.push(buffer, val));
        buffer
    }

    /// An item of a buffer, by an index from 0.
    pub(super) fn load(&mut self, buffer: &Val, index: Operand) -> Flow<Val> {
        self.expose(&buffer.ty)?;
        let item = self.hints.types.item(&buffer.ty);
        if item == Ty::Never {
            return Err(self.fail(Role::Index, [index, Operand::Int(0)]));
        }
        let ((into, val), site) = (self.vars(&item), self.site(Role::Index));
        self.emit(Stmt::Load { buffer: buffer.first(), index, into, site });
        Ok(val)
    }

    /// The fields of a record, the arguments of a pending call, or the parts of a spread sum.
    pub(super) fn fields(&self, val: &Val) -> Vec<Val> {
        let types = match &val.ty {
            Ty::Record(types) | Ty::Pending(_, types) | Ty::Bound(_, types) => types.to_vec(),
            Ty::Sum(Some(parts), part) => vec![(**part).clone(); *parts],
            _ => vec![Ty::Int; val.words.len()],
        };
        let mut words = val.words.iter().copied();
        let field = |ty: Ty| Val { words: words.by_ref().take(ty.width()).collect(), ty };
        types.into_iter().map(field).collect()
    }
}
