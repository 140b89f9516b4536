//! Fits a row of few different items by a fold with a few states: an automaton that reads the items.
//!
//! The rows form a tree of prefixes. From the shortest prefix on, each is merged with the first state
//! that the table cannot tell from it (Oncina and García's RPNI).

use grundy_core::{Budget, Result};
use grundy_terms::compose::{among, linear};
use grundy_terms::{Binding, Interpreter, Op, Term};

use super::Data;

/// The items are below this.
pub(super) const MAX_SYMBOLS: usize = 4;
const MAX_STATES: usize = 10;
/// The most rows that are learnt from, the longest, and the fewest prefixes for each transition.
const MAX_ROWS: usize = 3000;
const MAX_LENGTH: usize = 24;
const MIN_PREFIXES: usize = 8;

#[derive(Clone, Copy, Default)]
struct Node {
    /// 0, which is the root, also stands for none until `has_next` says otherwise.
    next: [usize; MAX_SYMBOLS],
    has_next: [bool; MAX_SYMBOLS],
    target: Option<i64>,
}

/// Folds the tree under one node into another, and says whether their targets agree.
fn merge(nodes: &mut [Node], into: usize, from: usize) -> bool {
    let Node { next, has_next, target } = nodes[from];
    if target.is_some_and(|target| *nodes[into].target.get_or_insert(target) != target) {
        return false;
    }
    (0..MAX_SYMBOLS).filter(|&symbol| has_next[symbol]).all(|symbol| {
        if std::mem::replace(&mut nodes[into].has_next[symbol], true) {
            return merge(nodes, nodes[into].next[symbol], next[symbol]);
        }
        nodes[into].next[symbol] = next[symbol];
        true
    })
}

fn prefixes(row: &Term, data: &Data<'_>) -> Option<Vec<Node>> {
    let (mut nodes, mut interpreter) = (vec![Node::default()], Interpreter::default());
    for point in (0..data.points.len()).filter(|&point| data.is_handy(point)).take(MAX_ROWS) {
        let Some(items) =
            interpreter.row_at(row, data.points[point]).filter(|items| items.len() <= MAX_LENGTH)
        else {
            continue;
        };
        let mut at = 0;
        for &item in items {
            let symbol = usize::try_from(item).ok().filter(|&symbol| symbol < MAX_SYMBOLS)?;
            if !std::mem::replace(&mut nodes[at].has_next[symbol], true) {
                nodes[at].next[symbol] = nodes.len();
                nodes.push(Node::default());
            }
            at = nodes[at].next[symbol];
        }
        if *nodes[at].target.get_or_insert(data.targets[point]) != data.targets[point] {
            return None;
        }
    }
    Some(nodes)
}

/// The fold over this row that agrees with every point, if there is a small one.
pub(super) fn machine(row: &Term, data: &Data<'_>, budget: &Budget) -> Result<Option<Term>> {
    let Some(mut nodes) = prefixes(row, data) else { return Ok(None) };
    let symbols = (0..MAX_SYMBOLS)
        .rfind(|&symbol| nodes.iter().any(|node| node.has_next[symbol]))
        .map_or(1, |last| last + 1);
    let mut states = vec![0];
    loop {
        let edges =
            states.iter().flat_map(|&state| (0..symbols).map(move |symbol| (state, symbol)));
        let is_open = |&(state, symbol): &(usize, usize)| {
            nodes[state].has_next[symbol] && !states.contains(&nodes[state].next[symbol])
        };
        let Some((state, symbol)) = edges.into_iter().find(is_open) else { break };
        budget.spend((states.len() * nodes.len() / 4) as u64);
        budget.check()?;
        let merged = states.iter().find_map(|&other| {
            let mut tried = nodes.clone();
            tried[state].next[symbol] = other;
            merge(&mut tried, other, nodes[state].next[symbol]).then_some(tried)
        });
        match merged {
            Some(merged) => nodes = merged,
            None if states.len() == MAX_STATES
                || MIN_PREFIXES * symbols * states.len() > nodes.len() =>
            {
                return Ok(None);
            }
            None => states.push(nodes[state].next[symbol]),
        }
    }
    let number = |node: &usize| states.iter().position(|state| state == node).unwrap_or(0) as i64;
    let table = Term::tuple(
        states.iter().flat_map(|&state| nodes[state].next[..symbols].iter().map(number)),
    );
    let step =
        table.with(Op::Index, linear([(symbols as i64, Term::Item(1)), (1, Term::Item(0))], 0));
    let last = row.clone().each_with(Binding::Running, step).with(Op::Index, -1);
    let targets = states.iter().map(|&state| nodes[state].target.unwrap_or(0));
    let law = match data.is_truth {
        true => among(
            &[last],
            &Vec::from_iter(
                (0..).zip(targets).filter(|&(_, target)| target != 0).map(|(state, _)| vec![state]),
            ),
        ),
        false => Term::tuple(targets).with(Op::Index, last),
    };
    Ok(Some(law).filter(|law| data.mismatches(law).next().is_none()))
}
