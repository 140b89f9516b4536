//! Depth-first search that stops at the first winning move, and wherever a theorem applies.

use grundy_core::{Budget, Reservation, Result, Ticker};
use grundy_search::WordTable;

use super::candidates::Candidates;
use super::goal::Goal;
use super::key::Keys;
use super::stock::{Rank, Stock};
use super::theorems::prove_directly;

/// A position that is decided in no more steps than this is not worth a place in the table.
const FORGETTABLE: u64 = 2;

/// Passing over this many moves counts as visiting one position, which takes about as long.
const SCANNED_PER_VISIT: usize = 32;

/// A position whose moves are being tried.
struct OpenNode {
    goal: Goal,
    candidates: Candidates,
    /// The move under trial, which is out of the stock; 0 between trials.
    trying: Rank,
    /// How many positions had been visited before this one.
    began: u64,
}

/// What is known about the parts of one pool, for any target and under both conventions.
#[derive(Default)]
pub(super) struct PrunedSearch {
    /// 1 for a win and 2 for a loss. Most questions need none.
    memo: Option<WordTable>,
    stack: Vec<OpenNode>,
    held: Reservation,
    visited: u64,
}

impl PrunedSearch {
    /// The memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        self.memo.as_ref().map_or(0, WordTable::bytes) + self.held.bytes()
    }

    /// Whether the mover loses, or `None` if `patience` positions were too few to tell.
    ///
    /// The keys follow the stock, and both end as they began, also after an error.
    pub(super) fn is_lost(
        &mut self,
        stock: &mut Stock,
        keys: &mut Keys,
        goal: Goal,
        patience: u64,
        budget: &Budget,
    ) -> Result<Option<bool>> {
        let answer = self.walk(stock, keys, goal, self.visited.saturating_add(patience), budget);
        for node in self.stack.drain(..).rev().filter(|node| node.trying > 0) {
            stock.put_back(node.trying);
            keys.put_back(node.trying);
        }
        answer
    }

    fn walk(
        &mut self,
        stock: &mut Stock,
        keys: &mut Keys,
        root: Goal,
        last_visit: u64,
        budget: &Budget,
    ) -> Result<Option<bool>> {
        let mut ticker = Ticker::default();
        // A theorem may walk the whole pool, though it seldom does.
        let step_cost = 1 + stock.ranks().len() / 1024;
        // Whether the position just left is lost; `None` when one has just been entered.
        let mut result = self.enter(stock, keys, root, budget)?;
        while let Some(node) = self.stack.last_mut() {
            if result.is_some() {
                stock.put_back(node.trying);
                keys.put_back(node.trying);
                node.trying = 0;
            }
            let (is_won, place) = (result == Some(true), node.candidates.place());
            let next = if is_won { None } else { node.candidates.next(stock) };
            let scan_cost = (place - node.candidates.place()) / SCANNED_PER_VISIT;
            self.visited += scan_cost as u64;
            if ticker.is_due(step_cost + scan_cost + keys.cost() / 256) {
                budget.report("positions", self.visited, None)?;
            }
            if let Some(rank) = next {
                if self.visited >= last_visit {
                    return Ok(None);
                }
                keys.take(rank, budget)?;
                stock.take(rank);
                node.trying = rank;
                let goal = node.goal.after(stock, rank);
                result = self.enter(stock, keys, goal, budget)?;
            } else {
                if self.visited - node.began > FORGETTABLE {
                    let key = keys.of(node.goal, budget)?;
                    self.memo.get_or_insert_default().set(key, 1 + u32::from(!is_won), budget)?;
                }
                self.stack.pop();
                result = Some(!is_won);
            }
        }
        Ok(result)
    }

    /// Says whether a position is lost if that is known, and otherwise puts it on the stack.
    fn enter(
        &mut self,
        stock: &Stock,
        keys: &mut Keys,
        goal: Goal,
        budget: &Budget,
    ) -> Result<Option<bool>> {
        let began = self.visited;
        self.visited += 1;
        if let Some(proof) = prove_directly(stock, goal) {
            return Ok(Some(proof.opening.is_none()));
        }
        let key = keys.of(goal, budget)?;
        let known = self.memo.as_mut().and_then(|memo| Some(memo.get(key).checked_sub(1)? == 1));
        if known.is_none() {
            self.held.make_room(&mut self.stack, 1, budget)?;
            let candidates = Candidates::new(stock, goal);
            self.stack.push(OpenNode { goal, candidates, trying: 0, began });
        }
        Ok(known)
    }
}
