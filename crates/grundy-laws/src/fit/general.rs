//! The general search: it lists terms and conditions on a few hundred points, and joins them.

use grundy_core::{Budget, Result};
use grundy_terms::Term;

use super::atoms::Atoms;
use super::bank::Bank;
use super::bits::Bits;
use super::column::{column, narrowed};
use super::exceptions::{self, Verdict};
use super::grammar::Facts;
use super::leaves::leaves;
use super::numbers::Numbers;
use super::screen::screen;
use super::tree::Tree;
use super::truths::Truths;
use super::{Data, Effort, Fit, abstraction, lattice, periods, rays, sequence};

/// What listing the terms and conditions of one round counts as in the budget.
const STEPS_PER_ATOM: u64 = 80;
/// What a term weighs that is known to matter, and how many of those are followed.
const HINT: u32 = 3;
const MAX_LEADS: usize = 8;

/// What the attempts so far at one table have learnt.
#[derive(Clone, Default)]
pub(crate) struct Leads {
    /// The points at which some term that seemed to fit was wrong.
    pub(crate) pinned: Vec<usize>,
    /// Heavy terms that say much about the target.
    pub(super) terms: Vec<Term>,
    /// Conditions under which a truth seems to be settled, and what it then is.
    pub(super) settled: Vec<(Term, bool)>,
    /// Terms that often equal a number.
    pub(super) nearest: Vec<Term>,
    /// A few numbers that decide the target.
    pub(super) deciding: Option<Vec<Term>>,
}

/// Some terms that agree with every point.
pub(super) fn search(
    data: &Data<'_>,
    facts: &Facts,
    effort: Effort,
    leads: &mut Leads,
    budget: &Budget,
) -> Result<Vec<Term>> {
    let mut special = rays::rays(data, budget)?;
    special.extend(lattice::lattice(data, budget)?);
    let phases = if effort.screened > 0 { periods::phases(data, budget)? } else { Vec::new() };
    let hints =
        data.hints.iter().chain(&phases).chain(leads.terms.iter().filter(|_| effort.follows_leads));
    let mut given = Vec::from_iter(hints.map(|term| Fit { term: term.clone(), weight: HINT }));
    given.extend(special.extract_if(.., |fit| !fit.term.is_truth()));
    let mut found = Vec::new();
    for round in 0..effort.rounds {
        budget.spend(STEPS_PER_ATOM * effort.atoms as u64);
        let points = data.select(&leads.pinned);
        let Some(targets) = column(points.iter().map(|&point| narrowed(data.targets[point])))
        else {
            break;
        };
        let leaves = leaves(data, &points, (facts, effort.reach), &given, budget)?;
        let bank = Bank::new(data, leaves, effort.terms, budget)?;
        let (all, large) = (Bits::first(points.len()), exceptions::unexceptional(data, &points));
        let (mut atoms, truths) =
            (Atoms::new(&bank, effort.atoms, budget)?, Bits::from_fn(|i| targets[i] != 0));
        if data.is_truth && effort.screened > 0 {
            let best = atoms.include_screened(
                screen(&bank, truths, effort.screened, budget)?,
                truths,
                all,
            );
            leads.note_conditions(best, &atoms, &bank, truths, all);
        }
        atoms.include(&special, data, &points);
        if data.is_truth {
            atoms.include_equations(truths & large);
        }
        let (of_truths, of_numbers) =
            (Truths::new(truths, &bank, &atoms, budget), Numbers::new(&targets, &bank));
        let mut proposals = Vec::new();
        // What fits all the points fits the large ones, so those are the first test.
        for care in
            [large].into_iter().filter(|large| !large.is_empty() && *large != all).chain([all])
        {
            let best = match data.is_truth {
                true => Tree::new(&of_truths, &atoms, effort, budget).best(care)?,
                false => Tree::new(&of_numbers, &atoms, effort, budget).best(care)?,
            };
            let Some(best) = best else { break };
            proposals.insert(0, best.term);
        }
        found.extend(
            bank.deciders(&targets).filter_map(|term| sequence::through(term, data)).take(3),
        );
        let before = leads.pinned.len();
        for term in proposals {
            budget.check()?;
            match exceptions::judge(term, data) {
                Verdict::Agrees(term) => found.push(term),
                Verdict::FailsAt(points) => leads.pinned.extend(points),
            }
        }
        if found.is_empty() && !data.is_truth && effort.screened > 0 {
            leads.nearest = of_numbers.nearest(all).into_iter().map(|fit| fit.term).collect();
            leads.terms.clone_from(&leads.nearest);
        }
        if found.is_empty() && effort.screened > 0 && (round == 0 || leads.deciding.is_none()) {
            leads.deciding = abstraction::deciding(&bank, &targets[..points.len()], data, budget)?;
        }
        if !found.is_empty() || leads.pinned.len() == before {
            break;
        }
    }
    Ok(found)
}

impl Leads {
    fn note_conditions(
        &mut self,
        best: std::ops::Range<usize>,
        atoms: &Atoms<'_>,
        bank: &Bank,
        truths: Bits,
        all: Bits,
    ) {
        (self.terms, self.settled) = Default::default();
        // The best of each round of the screening come before the second best of any.
        let mut mixed = Vec::from_iter(best.clone());
        mixed.sort_by_key(|atom| atom % 8);
        for entry in
            mixed.into_iter().flat_map(|atom| atoms.operands(atom)).map(|term| &bank.entries[term])
        {
            if entry.weight > HINT
                && self.terms.len() < MAX_LEADS
                && !self.terms.contains(&entry.term)
            {
                self.terms.push(entry.term.clone());
            }
        }
        for (atom, holds) in best.flat_map(|atom| [(atom, true), (atom, false)]) {
            let side = all & if holds { atoms.sets[atom] } else { !atoms.sets[atom] };
            if (side & truths).is_empty() || (side & !truths).is_empty() {
                self.settled.push((atoms.fit(atom, holds).term, !(side & truths).is_empty()));
            }
        }
    }
}
