//! Finding a short term that agrees with a table.
//!
//! `structure` first learns which changes leave the answer alone. The `general` search then lists
//! terms from the lightest up (`grammar`, `leaves`, `bank`), one for each vector of results on a few
//! hundred points, and conditions on them (`atoms`, `screen`). It joins those (`truths`, `numbers`,
//! `linear`) under a few case splits (`tree`), or starts again on a smaller table: that of a few numbers
//! which decide the target (`abstraction`), or what is left of one without a case (`cases`).
//!
//! Other fitters learn a table, which no listing reaches: a long period (`sequence`) or one that
//! depends on parameters (`periods`), a function of
//! each part (`parts`), a fold's states (`machine`), a region up to `symmetry`, an irrational slope (`rays`) or a lattice
//! (`lattice`). Whatever is proposed must agree with the whole table, up to a few small `exceptions`.

mod abstraction;
mod atoms;
mod bank;
mod bits;
mod cases;
mod clues;
mod column;
mod conditions;
mod data;
mod effort;
mod exceptions;
mod general;
mod grammar;
mod lattice;
mod leaves;
mod linear;
mod machine;
mod numbers;
mod parts;
mod periods;
mod polish;
mod rays;
mod screen;
mod sequence;
mod shorter;
mod structure;
mod symmetry;
#[cfg(test)]
mod tests;
mod threads;
mod tree;
mod truths;

use grundy_codegen::length;
use grundy_core::{Budget, Result};
use grundy_terms::{Op, Term};

pub(crate) use self::clues::learnt;
use self::data::Fit;
pub(crate) use self::data::{Data, MAX_EXACT, surprise};
pub(crate) use self::effort::{EFFORTS, Effort};
pub(crate) use self::general::Leads;
use self::grammar::Items;
use self::polish::{polished, tidy};
pub(crate) use self::sequence::{periodic, periodicity};
use self::structure::Structure;

/// A law that is longer than this gets a second search.
const MAX_PLAIN: usize = 60;

/// The shortest term that is found to agree with every point.
pub(crate) fn fit(
    data: &Data<'_>,
    effort: Effort,
    leads: &mut Leads,
    budget: &Budget,
) -> Result<Option<Term>> {
    let Some(&first) = data.targets.first() else { return Ok(None) };
    if data.targets.iter().all(|&target| target == first) {
        return Ok(Some(data.constant(first)));
    }
    let (structure, mut found) = (Structure::of(data, effort.views, budget)?, Vec::new());
    if let [only] = data.numbers()[..] {
        found.extend(sequence::through(&Term::Argument(only), data));
    }
    if found.is_empty() && !data.is_truth {
        found.extend(xor_in(data, &structure, effort, budget)?);
    }
    // With an answer in hand, the general search is only for a shorter one.
    let own = if found.is_empty() { effort } else { EFFORTS[0] };
    found.extend(general::search(data, &structure.facts, own, leads, budget)?);
    if found.is_empty() && data.is_truth && effort.screened > 0 {
        found.extend(xor_in(data, &structure, effort, budget)?);
    }
    if found.is_empty() && effort.screened > 0 {
        found.extend(symmetry::region(data, budget)?);
        found.extend(fold(data, &structure, budget)?);
    }
    if found.is_empty() && data.is_truth && effort.screened > 0 {
        let own = Effort { cases: 0, rounds: 2, ..effort };
        found.extend(parts::every_law(data, &structure, &|items| {
            fit(items, own, &mut Leads::default(), budget)
        })?);
    }
    if let Some(terms) = leads.deciding.as_ref().filter(|_| found.is_empty()) {
        let own = Effort { follows_leads: false, ..effort };
        found.extend(abstraction::through(terms, data, &|small| {
            fit(small, own, &mut Leads::default(), budget)
        })?);
    }
    if found.is_empty() && effort.cases > 0 {
        let fit_part = |part: &Data<'_>, goes_on: bool| {
            let cases = if goes_on { effort.cases - 1 } else { 0 };
            fit(
                part,
                Effort { cases, follows_leads: false, ..effort },
                &mut Leads::default(),
                budget,
            )
        };
        found.extend(cases::by_cases(data, leads, &fit_part)?);
    }
    found.retain(|term| data.can_hoist(term, false));
    Ok(found.into_iter().map(|term| polished(term, data)).min_by_key(price))
}

/// How long a law is, where an operation on bits or factors counts for more than its name. A trick with
/// one may be shorter than a period, but it says less, and seldom has a proof.
fn price(term: &Term) -> usize {
    const TRICK: usize = 20;
    let is_a_trick = |inner: &Term| matches!(inner, Term::Apply(op, _) if !op.is_linear_or_logical() && !op.takes_a_row());
    length(term) + if term.contains(&is_a_trick) { TRICK } else { 0 }
}

/// The plainest form that is found of a law. What leads to a law soonest often does not lead to that.
pub(crate) fn plainest(law: Term, data: &Data<'_>, leads: &Leads, budget: &Budget) -> Result<Term> {
    if length(&law) <= MAX_PLAIN || data.has_only_numbers() {
        return Ok(law);
    }
    let (effort, own) = (Effort { rounds: 2, ..EFFORTS[1] }, &mut leads.clone());
    let facts = Structure::of_rows(data, 0, budget)?.facts;
    let mut found = general::search(data, &facts, effort, own, budget)?;
    found.push(law);
    let law = found
        .into_iter()
        .map(|term| polished(term, data))
        .min_by_key(length)
        .expect("there is the law");
    if length(&law) <= MAX_PLAIN {
        return Ok(law);
    }
    Ok(polished(shorter::shorter(law, data, &facts, effort, &own.pinned, budget)?, data))
}

/// The law of the values as an xor, with a fitted function of each part.
pub(crate) fn xor_of_parts(
    data: &Data<'_>,
    effort: Effort,
    budget: &Budget,
) -> Result<Option<Term>> {
    if data.points.is_empty() {
        return Ok(None);
    }
    Ok(xor_in(
        data,
        &Structure::of_rows(data, effort.views.max(EFFORTS[1].views), budget)?,
        effort,
        budget,
    )?
    .map(tidy))
}

/// Whether the values are the xor of some function of each part.
pub(crate) fn is_additive(data: &Data<'_>, budget: &Budget) -> Result<bool> {
    Ok(!data.points.is_empty()
        && parts::is_additive(data, &Structure::of_rows(data, EFFORTS[1].views, budget)?))
}

fn xor_in(
    data: &Data<'_>,
    structure: &Structure,
    effort: Effort,
    budget: &Budget,
) -> Result<Option<Term>> {
    // Outcomes give a small table, in which a long search finds only accidents.
    let of_part = Effort { cases: 0, rounds: 2, ..if data.is_truth { EFFORTS[1] } else { effort } };
    parts::xor_law(
        data,
        structure,
        &|part| fit(part, of_part, &mut Leads::default(), budget),
        budget,
    )
}

/// A fold with a few states over the lightest row that has one, in either direction.
fn fold(data: &Data<'_>, structure: &Structure, budget: &Budget) -> Result<Option<Term>> {
    let has_few_items = |row: &&grammar::Row| {
        row.ty.is_ordered
            && row.ty.items == Items::Numbers
            && row.least >= 0
            && row.greatest < machine::MAX_SYMBOLS as i32
    };
    for row in structure.rows.iter().filter(has_few_items).map(|row| &row.fit.term) {
        for row in [row.clone(), row.clone().then(Op::Stride { skip: 0, step: -1 })] {
            if let Some(law) = machine::machine(&row, data, budget)? {
                return Ok(Some(law));
            }
        }
    }
    Ok(None)
}
