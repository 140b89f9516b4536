//! Finding a short term that agrees with a table.
//!
//! The general method lists terms from the simplest up (`leaves`, `bank`), keeps one for each vector
//! of results on a few hundred points, and joins them (`truths`, `numbers`) under a few case splits
//! (`tree`). Specialised fitters reach what it cannot: long periods (`sequence`), xors of a function
//! of each part (`parts`), irrational slopes (`rays`) and lattices (`lattice`). Whatever they
//! propose must agree with the whole table, up to a few small exceptions (`exceptions`).

mod atoms;
mod bank;
mod bits;
mod data;
mod effort;
mod exceptions;
mod lattice;
mod leaves;
mod numbers;
mod parts;
mod polish;
mod rays;
mod sequence;
mod tree;
mod truths;

use grundy_codegen::length;
use grundy_core::{Budget, Result};
use grundy_terms::Term;

use self::atoms::Atoms;
use self::bank::Bank;
use self::bits::Bits;
use self::data::Fit;
pub(crate) use self::data::{Data, surprise};
pub(crate) use self::effort::{EFFORTS, Effort};
use self::exceptions::Verdict;
pub(crate) use self::parts::is_additive;
use self::polish::{idiomatic, polished};
pub(crate) use self::sequence::{periodic, periodicity};
use self::tree::Tree;

/// What listing the terms and conditions of one round counts as in the budget.
const STEPS_PER_ATOM: u64 = 80;

/// The shortest term that is found to agree with every point.
pub(crate) fn fit(data: &Data<'_>, effort: Effort, budget: &Budget) -> Result<Option<Term>> {
    let Some(&first) = data.targets.first() else { return Ok(None) };
    if data.targets.iter().all(|&target| target == first) {
        return Ok(Some(data.constant(first)));
    }
    let mut found: Vec<Term> = Vec::new();
    if let [only] = data.numbers()[..] {
        found.extend(sequence::through(&Term::Argument(only), data));
    }
    if !data.is_truth {
        found.extend(xor_of_parts(data, effort, budget)?);
    }
    // With an answer in hand, the general search is only for a shorter one.
    found.extend(search(data, if found.is_empty() { effort } else { EFFORTS[0] }, budget)?);
    let shortest = found.into_iter().map(|term| polished(term, data)).min_by_key(length);
    Ok(shortest.map(|term| term.rewritten(&idiomatic)))
}

/// The law of the values as an xor, with a fitted function of each part.
pub(crate) fn xor_of_parts(
    data: &Data<'_>,
    effort: Effort,
    budget: &Budget,
) -> Result<Option<Term>> {
    parts::xor_law(data, &|part| fit(part, effort, budget), budget)
}

fn search(data: &Data<'_>, effort: Effort, budget: &Budget) -> Result<Vec<Term>> {
    let mut leaves = leaves::leaves(data);
    let mut special = rays::rays(data, budget)?;
    special.extend(lattice::lattice(data, budget)?);
    leaves.extend(special.extract_if(.., |fit| !fit.term.is_truth()));
    let (mut pinned, mut found) = (Vec::new(), Vec::new());
    for _ in 0..effort.rounds {
        budget.spend(STEPS_PER_ATOM * effort.atoms as u64);
        let points = data.select(&pinned);
        let bank = Bank::new(data, &points, &leaves, effort.terms, budget)?;
        let (all, large) = (Bits::first(points.len()), exceptions::unexceptional(data, &points));
        let mut atoms = Atoms::new(&bank, effort.atoms, budget)?;
        atoms.include(&special, data, &points);
        let targets = bank::column(points.iter().map(|&point| data.targets[point].try_into().ok()));
        let Some(targets) = targets else { break };
        let truths = Bits::from_fn(|i| targets[i] != 0);
        let mut proposals = Vec::new();
        if data.is_truth {
            atoms.include_equations(truths & large);
        }
        // What fits all the points fits the large ones, so those are the first test.
        for care in
            [large].into_iter().filter(|large| !large.is_empty() && *large != all).chain([all])
        {
            let best = if data.is_truth {
                Tree::new(
                    &truths::Truths::new(truths, &bank, &atoms, budget),
                    &atoms,
                    effort,
                    budget,
                )
                .best(care)?
            } else {
                Tree::new(&numbers::Numbers::new(&targets, &bank), &atoms, effort, budget)
                    .best(care)?
            };
            let Some(best) = best else { break };
            proposals.insert(0, best.term);
        }
        found.extend(
            bank.deciders(&targets).filter_map(|term| sequence::through(term, data)).take(3),
        );
        let before = pinned.len();
        for term in proposals {
            budget.check()?;
            match exceptions::judge(term, data) {
                Verdict::Agrees(term) => found.push(term),
                Verdict::FailsAt(points) => pinned.extend(points),
            }
        }
        if !found.is_empty() || pinned.len() == before {
            break;
        }
    }
    Ok(found)
}
