//! Finds the unordered loops of a script whose rounds change what other rounds can see.
//!
//! A recursive function that gives a value may fill a dict that is only looked up. That is a memo,
//! and is taken to hold the same values in whatever order it is filled.

use foldhash::{HashMap, HashSet};

use crate::ir::{FunctionId, Op, Operand, Program, SiteId, Stmt, Var};

fn all_within(block: &[Stmt]) -> Vec<&Stmt> {
    let mut all = Vec::new();
    block.iter().for_each(|outer| outer.walk(&mut |each| all.push(each)));
    all
}

fn callee(statement: &Stmt) -> Option<FunctionId> {
    match statement {
        Stmt::Call { function, .. } | Stmt::Let(_, Op::Start { function, .. }) => Some(*function),
        _ => None,
    }
}

/// The variables that a block sets only to what it has itself made.
struct Fresh(HashSet<Var>);

impl Fresh {
    fn within(block: &[Stmt]) -> Self {
        let mut fresh: HashSet<Var> = HashSet::default();
        let (mut copies, mut stale) = (HashMap::<Var, Vec<Var>>::default(), Vec::new());
        for statement in all_within(block) {
            fresh.extend(statement.writes());
            match *statement {
                Stmt::Let(_, Op::New { .. } | Op::Start { .. }) => {}
                Stmt::Let(copy, Op::Copy(Operand::Var(of))) => {
                    copies.entry(of).or_default().push(copy)
                }
                _ => stale.extend(statement.writes()),
            }
        }
        stale.extend(copies.keys().filter(|of| !fresh.contains(of)));
        while let Some(var) = stale.pop() {
            fresh.remove(&var);
            stale.extend(copies.remove(&var).unwrap_or_default());
        }
        Self(fresh)
    }

    fn has(&self, operand: Operand) -> bool {
        matches!(operand, Operand::Var(var) if self.0.contains(&var))
    }
}

struct Survey<'a> {
    program: &'a Program,
    callees: Vec<Vec<FunctionId>>,
    /// For each function that has been asked about, whether it has an effect of its own.
    known: HashMap<FunctionId, bool>,
}

impl Survey<'_> {
    /// The functions that run in a call of this one, other than that call itself.
    fn reached(&self, id: FunctionId) -> HashSet<FunctionId> {
        let (mut reached, mut waiting) = (HashSet::default(), self.callees[id].clone());
        while let Some(next) = waiting.pop() {
            if reached.insert(next) {
                waiting.extend(&self.callees[next]);
            }
        }
        reached
    }

    fn has_own_effect(&mut self, id: FunctionId) -> bool {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        let function = &self.program.functions[id];
        let fresh = Fresh::within(&function.body);
        let has_memo = function.result.width() > 0 && self.reached(id).contains(&id);
        let has_effect = all_within(&function.body).into_iter().any(|statement| {
            matches!(statement, Stmt::Change(change)
                if !(fresh.has(change.of) || change.may_be_memo && has_memo))
        });
        *self.known.entry(id).or_insert(has_effect)
    }

    /// Whether a statement has an effect outside the round that it is in, `depth` unordered loops down.
    fn disturbs(&mut self, statement: &Stmt, fresh: &Fresh, depth: usize) -> bool {
        let (is_own, depth) = match statement {
            Stmt::Change(change) => (change.commutes <= depth && !fresh.has(change.of), depth),
            Stmt::Each(each) => (
                each.ty.is_generator() && !fresh.has(each.over),
                depth + usize::from(each.is_unordered),
            ),
            _ => (false, depth),
        };
        is_own
            || callee(statement).is_some_and(|id| {
                self.reached(id).into_iter().chain([id]).any(|each| self.has_own_effect(each))
            })
            || stacker::maybe_grow(64 << 10, 1 << 20, || {
                statement.inner().any(|inner| self.disturbs(inner, fresh, depth))
            })
    }
}

/// The site of such a loop, if there is one.
pub(crate) fn loop_with_effects(program: &Program) -> Option<SiteId> {
    let bodies: Vec<_> = program.functions.iter().map(|each| all_within(&each.body)).collect();
    let callees = bodies.iter().map(|all| all.iter().copied().filter_map(callee).collect());
    let mut survey = Survey { program, callees: callees.collect(), known: HashMap::default() };
    bodies.iter().flatten().find_map(|statement| {
        let Stmt::Each(each) = statement else { return None };
        let fresh = each.is_unordered.then(|| Fresh::within(&each.cycle.body))?;
        let mut body = each.cycle.body.iter();
        body.any(|inner| survey.disturbs(inner, &fresh, 0)).then_some(each.cycle.site)
    })
}
