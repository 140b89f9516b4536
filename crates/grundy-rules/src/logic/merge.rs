//! Joins paths that hold the same values, so that a row of `if`s does not double them each time.
//!
//! A variable that seems to be needed no more may differ. It is then marked as lost, so a wrong guess
//! can only lead to a refusal.

use std::rc::Rc;

use foldhash::HashMap;
use grundy_core::logic::Prop;

use super::reading::FIRST_COUNTER;
use super::run::Runner;
use super::state::{LOST, State, Uses, Value};
use crate::ir::{Block, Stmt};

/// How far a path had come as a statement began.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) facts: usize,
    pub(super) heap: usize,
}

impl State {
    pub(super) fn mark(&self) -> Mark {
        Mark { facts: self.facts.len(), heap: self.heap.len() }
    }
}

/// Counts the reads of each variable, and notes whether its first use is one, and whether it is set.
fn tally(statement: &Stmt, uses: &mut HashMap<usize, (u32, bool, bool)>) {
    statement.walk(&mut |each| {
        each.reads().for_each(|var| uses.entry(var.0 as usize).or_insert((0, true, false)).0 += 1);
        each.writes()
            .for_each(|var| uses.entry(var.0 as usize).or_insert((0, false, false)).2 = true);
    });
}

fn reads_in(block: &Block, variables: usize) -> Rc<[u32]> {
    let mut uses = HashMap::default();
    block.iter().for_each(|statement| tally(statement, &mut uses));
    (0..variables).map(|var| uses.get(&var).map_or(0, |&(reads, ..)| reads)).collect()
}

impl Runner<'_> {
    pub(super) fn uses(&mut self, statement: &Stmt) -> Rc<Uses> {
        let function = &self.rules.program.functions[self.function];
        let all = self
            .reads
            .entry(self.function)
            .or_insert_with(|| reads_in(&function.body, function.variables.len()));
        let work_out = || {
            let mut uses = HashMap::default();
            tally(statement, &mut uses);
            let set = uses.into_iter().filter(|&(_, (.., is_set))| is_set);
            Rc::new(
                set.map(|(var, (reads, is_read_first, _))| {
                    (var, is_read_first || reads < all[var])
                })
                .collect(),
            )
        };
        self.uses.entry(statement).or_insert_with(work_out).clone()
    }

    /// Joins what it can of some paths that all began at `before`. If they are `complete`, no other
    /// path from there goes on, so that one joined path needs no further fact.
    pub(super) fn merged(
        &mut self,
        paths: Vec<State>,
        statement: &Stmt,
        before: Mark,
        is_complete: bool,
    ) -> Vec<State> {
        let mut groups: Vec<(State, Vec<Prop>)> = Vec::new();
        let uses = if paths.len() > 1 { self.uses(statement) } else { Rc::default() };
        for path in paths {
            let Some((kept, others)) =
                groups.iter_mut().find(|(kept, _)| are_alike(kept, &path, &uses, before))
            else {
                groups.push((path, Vec::new()));
                continue;
            };
            others.push(path.since(before.facts));
            let shares_heap = kept.heap == path.heap;
            let is_kept =
                |own: &Value, other: &Value| own == other && (shares_heap || !is_new(own, before));
            let pairs = kept
                .vars
                .iter_mut()
                .zip(&path.vars)
                .chain(kept.watches.iter_mut().zip(&path.watches));
            pairs.filter(|(own, other)| !is_kept(own, other)).for_each(|(own, _)| *own = LOST);
        }
        let is_only = is_complete && groups.len() == 1;
        let join = |(mut state, mut others): (State, Vec<Prop>)| {
            let is_free = is_only && !state.has_counters_since(before.facts);
            if is_free || !others.is_empty() {
                others.push(state.since(before.facts));
                state.facts.truncate(before.facts);
                state.facts.extend((!is_free).then(|| Rc::new(Prop::any(others))));
            }
            state
        };
        groups.into_iter().map(join).collect()
    }
}

impl State {
    /// Whether its later facts speak of a counter, such as the round in which a loop was left, that
    /// no earlier fact has. Its values may then depend on those facts.
    fn has_counters_since(&self, facts: usize) -> bool {
        let counters = |facts: &[Rc<Prop>]| {
            facts
                .iter()
                .flat_map(|fact| fact.free_vars())
                .filter(|&var| var >= FIRST_COUNTER)
                .collect::<Vec<_>>()
        };
        let later = counters(&self.facts[facts..]);
        let earlier = if later.is_empty() { Vec::new() } else { counters(&self.facts[..facts]) };
        let numbers =
            self.vars.iter().chain(self.heap.iter().flat_map(|buffer| &buffer.words)).filter_map(
                |value| match value {
                    Value::Int(number) | Value::Xor(number, _) => Some(&**number),
                    _ => None,
                },
            );
        let numbers = numbers.chain(&self.words).chain(self.parts.iter().flatten());
        later.iter().any(|var| {
            !earlier.contains(var) && numbers.clone().any(|number| number.mentions(*var))
        })
    }
}

fn is_new(value: &Value, before: Mark) -> bool {
    matches!(value, Value::Buffer(buffer) if *buffer >= before.heap)
}

fn are_alike(a: &State, b: &State, uses: &Uses, before: Mark) -> bool {
    let needed = uses
        .iter()
        .filter(|&&(_, is_needed)| is_needed)
        .map(|&(var, _)| (&a.vars[var], &b.vars[var]));
    if !a.has_put_the_same(b) || a.writes != b.writes || needed.clone().any(|(a, b)| a != b) {
        return false;
    }
    let old = a.heap[..before.heap].iter().flat_map(|buffer| &buffer.words);
    let reaches_new = needed.map(|(value, _)| value).chain(old).any(|value| is_new(value, before));
    if reaches_new { a.heap == b.heap } else { a.heap[..before.heap] == b.heap[..before.heap] }
}
